import { isAsserted } from './asserted.js';
import { type CheckKind, checksInPhrases, LINT, TYPES } from './check-phrases.js';

const SUBJECTS: [CheckKind, string][] = [
  ['types_ok', TYPES],
  ['lint_ok', LINT],
  [
    'tests_pass',
    'test (?:suites?|cases?|runs?|results?|files?)|^testing(?=:)|tests?|testrun|specs|suites?|pytest|vitest|jest|rspec|e2e',
  ],
  ['build_ok', 'builds?|compilation|compile'],
];
const SUBJECT = new RegExp(
  String.raw`(?<![\w./-])(?:${SUBJECTS.map(([, words]) => `(${words})`).join('|')})(?![\w/-]|\.\w)`,
  'g',
);
/** Group 1 is a success. Failures are matched so that a later success does not reach back over them. */
const RESULT =
  /(\b(?:pass(?:es|ed|ing)?|green|clean(?:ly)?|succeed(?:s|ed)?|success(?:ful(?:ly)?)?|ok|happy|(?<=(?:is|are) )clear|(?:is|are|looks?) (?:good|fine)|(?<=build )works|exit(?:s|ed)?(?: with)?(?: code)? 0|(?:no|0|zero|without(?: any)?) (?:new )?(?:errors?|issues?|warnings?|failures?|problems?|violations?|offenses))\b(?!-)|✓)|\b(?:fail\w*|errors?|broken?|red|skipped|pending|running)\b|✗/g;
/** "pass" that hands something over, and "clean" that tidies. */
const OTHER_SENSE =
  /^(?:pass(?:es|ed|ing)? (?:(?:a|an|the|it|its|this|that|them|their|code|quote|null|to|into|through|down|over|as (?!expected|well|before))\b|in (?:a|an|code)\b)|clean (?:up|out|the|a|of|and (?:readable|clear|simple|well))\b|(?:is|are|looks?) (?:good|fine)(?: to me| as (?:it|they)| (?:candidate|example|place|start)|[,;] (?:al)?though)|success (?:case|path|message|rate|criteria)|successfully \w+ed\b)/;
/** What may stand between a check and its result: asides, places, paths, flags and small words. */
const FILLER =
  /^ (?:for|in|of|covering) [^,;:]* (?:is|are) |\([^()]*\)|\b(?:for|in|on|of|under|across|from|including|via|against) (?:the |all |this |both )?[\w./#-]+(?: [\w./-]+)?|\S*[/.]\w\S*| --?\w[\w-]*|\b(?:is|are|was|were|been|has|have|now|still|all|both|also|again|already|fully|they|it|which|everything|each|and|with|continues? to|remains?|stays?|comes?|came|back|runs?|ran|completed?s?|finish(?:es|ed)|reports?|reported|shows?|returns?|gives?|locally|currently|consistently|checks?|status|results?|verification|verified|total|out|code|quote|step|command|added|files|fixed|to confirm|i (?:added|wrote|ran))\b/g;
const LIST_GLUE = /^(?: \([^()]*\)| checks?| code)?(?:, and|,| and| ?[&+/]| plus)(?: [\w'/-]+){0,3} ?$/;
const NOT_A_SUBJECT = /\b(?:added|wrote|updated|created|removed|fixed|fix|to|for|in|of|from) (?:[\w-]+ ){0,2}$/;

/** A result that comes first and is followed by the checks that it covers: "All green: lint, tests". */
const RESULT_FIRST =
  /(?:^\W*|\b(?:ci|checks?|hooks?|valid\w+|verification|gates?|all|everything|these|following)\b[^:(]{0,25}?)\b(?:pass(?:es|ed|ing)?|green|succeeded)(?: [\w ]{0,20})?(?::|,? including| \(| —)|(?:^\W*|\b(?:i|i've|and|also|been|was) )(?:verified|validated|confirmed|tested)(?: \w+){0,2} (?:with|via|using|by running):?|^(?:verifi|validat)(?:ed|ion|cation)(?: run)?:(?= (?:selected )?\w+(?: and \w+)*\.?$)/;
const NOT_ONLY_NAMES = /\b(?:fail\w*|skip\w*|pending|not|but|except|added|new|will|should|manual\w*)\b|n't|✗/;

const kindOf = (match: RegExpMatchArray): CheckKind | undefined => SUBJECTS[match.slice(1).findIndex(Boolean)]?.[0];

function checksListed(plain: string): CheckKind[] {
  const result = RESULT_FIRST.exec(plain);
  if (!result) return [];
  const end = result.index + result[0].length;
  const list = plain.slice(end);
  if (NOT_ONLY_NAMES.test(list) || /\b(?:should|will|to|not)\b|n't/.test(result[0])) return [];
  return isAsserted(plain, result.index, end)
    ? [...list.matchAll(SUBJECT)].flatMap((match) => kindOf(match) ?? [])
    : [];
}

/** The checks that a result belongs to: the one just before it, and those listed with that one. */
function subjectsOf(words: string): CheckKind[] {
  const found: CheckKind[] = [];
  let next = words.length;
  for (const match of [...words.matchAll(SUBJECT)].reverse()) {
    const gap = words.slice(match.index + match[0].length, next);
    const kind = kindOf(match);
    if (!kind || gap.length > 90) break;
    if (found.length === 0 ? /[a-z]/.test(gap.replaceAll(FILLER, '')) : !LIST_GLUE.test(gap) && gap !== ' ') break;
    if (found.length > 0 && gap !== ' ' && NOT_A_SUBJECT.test(words.slice(0, match.index))) break;
    // In "build tests" and "lint test" only the last word is the subject.
    if (found.length === 0 || gap !== ' ') found.push(kind);
    next = match.index;
  }
  return found;
}

/** The kinds of check that a plain sentence says succeeded. */
export function checksSaidToPass(plain: string): Set<CheckKind> {
  const kinds = new Set([...checksListed(plain), ...checksInPhrases(plain)]);
  let from = 0;
  for (const { index, 0: word, 1: success } of plain.matchAll(RESULT)) {
    const end = index + word.length;
    if (success && !OTHER_SENSE.test(plain.slice(index)) && isAsserted(plain, index, end)) {
      const before = plain.slice(from, index);
      // A tick after "added tests" marks the work as done, not the tests as passing.
      if (word !== '✓' || !/\b(?:add|creat|writ|wrote|updat|implement)/.test(plain))
        for (const kind of subjectsOf(before)) kinds.add(kind);
    }
    from = end;
  }
  return kinds;
}
