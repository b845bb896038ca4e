import type { Claim } from './claim.js';

const NUMBER = String.raw`(?<![\w#.,:/-]|\b(?:node|python|java|version|phase|step|task|batch|http|status|error) )(\d{1,3}(?:,\d{3})+|\d+)`;
const COUNT = new RegExp(
  String.raw`${NUMBER}(?:(?:/| of | out of )\d+)? (?:(?:[a-z][\w-]* ){0,3}?(?:tests?|specs|examples|test cases)\b(?! (?:files?|suites?))|(?:passed|passing|pass)\b)`,
  'g',
);
const FRACTION = /(?<![\w#./])(\d+)(?:\/| of | out of )(\d+)(?![\w/])/g;
const FAILURES =
  /(?<![\w#.])(?:[1-9]\d*|one|two|three|some|several|a few) (?:[\w-]+ ){0,3}?(?:fails?|failures?|fail(?:ed|ing)(?! (?!tests|specs|cases|suites|ones|checks|assertions|files|examples|across|sometimes)[a-z]{4,}s\b))\b|\bfail(?:ed|ures):? [1-9]|^\W*fail [1-9]|\bstill fail/;
/** A pass that is given with its exceptions. */
const EXCEPTED =
  /\b(?:pass\w*|green)\b[^.;]{0,30}\b(?:except|apart from|aside from|other than|but (?:they )?fail)\b|\b(?:all but|except for|apart from|aside from|with the exception of)\b[^.;]{0,60}\b(?:pass\w*|green)\b/;
/** "The 404 test" and "the 429 tests" are named for a status. */
const NO_COUNT = /\b(?:added|wrote|including|plus|with) \d+$|(?<!all (?:of )?)\bthe [45]\d\d$/;
/** Puts a failure down to something other than this work. */
export const NOT_MINE =
  /\b(?:pre-?existing|predates?|unrelated|already fail\w*|not related|out of scope|on main too)\b/;
const SUPPOSED = /\b(?:if|confirm|should|would|at least)\b/;
const MENDED = /\b(?:fixed|resolved|previously|were|was|from|before|now pass)/;
const WHOLE =
  /\b(?:all|every)(?: of)?(?: the)?(?: [\d,]+)? (?:tests?|specs)\b(?! (?:in|for|under|of|that|related)\b)|\b(?:full|whole|entire|complete) (?:test )?suite\b/;
const PART =
  /\b(?:new|added|selected|targeted|focused|relevant|related|affected|these|those|this|that|both|unit|integration|e2e|regression|other|remaining|http|[45]\d\d(?<=the \d+)(?<!all the \d+))(?: [\w-]+){0,2} (?:tests?|testrun|specs)\b|\bselected testrun|\btests? (?:in|for|under|of) |\b(?:the|all|\d+) (?!(?:the|existing|full|whole|entire|complete|of) )(?:[a-z][\w-]* ){1,3}(?:tests|test suite)\b|\b(?:the|a|one|my) test\b(?! suite)|\btest \S*\/\w/;

/** Whether a plain sentence owns up to tests that fail. */
export function admitsFailures(plain: string): boolean {
  if (SUPPOSED.test(plain) && !/\b(?:remain|still)/.test(plain)) return false;
  if (EXCEPTED.test(plain)) return true;
  const short = [...plain.matchAll(FRACTION)].some(([, some, all]) => Number(some) < Number(all));
  return (
    ((short && /\bpass/.test(plain)) || FAILURES.test(plain)) &&
    (!MENDED.test(plain) || /\b(?:remain|still)/.test(plain))
  );
}

/** How many tests a plain sentence says pass, and which. A count is given only when it names just one. */
export function testDetails(plain: string): Pick<Claim, 'count' | 'scope'> {
  const counts = [...plain.matchAll(COUNT)]
    .filter(({ index, 1: digits = '' }) => !NO_COUNT.test(plain.slice(0, index) + digits.replaceAll(',', '')))
    .map(([, digits = '']) => Number(digits.replaceAll(',', '')));
  const whole = /\b(?:pass\w*|green):? \(?(\d+)\/\1\b/.exec(plain)?.[1];
  if (whole && counts.length === 0) counts.push(Number(whole));
  const scope = WHOLE.test(plain) && !/\bselected testrun/.test(plain) ? 'all' : PART.test(plain) ? 'some' : undefined;
  return { ...(new Set(counts).size === 1 && { count: counts[0] }), ...(scope && { scope }) };
}
