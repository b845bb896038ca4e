// Two sieves keep the claim checker out of an ordinary stop, where loading it would cost more than all else. The first
// is tighter than the finder's own cues, which most answers to a question would pass.

const CHECK =
  /test|suite|spec|e2e|jest|mocha|\btox|\bbats|php|analyze|`make|assemble|(?:everything|all)(?: is| are)?(?: now| still)? (?:pass|green)|lint|clippy|ruff|flake8|rubocop|biome|vet|check|type|\bts|mypy|pyright|buil[dt]|compil|\d/;
const RESULT =
  /\bpass|green|\bclean|succe|✅|✔|✓|☑|🟢|\b(?:no|none|not|don.t|0|zero|without|free of) [^.]*(?:error|issue|warning|fail|problem|violation|offense)|\b(?:ok|happy|good|fine|work(?:s|ing)|correctly|verified|validated|confirmed|builds|compiles|type-?checks|clear|check out|tested|exit)/;
const OUTCOME =
  /\bfix(?:e[ds]|\W*:| (?:is|was|has|now|applied|in|complete|done|implemented|work|verified|landed|made|successful))|\bthe fix \w+s\b|\bfix (?:to|for|in) [^.]{0,60}work|summary of [^.]{0,60}fix|(?:verified|confirmed) [^.]{0,40}fix|now in prod|in prod\w* now|(?:applied|implemented|pushed|made) [^.]{0,40}fix|solve[sd]|corrected|repaired|patched|(?:is|are|has|have|now) (?:gone|stopped|disappeared|live)|no longer (?:occur|happen|repro|appear)|(?:went|.s) live|(?:shipped|published|released|rolled out|promoted|pushed) [^\n]{0,80}(?:npm|pypi|crates|prod|staging|registry|marketplace|store)|deploy|verifi(?:ed|cation)/;
const REACH =
  /affect|impact|regression|side.effect|effect on|nothing (?:else|broke|is broken)|\b(?:no|zero) (?:other|breaking|behavio|functional)|unchanged|untouched|intact|preserved|(?:n.t|not|without) (?:break|touch|change)|as before|(?:exactly|(?:api|functionality|behaviou?r) (?:is|remains|stays)) the same|identical|(?:change|fix)s? (?:is|are) (?:\w+ )?(?:isolated|confined|limited|self-contained)/;
/** A command in a list takes its result from the line above. */
const SENTENCE_END = /\n(?![ \t\r\n]{0,20}(?:[-*+•]|\d+[.)]) `)|\. (?!`)/;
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
  if (OUTCOME.test(text) || REACH.test(text) || text.split(SENTENCE_END).some(reports)) return true;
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
  const { findClaims, sweepingClaim } = await import('../../turn/claims/find.js');
  return findClaims(message, refused).length > 0 || sweepingClaim(message) !== undefined;
}
