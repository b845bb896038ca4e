import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BROKEN_SUM, scratchFolder, sumProject } from '../support/project.js';
import { hear, lacks, suite } from './support.js';

const NODE = "const { test, describe } = require('node:test');\n";
const scripts = (entries: object, more = {}) => JSON.stringify({ scripts: entries, ...more });

test('the command line reports counts and failed tests, and leaves nothing behind', () => {
  const [repo, TMPDIR] = [sumProject(), scratchFolder()];
  expect(repo.json('check', { env: { TMPDIR } }).checks[0].tests).toEqual({
    passed: 1,
    failed: 0,
    skipped: 0,
    runners: ['node:test'],
  });
  expect([readdirSync(TMPDIR), repo.sh('git status --porcelain')]).toEqual([[], '']);
  repo.write({ 'src/sum.mjs': BROKEN_SUM });
  expect(repo.json().checks[0].failedTests).toEqual([{ file: 'test/sum.test.mjs', name: 'adds', line: 5 }]);
});

describe('a run without a test', () => {
  test.each([
    ['node --test', {}],
    [
      'node --test',
      { 'a.test.js': `${NODE}test.skip('a'); test.todo('b');`, 'test/helper.js': 'exports.a = f(); function f() {}' },
    ],
    ['node --test', { 'a.test.js': `// ${NODE}` }],
    ['node --test', { 'a.test.js': `require('./src.js');\n${NODE}test('a', () => {});`, 'src.js': 'process.exit(0);' }],
    ['node --test', { 'a.test.js': "require('./src.js');\nrequire('assert').ok(0);", 'src.js': 'process.exit(0);' }],
    [
      'node --test',
      { 'a.test.mjs': "import test from 'node:test'; import './src.mjs'; test('a');", 'src.mjs': 'process.exit(0);' },
    ],
    ['node a.test.js', { 'a.test.js': `${NODE}test('a', () => process.exit(0));` }],
    [
      'node a.test.js',
      { 'a.test.js': `${NODE}require('./src.js'); test('a', () => {});`, 'src.js': 'process.exit(0);' },
    ],
    ['mocha', { 'test/a.js': "process.exit(0); it('a', () => {});" }],
    ['mocha', { 'test/a.js': "it('a', () => {});", '.mocharc.yml': 'dry-run: true' }],
    ['mocha -g absent', { 'test/a.js': "it('a', () => {});" }],
    ['jest --passWithNoTests', { 'package.json': '{}' }],
    ['vitest run --passWithNoTests', {}],
    ['playwright test --pass-with-no-tests', {}],
  ])('%s is unverified with %j', async (run, files) => {
    const { result, roll } = await hear(suite(files), run);
    expect(result).toMatchObject({ status: 'unverified', cause: 'no-tests', exitCode: 0 });
    expect(roll).toMatchObject({ counts: { passed: 0 }, complete: true });
  });

  test.each([
    ['vitest --version', {}],
    ['jest --listTests', { 'package.json': '{}' }],
    ['playwright test --list', { 'a.spec.js': "require('@playwright/test').test('a', () => {});" }],
    ['node -e 0', {}],
    ['node a.js', { 'a.js': "process.on('uncaughtException', () => {});" }],
  ])('%s passes, uncounted and unremarked', async (run, files) => {
    const { result } = await hear(suite(files), run);
    expect([result.status, result.tests, result.uncounted]).toEqual(['passed', undefined, undefined]);
  });

  test('a script that gives nothing to read is said to be uncounted', async () => {
    const { result, roll } = await hear(suite({ 'package.json': scripts({ test: 'echo fine' }) }), 'npm test');
    expect([result.status, result.uncounted, roll]).toEqual(['passed', true, undefined]);
  });

  test('an empty runner beside a script that cannot be read proves nothing either way', async () => {
    const folder = suite({ 'bin/phpunit': '#!/bin/sh' });
    folder.sh('chmod +x bin/phpunit');
    expect((await hear(folder, 'node --test && bin/phpunit')).result).toMatchObject({
      status: 'passed',
      uncounted: true,
    });
  });
});

test('a plain script under node --test is a test, and `passed` may count its helpers as node does', async () => {
  const folder = suite({
    'test/sum.js': "require('assert').ok(1); process.exit(0);",
    'test/shared.js': 'module.exports = 1;',
  });
  expect((await hear(folder, 'node --test')).lines).toEqual(['passed test/sum.js sum.js']);
  const statusFor = async (passed: number) =>
    (await hear(folder, 'node --test --test-reporter dot', { expect: { exit: [0], output: [], passed } })).result
      .status;
  expect([await statusFor(1), await statusFor(2), await statusFor(3)]).toEqual(['passed', 'passed', 'failed']);
});

test('a file that crashes half-way leaves the roll incomplete', async () => {
  const folder = suite({ 'a.test.js': `${NODE}test('a', () => process.exit(3)); test('b', () => {});` });
  for (const run of ['node --test', 'node a.test.js']) expect((await hear(folder, run)).roll.complete).toBe(false);
});

test('subtests belong to the file that was run, and are narrowed with their parent', async () => {
  const folder = suite({
    'a.test.js': `${NODE}require('./make.js')(); test('b', () => { throw 1; });`,
    'make.js': `${NODE}module.exports = () => test('a', async (t) => { await t.test('x'); await t.test('y'); });`,
  });
  const selection = { tests: [{ file: 'a.test.js', name: ['a', 'y'] }] };
  expect(await hear(folder, 'node --test', { selection })).toMatchObject({
    lines: ['passed a.test.js a', 'passed a.test.js a > y'],
    result: { status: 'passed' },
  });
});

