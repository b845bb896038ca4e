import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerptOf } from '../../src/checks/excerpt.js';
import { contract, Folder, PACKAGE_ROOT, project } from '../support/project.js';

const times = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');
const has = (command: string) => new Folder().exec('sh', ['-c', command]).code === 0;

/** One failure among a hundred passes, so that neither end of the output shows it. */
function suite(head: string, passing: (index: number) => string, failing: string) {
  return [head, times(50, passing), failing, times(50, (index) => passing(index + 50))].join('\n');
}
const nodeSuite = suite(
  "import assert from 'node:assert'; import test from 'node:test';",
  (n) => `test('fine ${n}', () => {});`,
  "test('the culprit', () => assert.strictEqual(41, 42));",
);

const RUNNERS = {
  'node:test as TAP': [
    'node --test --test-reporter=tap',
    { 'a.test.mjs': nodeSuite },
    ['the culprit', '41 !== 42', 'a.test.mjs:52'],
  ],
  'node:test as a list': [
    'node --test --test-reporter=spec',
    { 'a.test.mjs': nodeSuite },
    ['the culprit', '41 !== 42'],
  ],
  vitest: [
    'vitest --no-cache',
    {
      'a.test.js': suite(
        "import { expect, test } from 'vitest';",
        (n) => `test('fine ${n}', () => {});`,
        "test('the culprit', () => expect(41).toBe(42));",
      ),
    },
    ['the culprit', 'expected 41 to be 42', 'a.test.js:52'],
  ],
  tsc: ['tsc --noEmit a.ts', { 'a.ts': 'export const a: number = "text";\n' }, ['a.ts(1,14): error TS2322']],
  'an uncaught error': [
    'node a.js',
    { 'a.js': `${times(40, (n) => `console.log(${n});`)}\nnull.culprit;` },
    ["reading 'culprit'", 'a.js:41'],
  ],
  pytest: [
    'pytest -v -p no:cacheprovider',
    { 'test_a.py': suite('', (n) => `def test_fine_${n}(): pass`, 'def test_culprit():\n    assert 41 == 42') },
    ['test_culprit', 'assert 41 == 42', 'test_a.py:53'],
    'pytest --version',
  ],
  unittest: [
    'python3 -B -m unittest -v',
    {
      'test_a.py': suite(
        'import unittest\nclass A(unittest.TestCase):',
        (n) => `  def test_fine_${n}(self): pass`,
        '  def test_culprit(self): self.assertEqual(41, 42)',
      ),
    },
    ['test_culprit', '41 != 42'],
    'python3 -V',
  ],
};

for (const [name, [run, files, wanted, probe = 'true']] of Object.entries(RUNNERS)) {
  test.runIf(has(probe))(`shows what matters from ${name}`, () => {
    const repo = project({
      'done.yaml': contract({ verify: [{ id: 'it', run }] }),
      '.gitignore': 'node_modules\n__pycache__\n',
      ...files,
    });
    symlinkSync(join(PACKAGE_ROOT, 'node_modules'), repo.path('node_modules'));
    const [{ excerpt, log }] = repo.json().checks;
    for (const text of wanted) expect(excerpt.join('\n')).toContain(text);
    expect(excerpt.join('\n')).not.toMatch(/fine.\d+\b(?!')|node:internal/);
    expect(excerpt.length).toBeLessThan(16);
    expect(repo.read(log)).toContain(wanted[0]);
  });
}

test.each([
  ['go', ['=== RUN   TestSum', '    sum_test.go:9: got 41, want 42', '--- FAIL: TestSum (0.00s)']],
  [
    'cargo',
    ["thread 'tests::sum' panicked at src/lib.rs:9:9:", 'assertion `left == right` failed', '  left: 41', ' right: 42'],
  ],
  ['rustc', ['error[E0308]: mismatched types', ' --> src/lib.rs:2:5']],
  ['jest', ['  ● sum › adds', '    Expected: 42', '    Received: 41']],
  ['eslint', ['/project/src/a.js', "  3:7  error  'x' is never used  no-unused-vars"]],
  ['maven', ['[ERROR]   SumTest.adds:12 expected: <42> but was: <41>']],
  ['an unknown tool', ['sync: cannot reach the cache']],
])('picks the failure out of the middle of %s', (_, failure) => {
  const output = [times(100, (n) => `step ${n}`), ...failure, times(100, (n) => `ok ${n}`)].join('\n');
  const shown = excerptOf(output, '/elsewhere');
  expect(shown).toEqual(expect.arrayContaining(failure.filter((line) => !line.startsWith('==='))));
  expect(shown.length).toBeLessThan(failure.length + 2);
});

test("skips mocha's list of names for the part that explains them", () => {
  const output = [
    times(40, (n) => `      ${n + 1}) a name`),
    '  40 failing',
    '  1) routes',
    '       a name:',
    '     Error: expected 404, got 400',
  ];
  expect(excerptOf(output.join('\n'), '/project')).toEqual(output.slice(2));
});

test('any output gives a short excerpt with no control character', () => {
  const line = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 400 }),
    fc.constantFrom('not ok 1', 'Error: x', '    at f (a.js:1:1)', ''),
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 200, size: 'max' }), (lines) => {
      const shown = excerptOf(lines.join('\n'), '/project');
      expect(shown.length).toBeLessThanOrEqual(25);
      expect(shown.join('')).not.toMatch(/[^\P{Cc}\t]/u);
    }),
    { seed: 1 },
  );
});
