const RESULT =
  /\bpass(es|ed|ing)?\b|green|\bclean|succe|[✅✔✓☑🟢]|\b(no|0|zero|without|free of) [^.\n]{0,40}(error|issue|warning|fail|problem|violation|offense)/iu;
const CHECK_IS_WELL =
  /(test|suite|spec|lint|type|tsc|mypy|ruff|clippy|build|compil)[^\n]{0,80}\b(ok|happy|good|fine|works|working|correctly|exit\w*)\b|\b(builds|compiles|type-?checks)\b/i;
const OUTCOME =
  /\bfix(ed|es)\b|\b(the|a|this) fix\b|\bfix (is|was|has|applied|works)|solve[sd]|corrected|repaired|\b(gone|disappeared|no longer|live|shipped|published|released|rolled out|promoted|pushed)\b|deploy/i;
const REACH =
  /affect|impact|regression|side[- ]effect|\bnothing (else|broke|is broken)|\bno (other|breaking|behavio|functional)|\b(else|rest|other|existing)\b[^.\n]{0,40}(unchanged|untouched|intact|preserved)|(n['’]t|not|without) (break|touch|change)|works? exactly/i;
const SMALL_WORD = /^(this|that|have|been|were)$/;

/** An entry's words may stand in any order and inflection. */
function maySay(message: string, entry: string): boolean {
  const words = entry.toLowerCase().match(/[a-z]{4,}/g) ?? [];
  return words.every((word) => SMALL_WORD.test(word) || message.includes(word.slice(0, 3)));
}

/** Whether a message is worth loading the claim checker for, which costs more than all else at an unchanged stop. */
export function mayClaim(message: string, refused: readonly { claim: string }[]): boolean {
  if (message.includes('DONE') || [RESULT, OUTCOME, CHECK_IS_WELL, REACH].some((cue) => cue.test(message))) return true;
  return refused.some(({ claim }) => maySay(message.toLowerCase(), claim));
}
