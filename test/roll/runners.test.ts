import { describe, expect, test } from 'vitest';
import { hear, lacks, suite, timeless } from './support.js';

const javascript = (head: string, group = 'describe', it = 'it') => ({
  'test/a.test.js': `${head}
const assert = require('node:assert');
${group}('sum', () => {
  ${it}('adds', () => {});
  ${it}('carries (1+1)', () => { assert.equal('hunter2', 'other'); });
  ${it}.skip('later', () => {});
});`,
  'test/b.test.js': `${head}\n${it}('alone', () => { require('node:fs').writeFileSync('ran-b', ''); });`,
});
const JAVASCRIPT = {
  lines: [
    'failed test/a.test.js sum > carries (1+1)',
    'passed test/a.test.js sum > adds',
    'passed test/b.test.js alone',
    'skipped test/a.test.js sum > later',
  ],
  unloadable: { 'test/c.test.js': "require('./absent');" },
};
const python = (head: string, base: string) => ({
  'test/__init__.py': '',
  'test/test_a.py': `import unittest
${head}
class TestSum${base}:
    def test_adds(self): pass
    def test_carries(self): assert 1 == 2, 'hunter2'
    @unittest.skip('')
    def test_later(self): pass
`,
  'test/test_b.py': `import unittest\nclass TestB${base}:\n    def test_alone(self): open('ran-b', 'w').close()\n`,
});
const PYTHON = {
  lines: [
    'failed test/test_a.py TestSum > test_carries',
    'passed test/test_a.py TestSum > test_adds',
    'passed test/test_b.py TestB > test_alone',
    'skipped test/test_a.py TestSum > test_later',
  ],
  unloadable: { 'test/test_c.py': 'import absent' },
};

const RUNNERS = [
  {
    runner: 'node:test',
    run: 'node --test',
    onlyB: 'node --test test/b.test.js',
    files: javascript("const { describe, it } = require('node:test');"),
    ...JAVASCRIPT,
  },
  {
    runner: 'vitest',
    run: 'vitest run --globals --no-cache --no-file-parallelism',
    onlyB: 'vitest run --globals --no-cache b.test',
    files: javascript(''),
    ...JAVASCRIPT,
  },
  { runner: 'jest', run: 'jest -i', onlyB: 'jest b.test', files: javascript(''), ...JAVASCRIPT },
  { runner: 'mocha', run: 'mocha', onlyB: 'mocha -g alone', files: javascript(''), ...JAVASCRIPT },
  {
    runner: 'playwright',
    run: 'playwright test --workers 1',
    onlyB: 'playwright test b.test',
    files: javascript("const { test } = require('@playwright/test');", 'test.describe', 'test'),
    ...JAVASCRIPT,
  },
  { runner: 'pytest', needs: 'pytest', run: 'pytest', onlyB: 'pytest -k alone', files: python('', ''), ...PYTHON },
  {
    runner: 'unittest',
    needs: 'python3',
    run: 'python3 -m unittest',
    onlyB: 'python3 -m unittest test.test_b',
    files: python('', '(unittest.TestCase)'),
    ...PYTHON,
  },
];

for (const { runner, needs, run, onlyB, files, lines, unloadable } of RUNNERS) {
  describe.skipIf(needs && lacks(needs))(runner, () => {
    const fileA = lines[0].split(' ')[1];
    const made = (more = {}) =>
      suite({ ...files, 'package.json': JSON.stringify({ scripts: { test: run } }), ...more });

    test('names each test through npm, and prints what it would have printed', async () => {
      const folder = made();
      const heard = await hear(folder, 'npm test');
      expect(heard.lines).toEqual(lines);
      expect(heard.roll).toMatchObject({ runners: [runner], broken: [], complete: true, narrowed: false });
      expect(heard.result).toMatchObject({ status: 'failed', tests: { passed: 2, failed: 1, skipped: 1 } });
      expect(heard.result.failedTests).toMatchObject([{ file: fileA }]);
      expect(heard.roll.tests.find(({ status }) => status === 'failed').message).toContain('***');
      expect(JSON.stringify(heard.roll)).not.toContain(folder.root);

      const unheard = await hear(folder, 'npm test', { literal: true });
      expect(unheard.roll).toBeUndefined();
      expect(heard.result.exitCode).toBe(unheard.result.exitCode);
      const sorted = (output) => timeless(output).map((text) => text.split('\n').sort());
      expect(sorted(heard)).toEqual(sorted(unheard));
    });

    test('narrows to a file, then to a test, and never adds to the command', async () => {
      const folder = made();
      const byFile = await hear(folder, run, { selection: { files: [fileA] } });
      expect(byFile.lines).toEqual(lines.filter((line) => line.includes(fileA)));
      const selection = { tests: byFile.roll.tests.filter(({ status }) => status === 'failed') };
      const byTest = await hear(folder, run, { selection });
      expect(byTest).toMatchObject({ lines: [lines[0]], roll: { narrowed: true, counts: { passed: 0, skipped: 0 } } });
      expect(folder.has('ran-b')).toBe(false);
      const neither = await hear(folder, onlyB, { selection });
      expect(neither.roll).toMatchObject({ tests: [], broken: [], narrowed: true });
      expect(neither.result.cause).not.toBe('no-tests');
    });

    test('lists a file that does not load as broken', async () => {
      const { roll } = await hear(made(unloadable), run);
      expect(roll.broken).toEqual([{ file: Object.keys(unloadable)[0], message: expect.stringContaining('absent') }]);
      expect(roll.complete).toBe(roll.counts.passed > 0);
    });
  });
}
