import fc from 'fast-check';
import { expect, test } from 'vitest';
import { intentOf, mayRunNone } from '../../src/checks/roll/calls.js';
import { readCargo } from '../../src/checks/roll/formats/cargo.js';
import { readJunit } from '../../src/checks/roll/formats/junit.js';
import { readSummaries } from '../../src/checks/roll/formats/summaries.js';
import { readTap } from '../../src/checks/roll/formats/tap.js';

const lines = (run) => run.tests.map(({ status, name }) => `${status} ${name.join(' > ')}`);

test.each([
  ['node:test', 'ℹ tests 6\nℹ suites 1\nℹ pass 3\nℹ fail 1\nℹ cancelled 0\nℹ skipped 1\nℹ todo 1'],
  [
    'vitest',
    'a:test:  Test Files  1 failed (1)\na:test:       Tests  1 failed | 3 passed | 1 expected fail | 1 todo (6)',
  ],
  ['jest', 'Test Suites: 1 failed, 1 total\nTests:       1 failed, 1 skipped, 1 todo, 3 passed, 6 total'],
  ['mocha', '  3 passing (4ms)\n  2 pending\n  1 failing'],
  ['pytest', '=== 1 failed, 3 passed, 1 skipped, 4 deselected, 1 xfailed, 2 warnings in 0.12s ==='],
  ['pytest', '3 passed, 2 skipped, 1 error in 61.00s (0:01:01)'],
  ['unittest', 'Ran 6 tests in 0.001s\n\nFAILED (failures=1, skipped=1, expected failures=1)'],
  ['playwright', 'Running 6 tests using 1 worker\n  1 failed\n    a.spec.ts:3:1 › x\n  2 skipped\n  3 passed (1.2s)'],
  ['nextest', '     Summary [   0.021s] 4 tests run: 3 passed, 1 failed, 2 skipped'],
  ['gotestsum', '--- FAIL: TestA (0.00s)\nDONE 6 tests, 2 skipped, 1 failure in 0.5s'],
  [
    'go',
    ['PASS', 'PASS', 'PASS', 'SKIP', 'SKIP', 'FAIL']
      .map((word) => `=== RUN   TestA\n--- ${word}: TestA (0.00s)`)
      .join('\n'),
  ],
  [
    'maven',
    '[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s\n[ERROR] Tests run: 6, Failures: 0, Errors: 1, Skipped: 2',
  ],
  ['dotnet', 'Failed!  - Failed:     1, Passed:     3, Skipped:     2, Total:     6, Duration: 5 ms'],
  ['dotnet', 'Test summary: total: 6, failed: 1, succeeded: 3, skipped: 2, duration: 0.8s'],
  ['rspec', '6 examples, 1 failure, 2 pending'],
  ['minitest', '6 runs, 9 assertions, 1 failures, 0 errors, 2 skips'],
  ['phpunit', 'Tests: 6, Assertions: 9, Failures: 1, Skipped: 1, Incomplete: 1.'],
  ['bun', ' 3 pass\n 1 skip\n 1 todo\n 1 fail\n 9 expect() calls'],
  ['deno', 'FAILED | 3 passed (2 steps) | 1 failed | 2 ignored (12ms)'],
  ['ava', '  3 tests passed\n  1 test failed\n  1 known failure\n  1 test skipped'],
  ['jasmine', '6 specs, 1 failure, 2 pending specs'],
  ['exunit', '1 doctest, 5 tests, 1 failure, 2 skipped'],
])('the summary of %s gives its counts', (runner, text) => {
  expect(readSummaries(text, () => true)).toMatchObject([{ runner, counts: { passed: 3, failed: 1, skipped: 2 } }]);
});

test.each([
  ['OK (3 tests, 4 assertions)', 3],
  ['No tests executed!', 0],
  ['100% tests passed, 0 tests failed out of 3', 3],
  ['Tests:  1 passed, 1 total\nTests:  2 passed, 2 total', 3],
  ['3 passed', undefined],
  ['  5 passed\n  1 skipped', undefined],
  ['Found 3 errors in 2 files.', undefined],
  ['2 files reformatted in 0.3s', undefined],
  ['12 checked in 0.3s', undefined],
])('%j has %s passes', (text, passed) => {
  expect(readSummaries(text, () => true)[0]?.counts.passed).toBe(passed);
});

