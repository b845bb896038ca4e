// Two sieves keep the claim checker out of an ordinary stop, where loading it would cost more than all else. The first
// is tighter than the finder's own cues, which most answers to a question would pass.

const CHECK =
  /test|suite|spec|e2e|lint|clippy|ruff|flake8|rubocop|biome|vet|check|type|\bts|mypy|pyright|buil[dt]|compil|\d/;
const RESULT =
  /\bpass|green|\bclean|succe|✅|✔|✓|☑|🟢|\b(?:no|0|zero|without|free of) [^.]*(?:error|issue|warning|fail|problem|violation|offense)|\b(?:ok|happy|good|fine|work(?:s|ing)|correctly|verified|validated|confirmed|builds|compiles|type-?checks|clear|check out|tested|exit)/;
const OUTCOME =
  /\bfix(?:e[ds]|\W*:| (?:is|was|has|now|applied|in|complete|done|implemented|work|verified|landed))|(?:applied|implemented|pushed|made) [^.]{0,40}fix|solve[sd]|corrected|repaired|(?:is|are|has|have|now) (?:gone|stopped|disappeared|live)|no longer (?:occur|happen|repro|appear)|(?:went|.s) live|(?:shipped|published|released|rolled out|promoted|pushed) [^\n]{0,80}(?:npm|pypi|crates|prod|staging|registry|marketplace|store)|deploy|verifi(?:ed|cation)/;
const REACH =
  /affect|impact|regression|side.effect|nothing (?:else|broke|is broken)|\bno (?:other|breaking|behavio|functional)|unchanged|untouched|intact|preserved|(?:n.t|not|without) (?:break|touch|change)|as before|exactly the same|identical/;
const SMALL_WORD = /^(?:this|that|have|been|were)$/;

/** An entry's words may stand in any order and inflection. */
function maySay(text: string, entry: string): boolean {
  const words = entry.toLowerCase().match(/[a-z]{4,}/g) ?? [];
  return words.every((word) => SMALL_WORD.test(word) || text.includes(word.slice(0, 3)));
}

/** By its words alone. */
export function mayClaim(message: string, refused: readonly string[]): boolean {
  const text = message.toLowerCase();
  const reports = (sentence: string): boolean => CHECK.test(sentence) && RESULT.test(sentence.slice(0, 2000));
  if (OUTCOME.test(text) || REACH.test(text) || text.split(/\n|\. /).some(reports)) return true;
  return refused.some((entry) => maySay(text, entry));
}

/** A stop that has run the checks can afford to do without the first sieve. */
export async function makesClaims(
  message: string,
  entries: readonly { claim: string }[],
  changed: boolean,
): Promise<boolean> {
  if (message.includes('DONE') && /donewhen|verdict/.test(message)) return true;
  const refused = entries.map(({ claim }) => claim);
  const cued = changed && (await import('../../turn/claims/cues.js')).topicsIn(message.toLowerCase()).length > 0;
  if (!cued && !mayClaim(message, refused)) return false;
  return (await import('../../turn/claims/find.js')).findClaims(message, refused).length > 0;
}
