// The closing lines of runners that no listener reached. They give counts only.
import type { TestCounts } from '../model.js';
import { countsOf, newRun, type Run } from '../run.js';

interface Summary {
  runner: string;
  /** Matches each summary. A tool that runs many packages may put a prefix before it. */
  pattern: RegExp;
  /** How the runner is called, if not by its name. */
  call?: RegExp;
  /** What the output must also hold, where the pattern alone could be another tool's. */
  sign?: RegExp;
}

const SUMMARIES: Summary[] = [
  { runner: 'node:test', pattern: /(?:#|ℹ) (?:pass|fail|cancelled|skipped|todo) \d+$/gm, call: /--test\b/ },
  { runner: 'vitest', pattern: /\bTests {2}(?:\d+ [a-z]+(?: [a-z]+)?(?: \| )?)+ \(\d+\)$/gm },
  { runner: 'jest', pattern: /\bTests: +(?:\d+ [a-z]+, )*\d+ total$/gm },
  { runner: 'mocha', pattern: / {2}\d+ passing \(\d+\w+\)(?:\n.* {2}\d+ (?:pending|failing)$)*/gm },
  { runner: 'nextest', pattern: /\bSummary \[.{1,20}\] \d+(?:\/\d+)? tests? run: .*/g },
  {
    runner: 'pytest',
    pattern:
      /(?:^|= )(?:no tests ran|\d+ (?:x?passed|x?failed|skipped|deselected|errors?)(?:, \d+ [a-z ]+)*) in [\d.]+s\b/gm,
  },
  { runner: 'unittest', pattern: /^Ran \d+ tests? in [\d.]+s\n\n(?:OK|FAILED|NO TESTS RAN).*/gm },
  {
    runner: 'playwright',
    sign: /^Running \d+ tests? using/m,
    pattern: /^ {2}\d+ (?:passed \([\d.]+\w+\)|failed|flaky|skipped)$/gm,
  },
  { runner: 'gotestsum', pattern: /^DONE \d+ tests.* in [\d.]+m?s$/gm },
  { runner: 'go', sign: /^=== RUN /m, pattern: /^ *--- (?:PASS|FAIL|SKIP)(?=: \S+ \()/gm, call: /\bgo test\b.* -v\b/ },
  {
    runner: 'maven',
    pattern: /\bTests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?$/gm,
    call: /\bmvnw?\b/,
  },
  {
    runner: 'dotnet',
    pattern: /\bFailed: +\d+, Passed: +\d+, Skipped: +\d+|\bTest summary: total: \d+.*skipped: \d+/g,
  },
  { runner: 'rspec', pattern: /^\d+ examples?, \d+ failures?(?:, \d+ pending)?/gm },
  {
    runner: 'minitest',
    pattern: /^\d+ runs, \d+ assertions, \d+ failures, \d+ errors, \d+ skips/gm,
    call: /\b(?:rake|rails|ruby)\b/,
  },
  {
    runner: 'phpunit',
    pattern: /^(?:OK \(\d+ tests?, \d+ assertions?\)|Tests: \d+, Assertions: \d+.*|No tests executed!)$/gm,
  },
  { runner: 'bun', pattern: /^ +\d+ pass\n(?: +\d+ (?:skip|todo|filtered out)\n)* +\d+ fail$/gm, call: /\bbun test\b/ },
  { runner: 'deno', pattern: /^(?:ok|FAILED) \| \d+ passed.*/gm },
  { runner: 'ava', pattern: /^ {2}\d+ (?:tests? (?:passed|failed|skipped|todo)|known failures?)$/gm },
  { runner: 'jasmine', pattern: /^\d+ specs?, \d+ failures?(?:, \d+ pending)?/gm },
  {
    runner: 'exunit',
    pattern: /^(?:\d+ (?:doctests?|propert(?:y|ies)), )*\d+ tests?, \d+ failures?.*/gm,
    call: /\bmix\b/,
  },
  { runner: 'ctest', pattern: /(?<=% tests passed, )\d+ tests failed out of \d+/g },
];

const MEANINGS: [RegExp, keyof TestCounts | 'total'][] = [
  [/^(?:expected fail|known fail|x(?:fail|pass)|skip|todo|pending|ignored|incomplete|excluded)/, 'skipped'],
  [/^(?:pass|succeeded|flaky)/, 'passed'],
  [/^(?:fail|error|cancelled|timed|unexpected)/, 'failed'],
  [/^(?:total|tests?(?: run)?$|tests? in|examples?|runs|specs?|doctests?|propert|out of)/, 'total'],
];

const NUMBER_FIRST = /(?<![\d.])(\d+) (?:tests? (?=passed|failed|skipped|todo))?([a-z]+(?: fail| run| in)?)/g;
const WORD_FIRST = /\b((?:expected |unexpected |tests |out )?[a-z]+)(?:: +|=| )(\d+)(?!\.?\d)/g;

/** Runners write "3 passed" or "Passed: 3". Where passes are not given, they are what the total leaves. */
function countsIn(summary: string): TestCounts {
  const text = summary
    .toLowerCase()
    .replace(/^ *--- (\w+)/, '1 $1')
    .replaceAll(/\(\d+ steps?\)/g, '');
  const after = [...text.matchAll(WORD_FIRST)].filter(([pair]) => /[:=]|^out of/.test(pair) || /^[#ℹ]/.test(text));
  const before = [...text.matchAll(NUMBER_FIRST)].map(([, count, word]) => [word, count]);
  const isWordFirst = /^[#ℹ]|\b(?:failures|failed|assertions): +\d/.test(text);
  const pairs = [
    ...(isWordFirst ? [] : before),
    ...after.filter(([pair]) => isWordFirst || !pair.includes(':')).map((match) => match.slice(1)),
  ];
  const found: Partial<TestCounts & { total: number }> = {};
  for (const [word = '', count] of pairs) {
    const meaning = MEANINGS.find(([words]) => words.test(word))?.[1];
    if (meaning) found[meaning] = (found[meaning] ?? 0) + Number(count);
  }
  const { failed = 0, skipped = 0, total = 0, passed = Math.max(0, total - failed - skipped) } = found;
  return { passed, failed, skipped };
}

/** `isSought` is told how each runner is called. */
export function readSummaries(text: string, isSought: (runner: string, call: RegExp) => boolean): Run[] {
  const runs = SUMMARIES.flatMap(({ runner, pattern, sign, call = new RegExp(`\\b${runner}\\b`) }) => {
    const found = isSought(runner, call) && (sign?.test(text) ?? true) ? (text.match(pattern) ?? []) : [];
    const counts = countsOf(found.map((summary) => ({ tests: [], counts: countsIn(summary) })));
    return found.length > 0 ? [newRun(runner, { counts })] : [];
  });
  return runs.filter(({ runner }) => runner !== 'go' || !runs.some((other) => other.runner === 'gotestsum'));
}
