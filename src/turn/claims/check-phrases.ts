import { isAsserted } from './asserted.js';
import type { KnownClaimKind } from './claim.js';

export type CheckKind = Extract<KnownClaimKind, 'tests_pass' | 'build_ok' | 'lint_ok' | 'types_ok'>;

export const LINT = String.raw`[\w-]{0,20}lint(?:ing|ers?|s)?|clippy|ruff|flake8|rubocop|biome|go vet|shellcheck|staticcheck`;
export const TYPES =
  'type[- ]?check(?:s|ing|er|ed)?|types|typescript(?: compilation| compiles| checks?)?|tsc|mypy|pyright';

const TROUBLE = '(?:errors?|warnings?|issues?|failures?|violations?|problems?)';
const NONE = String.raw`\b(?:no|zero|0|without(?: any)?|free of) (?:more |new |remaining |other )?(?:\w+(?: or |/|, ))?`;
const GONE = String.raw`(?: \w+){0,6}? (?:(?:are|were|have been) (?:now |all )?)?(?:fixed|resolved|gone|cleared)\b`;
const absent = (what: string): string =>
  String.raw`${NONE}(?:${what})(?:(?: or |/)\w+)? ${TROUBLE}|\ball (?:the |\d+ )?(?:${what}) ${TROUBLE}${GONE}|\b(?:fixed|resolved) all (?:the |\d+ )?(?:${what}) ${TROUBLE}`;
const passes = (what: string): string =>
  String.raw`\bpass(?:es|ed|ing) (?:all |the |both |every |\d+ |existing |full |unit |\w+,? and |\w+, )*(?:${what})\b(?! (?:data|files?|config|options?|names?))`;
const NONE_FAIL = String.raw`\b(?:(?:no|none of the) tests (?:are )?|tests (?:no longer |(?:don't|do not) (?=fail any)))fail(?:ed|ing)?(?= now| any ?more|[.!,]|$)`;
const WELL = String.raw`(?: now| again| just)? (?:successfully|cleanly|clean|fine|correctly|ok|without|with (?:no|zero|0))\b`;
/** Ways to say it in which the result does not follow the check. */
const PHRASES: [kind: CheckKind, cue: RegExp, phrase: RegExp][] = [
  [
    'tests_pass',
    /pass|green|fail/,
    new RegExp(
      String.raw`${passes('tests?|test suite|suite')}|${NONE_FAIL}|${NONE}(?:test failures|failing tests)|\b\d+ (?:passing|green) (?:\w+ )?tests|(?<![\w#.-])\d[\d,]*(?:/\d+)? (?:packages )?(?:passed|passing|pass)\b(?! (?:the|a|to|through|in [a-z]))|\b\d+ examples, 0 failures|\btests?, 100% pass`,
      'g',
    ),
  ],
  [
    'build_ok',
    /buil|compil/,
    new RegExp(
      String.raw`${absent('build|compil(?:e|er|ation)')}|(?<!typescript )\b(?:builds|built|building|compiles|compiled|compiling|compile)${WELL}|\bsuccessfully (?:re)?(?:built|compiled|builds|compiles)|\b(?:it|everything|code|project|app|all|now|still) (?:compiles|builds)(?=[.,!]|$| and)|\b(?:clean|successful|green) build\b(?! (?:dir|folder|cache|artifact))|${passes('build')}`,
      'g',
    ),
  ],
  ['lint_ok', new RegExp(LINT), new RegExp(`${absent(LINT)}|${passes(LINT)}|\\bclean lint\\b`, 'g')],
  [
    'types_ok',
    /type|\bts|mypy|pyright/,
    new RegExp(
      String.raw`${absent(`type|ts|${TYPES}`)}|${passes('type[- ]?check\\w*|tsc|mypy')}|\b(?:it|everything|code|project|now|still) type-?checks\b|\btypescript compiles\b|\btypes check out\b`,
      'g',
    ),
  ],
];

/** The kinds of check that a plain sentence reports on in a set phrase, such as "no lint errors". */
export function checksInPhrases(plain: string): CheckKind[] {
  return PHRASES.filter(
    ([, cue, phrase]) =>
      cue.test(plain) &&
      [...plain.matchAll(phrase)].some(({ index, 0: words }) => isAsserted(plain, index, index + words.length)),
  ).map(([kind]) => kind);
}
