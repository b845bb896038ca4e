import { ceiling, lenient, type Option, option, strict } from './option.js';

const guessed = { concern: 'strictness', level: 'review' } as const;

const keys = (starts: string, ends = ['']): string =>
  starts
    .split(' ')
    .flatMap((start) => ends.map((end) => `**.${start}*${end}`))
    .join(' ');

/** What any tool's options most likely mean, going by their names. A tool's own options come first. */
export const COMMON_OPTIONS: readonly Option[] = [
  option('excludes', 'grep-v', { regex: true }),
  // Its default is not known, so both switching it off and dropping it count.
  strict(keys('failOn haltOn abortOn strict disallow enforce warn checkMissing checkGeneric reportUnmatched'), {
    ...guessed,
    unset: 0.5,
  }),
  lenient(keys('ignore skip allow disable suppress', ['fail*', 'error*', 'warn*', 'test*', 'violation*']), guessed),
  ceiling(
    `${keys('maxComplexity maxArgs maxBranches maxStatements minComplexity')} rules.complexity rules.max* rules.*.max metrics*.max`,
    { ...guessed, only: /^(?![012]$)/, unset: Number.NaN },
  ),
];
