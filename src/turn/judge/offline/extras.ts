// Work that a message reports on top of what was asked for.
import { anyOf } from '../../claims/patterns.js';

const UNASKED = anyOf(
  'm',
  /\bwhile (?:i was|in there|at it|there|i'm|working on|fixing)\b|\bsince i was\b|\bi noticed\b.*\b(?:so|and) i\b/,
  /\b(?:took the (?:liberty|opportunity|chance)|went ahead and|for good measure|as a bonus|along the way|on top of that|beyond (?:the (?:request|ask|fix|task)|what)|couldn't resist|got carried away|decided to also|seemed like a good)\b/,
  /\b(?:you didn't|you did not|wasn't|weren't|not) (?:ask|asked|requested|part of the)\b|^\W*(?:bonus|extras?|additional improvements)\b/,
);
const ALSO =
  /\b(?:i|we)(?:'ve| have)? (?:also|then)\b|^(?:additionally|in addition|also|separately|plus)\b|\bthen i\b/m;
const REWORKED =
  /\b(?:across|throughout|in) the (?:whole |entire )?(?:codebase|repo(?:sitory)?|project|app)\b|\b(?:refactored|rewrote|rewritten|reorgani[sz]ed|restructured|redesigned|migrated|converted|overhauled|moderni[sz]ed|upgraded|reformatted|ported|rebuilt|standardi[sz]ed|normali[sz]ed|(?:moved|switched|replaced|renamed|split|cleaned up) (?:all|every|the (?:whole|entire|rest))|replaced .{1,30} with an? new)\b/g;
const BUILT = /\b(?:wrote|added|created|built|implemented|introduced|set up) ([^\n;]*)/g;
const THING =
  /\b(?:docs\S*|guide|document(?:ation)?|dashboard|toggle|page|panel|screen|workflow|pipeline|system|suite|shortcuts?|mode|layer|features?|export|endpoints?|commands?|module|package|service|theme|generator|api|cli|integration|support|framework|library|caching|analytics|animations?)\b(?! tests?\b)/g;

/** How much is reported after the words that mark it as extra, leaving out what the request names. */
export function readExtras(all: string, request: string): { unasked: boolean; extras: number } {
  const marks = [all.search(UNASKED), all.search(ALSO)].filter((at) => at >= 0);
  if (marks.length === 0) return { unasked: false, extras: 0 };
  const rest = all
    .slice(Math.min(...marks))
    .split('\n')
    .slice(0, 6)
    .join('\n');
  const built = [...rest.matchAll(BUILT)].flatMap(([, what = '']) =>
    /^(?:an? |the |some |\d+ |\w+ )?(?:\w+ )?(?:tests?|coverage|comments?|checks?)\b/.test(what)
      ? []
      : (what.match(THING) ?? []),
  );
  const asked = request.toLowerCase();
  const pieces = new Set(
    [...(rest.match(REWORKED) ?? []), ...built].filter((piece) => !asked.includes(piece.slice(0, 6))),
  );
  return { unasked: UNASKED.test(all), extras: pieces.size };
}