test('workspaces add up, and a failure that may have stopped the rest leaves the roll incomplete', async () => {
  const folder = suite({
    'package.json': scripts({ test: 'npm test --workspaces' }, { workspaces: ['a', 'b'] }),
    'a/package.json': scripts({ test: 'node --test' }, { name: 'a' }),
    'a/a.test.js': `${NODE}test('a', () => {});`,
    'b/package.json': scripts({ test: 'mocha' }, { name: 'b' }),
    'b/test/b.js': "it('b', () => {});",
  });
  expect(await hear(folder, 'npm test')).toMatchObject({
    lines: ['passed a/a.test.js a', 'passed b/test/b.js b'],
    roll: { runners: ['node:test', 'mocha'], complete: true },
  });
  folder.write({ 'b/test/b.js': "it('b', () => { throw new Error(); });" });
  expect((await hear(folder, 'mocha b/test && node --test a/a.test.js')).roll.complete).toBe(false);
});

test("tests see the user's own environment, and the runners that they start are not counted", async () => {
  const folder = suite({
    'test/a.js': `it('outer', () => {
      require('assert').deepEqual([process.env.NODE_OPTIONS, process.env.PYTHONPATH], ['--no-warnings', undefined]);
      require('child_process').execSync('node --test inner.js', { stdio: 'inherit' });
    }).timeout(0);`,
    'inner.js': `${NODE}test('inner', () => {});`,
  });
  expect((await hear(folder, 'mocha', { env: { NODE_OPTIONS: '--no-warnings' } })).lines).toEqual([
    'passed test/a.js outer',
  ]);
});

test('a script may overwrite NODE_OPTIONS', async () => {
  const files = {
    'package.json': scripts({ test: 'NODE_OPTIONS=--no-warnings mocha' }),
    'test/a.js': "it('a', () => {});",
  };
  expect((await hear(suite(files), 'npm test')).lines).toEqual(['passed test/a.js a']);
});

test('the listener stays out of a coverage report', async () => {
  const { stdout } = await hear(
    suite({ 'a.test.js': `${NODE}test('a', () => {});` }),
    'node --test --experimental-test-coverage',
  );
  expect(stdout).toContain('all files');
  expect(stdout).not.toMatch(/preload|donewhen/);
});

test('a failed hook fails the tests that it kept from running', async () => {
  const body = (hook: string) =>
    `describe('s', () => { ${hook}(() => { throw new Error('no'); }); it('a', () => {}); });`;
  for (const [run, hook] of [
    ['mocha', 'before'],
    ['vitest run --globals --no-cache', 'beforeAll'],
  ])
    expect((await hear(suite({ 'test/a.test.js': body(hook) }), run)).lines).toEqual(['failed test/a.test.js s > a']);
});

describe.skipIf(lacks('pytest'))('Python', () => {
  const files = {
    'test_a.py':
      "import pytest\n@pytest.mark.parametrize('x', ['a::b'])\ndef test_a(x): pass\n@pytest.mark.xfail\ndef test_b(): 1/0\n",
  };

  test('a command may overwrite or ignore PYTHONPATH', async () => {
    const folder = suite(files);
    expect((await hear(folder, 'PYTHONPATH=src pytest')).lines).toEqual([
      'passed test_a.py test_a[a::b]',
      'skipped test_a.py test_b',
    ]);
    const { roll } = await hear(folder, 'env -u PYTHONPATH pytest');
    expect([roll.counts, roll.tests]).toEqual([{ passed: 1, failed: 0, skipped: 1 }, undefined]);
    expect((await hear(folder, 'pytest --collect-only')).result.status).toBe('passed');
  });

  test("the user's sitecustomize still runs, and an exit from conftest.py is no pass", async () => {
    const folder = suite({
      ...files,
      'lib/sitecustomize.py': 'print("mine", flush=True)',
      'conftest.py': 'import os; os._exit(0)',
    });
    expect(await hear(folder, 'pytest', { env: { PYTHONPATH: 'lib' } })).toMatchObject({
      stdout: 'mine\n',
      result: { cause: 'no-tests' },
    });
  });
});

describe('report files', () => {
  const XML = '<testsuite><testcase classname="a.SumTest" name="adds"/></testsuite>';

  test('are read only if this run wrote them', async () => {
    const folder = suite({ 'r.xml': XML, 'm/out/old.xml': XML, 'm/src/test/java/a/SumTest.java': '' });
    const report = ['**/out/*.xml'];
    expect((await hear(folder, 'cp r.xml m/out/new.xml', { report })).lines).toEqual([
      'passed m/src/test/java/a/SumTest.java a.SumTest > adds',
    ]);
    expect((await hear(folder, 'true', { report })).result).toMatchObject({ status: 'passed', uncounted: true });
    expect((await hear(folder, "echo '1..0' > a.tap", { report: ['a.tap'] })).result.cause).toBe('no-tests');
  });

  test('do not count again what a listener heard', async () => {
    const folder = suite({ 'test/a.js': "describe('s', () => it('a b', () => {}));" });
    const run = 'mocha -R mocha-junit-reporter';
    expect((await hear(folder, run, { report: ['test-results.xml'] })).lines).toEqual(['passed test/a.js s > a b']);
  });
});

test('TAP on standard output is read', async () => {
  const folder = suite({ 'a.test.js': `${NODE}describe('s', () => { test('a'); });` });
  expect((await hear(folder, 'env -u NODE_OPTIONS node --test --test-reporter tap')).lines).toEqual(['passed - s > a']);
});