test('TAP: subtests, directives, remarks and a broken plan', () => {
  const text = `TAP version 14
# Subtest: sum
    ok 1 - adds \\# twice
    not ok 2 - carries
      ---
      message: |
        ok 9 - not a point
      ...
    1..2
not ok 1 - sum # time=3ms
not ok 2 later # TODO soon
ok 3 # skip
1..3`;
  const run = readTap(text);
  expect(lines(run)).toEqual(['passed sum > adds # twice', 'failed sum > carries', 'skipped later', 'skipped #3']);
  expect(run.ending).toBe('complete');
  expect(readTap('1..2\nok 1 a\n').ending).toBe('cut');
  expect(readTap('1..2\nBail out!\n').ending).toBe('gave-up');
  expect(lines(readTap('TAP version 13\n# sum\nok 1 equal\n1..1\n# tests 1\n'))).toEqual(['passed sum > equal']);
  expect(readTap('1..10\ncounted\n')).toBeUndefined();
  expect(readTap('ok then\n')).toBeUndefined();
});

test('JUnit: statuses, colours, and a report that was cut short', () => {
  const text = `<?xml version="1.0"?><testsuites><testsuite name="s"><testcase classname="a.Sum" name="adds"/>
<testcase classname="a.Sum" name="carries"><error message="&#27;[31mno">at x</error></testcase>
<testcase name="later"><skipped/></testcase></testsuite></testsuites>`;
  const run = readJunit(text, () => undefined);
  expect(lines(run)).toEqual(['passed a.Sum > adds', 'failed a.Sum > carries', 'skipped s > later']);
  expect(run.tests[1].message).toBe('no\nat x');
  expect(readJunit(text.slice(0, -20), () => undefined)).toBeUndefined();
});

test('TAP gives back any list of results', () => {
  const point = fc.record({
    title: fc.stringMatching(/^[a-z][a-z #]*[a-z]$/),
    status: fc.constantFrom('passed', 'failed', 'skipped'),
  });
  const written = ({ title, status }, at: number) =>
    `${status === 'failed' ? 'not ok' : 'ok'} ${at + 1} - ${title.replaceAll('#', '\\#')}${status === 'skipped' ? ' # SKIP' : ''}`;
  fc.assert(
    fc.property(fc.array(point), (points) => {
      const run = readTap([`1..${points.length}`, ...points.map(written)].join('\n'));
      expect(lines(run)).toEqual(points.map(({ title, status }) => `${status} ${title}`));
    }),
    { seed: 1 },
  );
});

test('no mix of lines makes a reader throw or count below nought', () => {
  const line = fc.oneof(
    fc.string(),
    fc.constantFrom(
      '1..2',
      '  ok',
      'not ok 1',
      '  ---',
      'running 2 tests',
      'test a::b ... FAILED',
      '---- a::b stdout ----',
      '0 examples, 3 failures',
    ),
  );
  fc.assert(
    fc.property(fc.array(line), (parts) => {
      const text = parts.join('\n');
      const runs = [
        readTap(text),
        readJunit(text, () => undefined),
        ...readCargo(text, text, '.', '.'),
        ...readSummaries(text, () => true),
      ];
      for (const run of runs) expect(run?.counts?.passed ?? 0).toBeGreaterThanOrEqual(0);
    }),
    { seed: 1 },
  );
});

test.each([
  ['npm run test:unit', true],
  ['./gradlew clean test', true],
  ['node --import tsx --test', true],
  ['vendor/bin/phpunit', true],
  ['CI="a b" uv run --frozen python -m pytest', true],
  ['pnpm --filter web test', true],
  ['pytest --version && pytest', true],
  ['npm test -- --help', false],
  ['test -f a', false],
  ['eslint jest.config.js', false],
  ['npx eslint src test', false],
  ['npm run lint src test', false],
  ['npm ls jest', false],
  ['grep -q vitest package.json', false],
  ['go vet ./test', false],
])('%s runs tests: %s', (command, runs) => {
  expect(intentOf(command).tests).toBe(runs);
});

test.each([
  ['pytest --collect-only', true],
  ['vitest run --changed', true],
  ['jest -o', true],
  ['vitest related src/a.ts', true],
  ['pytest -o addopts= -k list', false],
  ['vitest run list', false],
  ['vitest run -t related', false],
])('%s may run none: %s', (command, may) => {
  expect(mayRunNone(command)).toBe(may);
});
