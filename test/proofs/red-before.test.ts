import { mkdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { contract, project } from '../support/project.js';
import { begin } from '../support/session.js';
import { ADDS, DOUBLES, mathProject } from './runners.js';

const task = (run: string, keys = {}) => contract({ verify: [{ id: 'bug', run, fails_before: true, ...keys }] });

test('a test of a module that the base lacks is red', () => {
  const repo = project({ 'done.yaml': task('node --test') }).write({
    'half.cjs': 'exports.half = (a) => a / 2;\n',
    'half.test.cjs':
      "require('node:test')('halves', () => require('assert').equal(require('./half.cjs').half(4), 2));\n",
  });
  expect(repo.json().checks).toMatchObject([{ status: 'passed', redBefore: true }]);
  expect(repo.run().stdout).toContain('1 ran, failed on the base');
});

test('a reproduction script is laid over the base, and the program under repair is not', () => {
  const repo = project({ 'done.yaml': task('node repro.js'), 'cli.js': 'exports.ok = false;\n' });
  repo.write({ 'cli.js': 'exports.ok = true;\n', 'repro.js': "require('./cli.js');\n" });
  expect(repo.json().checks[0].cause).toBe('not-red');
  repo.write({ 'repro.js': "require('assert')(require('./cli.js').ok);\n" });
  expect(repo.json().verdict).toBe('DONE');
  const direct = project({ 'done.yaml': task('node cli.js'), 'cli.js': 'process.exitCode = 1;\n' });
  expect(direct.write({ 'cli.js': 'process.exitCode = 0;\n' }).json().verdict).toBe('DONE');
});

test('a base that times out, or lacks a package, is unverified and not red', () => {
  const slow = project({
    'done.yaml': task('node app.js', { timeout: '3s' }),
    'app.js': 'setInterval(() => {}, 99);\n',
  });
  expect(slow.write({ 'app.js': '\n' }).json().checks).toMatchObject([{ status: 'unverified', cause: 'unproven' }]);
  const needy = project({ 'done.yaml': task('node app.js'), 'app.js': "require('left-pad');\n" });
  const [check] = needy.write({ 'app.js': '\n' }).json().checks;
  expect(check).toMatchObject({ status: 'unverified', message: expect.stringContaining('left-pad') });
});

test('a file check is held against the base too', () => {
  const verify = [{ id: 'esm', file: 'mode.txt', expect: { contains: 'module' }, fails_before: true }];
  const repo = project({ 'done.yaml': contract({ verify }), 'mode.txt': 'script\n' });
  expect(repo.write({ 'mode.txt': 'module\n' }).json().verdict).toBe('DONE');
  expect(repo.commit().write({ 'other.txt': '' }).json().checks[0].cause).toBe('not-red');
});

test('start says which checks already pass', () => {
  const verify = ['true', 'false'].map((run) => ({ id: `is-${run}`, run, fails_before: true }));
  const { stdout, code } = project({ 'task.yaml': contract({ verify }) }).run('start task.yaml');
  expect(code).toBe(0);
  expect(stdout).toMatch(/must fail on the code as it was\)\n\nTrying is-true, is-false before the work/);
  expect(stdout).toContain('"is-true" already passes');
  expect(stdout).toContain('"is-false" fails now');
});

test("a plan's finish line that was written before the code must have been red, with the count that it expects", () => {
  const repo = mathProject('node:test', { twice: 'a + 2' }, [ADDS]);
  repo.commit({
    'PLAN.md':
      '# Plan\n\n## Verification\n\nFinish line: `node --test`\nExpected: 2 passed\nWritten before code: yes\n',
  });
  const finish = () => repo.json('check PLAN.md').checks.at(-1);
  repo.become({}, [ADDS]);
  expect(finish()).toMatchObject({ status: 'failed', message: 'expected 2 passed, but 1 did' });
  repo.become({}, [ADDS, DOUBLES]);
  expect(finish()).toMatchObject({ status: 'passed', redBefore: true });
});

test('an agent is sent back for a test that proves nothing', () => {
  const repo = mathProject('node:test', { twice: 'a + 2' }, [ADDS], {}, { fails_before: true });
  const session = begin(repo);
  repo.become({}, [ADDS, { ...DOUBLES, call: 'twice(2)', expected: 4 }]);
  expect(session.stop()).toMatchObject({ blocked: true, toAgent: expect.stringContaining('proves nothing') });
  repo.become({}, [ADDS, DOUBLES]);
  expect(session.stop().blocked).toBe(false);
});

test("in a workspace, the base's tests load the base's packages", () => {
  const repo = project({
    '.gitignore': 'node_modules\n',
    'done.yaml': task('npm test --workspace app'),
    'package.json': '{ "workspaces": ["app", "lib"] }',
    'app/package.json': '{ "name": "app", "scripts": { "test": "node --test" } }',
    'lib/package.json': '{ "name": "lib" }',
    'lib/index.js': 'exports.twice = (a) => a + 2;\n',
  });
  mkdirSync(repo.path('node_modules'));
  symlinkSync('../lib', repo.path('node_modules/lib'));
  repo.write({
    'lib/index.js': 'exports.twice = (a) => a * 2;\n',
    'app/twice.test.js':
      "require('node:test')('doubles', () => require('assert').equal(require('lib').twice(4), 8));\n",
  });
  expect(repo.json()).toMatchObject({ verdict: 'DONE', checks: [{ redBefore: true }] });
});
