import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { contract, project } from '../support/project.js';
import { begin } from '../support/session.js';
import { ADDS, DOUBLES, mathProject } from './runners.js';

/** A project whose test files say where they ran. `ran()` gives the runs since it was last asked. */
function counted(keys = {}, pause = 0) {
  const file = (name, tests) =>
    `const { test } = require('node:test');\nconst assert = require('node:assert');\nconst { twice } = require('../twice.cjs');\nconst logged = require('../log.cjs')('${name}');\n${tests}\n`;
  const doubles = (of, is = of * 2) => `test('doubles ${of}', () => {\n  assert.equal(twice(${of}), ${is});\n});`;
  const repo = project({
    'done.yaml': contract({ verify: [{ id: 'tests', run: 'node --test --test-concurrency 1' }], ...keys }),
    'twice.cjs': 'exports.twice = (a) => a * 2;\n',
    'log.cjs': `const fs = require('fs');\nconst isHere = fs.existsSync('../home');\nmodule.exports = (name) => {\n  fs.appendFileSync(process.env.HOME + '/ran', name + (isHere ? '' : '@scratch') + ' ');\n  if (!isHere) setTimeout(() => {}, ${pause});\n};\n`,
    'test/a.test.cjs': file('a', `${doubles(1)}\n${doubles(2)}`),
    'test/b.test.cjs': file('b', doubles(3)),
    'test/c.test.cjs': file('c', "for (const n of [5, 6]) test('case ' + n, () => assert.equal(twice(n), n + n));"),
  });
  const ran = () => {
    const runs = repo.read('../home/ran').trim().split(' ').sort();
    repo.write({ '../home/ran': '' });
    return runs;
  };
  return Object.assign(repo, { ran, file, doubles });
}

test('the base runs once, and only the files whose tests cannot be read off the page', () => {
  const repo = counted();
  const session = begin(repo);
  repo.write({ 'twice.cjs': 'exports.twice = (a) => a + a;\n' });
  expect(session.stop().blocked).toBe(false);
  expect(repo.ran()).toEqual(['a', 'b', 'c', 'c@scratch']);
  session.prompt();
  repo.write({ 'twice.cjs': 'exports.twice = (a) => 2 * a;\n' });
  session.stop();
  expect(repo.ran()).toEqual(['a', 'b', 'c']);
});

test('a tree that was checked is a known base, and added tests are never replayed', () => {
  const repo = counted();
  repo.json();
  repo.ran();
  const session = begin(repo);
  repo.write({
    'test/b.test.cjs': repo.file('b', `${repo.doubles(3)}\n${repo.doubles(4)}`),
    'twice.cjs': 'exports.twice = (a) => a + a;\n',
  });
  expect(session.stop().blocked).toBe(false);
  expect(repo.ran()).toEqual(['a', 'b', 'c']);
  expect(repo.json().checks).toMatchObject([{ ranBefore: 5, tests: { passed: 6 } }]);
});

test('only the altered file is replayed', () => {
  const repo = counted();
  repo.json();
  repo.ran();
  const session = begin(repo);
  repo.write({ 'test/a.test.cjs': repo.file('a', repo.doubles(1)), 'twice.cjs': 'exports.twice = (a) => a + a;\n' });
  expect(session.stop().blocked).toBe(false);
  expect(repo.ran()).toEqual(['a', 'a@scratch', 'b', 'c']);
});

test('a proof that outlasts the budget blocks nothing, and is not tried at the next stop', () => {
  const repo = counted({ proofs: { budget: '4s' } }, 600_000);
  const session = begin(repo);
  repo.write({ 'twice.cjs': 'exports.twice = (a) => a + a;\n' });
  expect(session.stop().blocked).toBe(false);
  repo.ran();
  session.prompt();
  repo.write({ 'twice.cjs': 'exports.twice = (a) => 2 * a;\n' });
  expect(session.stop().blocked).toBe(false);
  expect(repo.ran()).toEqual(['a', 'b', 'c']);
});

test('a command that names no tests failed before only if it says nothing new', () => {
  const repo = project({
    'done.yaml': contract({ verify: [{ id: 'lint', run: '! grep -n FIXME a.txt b.txt' }] }),
    'a.txt': 'FIXME one\n',
    'b.txt': 'fine\n',
  });
  expect(repo.write({ 'a.txt': 'new line\nFIXME one\n' }).json().checks[0].failedBefore).toBe(true);
  expect(repo.write({ 'b.txt': 'FIXME two\n' }).json().checks[0].failedBefore).toBeUndefined();
});

test('an exit code of 0 does not hide a failure that the base did not let pass', () => {
  const masking = { 'package.json': JSON.stringify({ scripts: { test: 'node --test; exit 0' } }) };
  const repo = mathProject('node:test', { twice: 'a + 1' }).commit(masking);
  expect(repo.become({ twice: '1 + a' }).json().verdict).toBe('DONE');
  const [check] = repo.become({ twice: 'a + 1', sum: 'a - b' }).json().checks;
  expect(check).toMatchObject({ status: 'failed', message: 'exit 0, but 1 test failed' });
});

test("a task's checks are never excused", () => {
  const repo = project({
    'done.yaml': contract({ verify: ['old', 'named'].map((id) => ({ id, run: 'false' })) }),
    'task.yaml': contract({ acceptance: [{ id: 'works', checks: ['named'] }], verify: [{ id: 'own', run: 'false' }] }),
  });
  const { checks } = repo.write({ 'a.txt': '' }).json('check task.yaml');
  expect(checks.map(({ failedBefore }) => failedBefore)).toEqual([true, undefined, undefined]);
});

test('with retries, a pass on a later try counts, and the person is told', () => {
  const repo = mathProject('node:test', {}, [ADDS, { ...DOUBLES, flaky: true }], {}, { retries: 1 });
  const { code, stdout } = repo.run();
  expect(code).toBe(0);
  expect(stdout).toMatch(/Flaky.*doubles/);
});

test('kept results stay bounded', () => {
  const repo = project({
    'done.yaml': contract({ verify: [...'abcdefghijkl'].map((id) => ({ id, run: 'echo test' })) }),
  });
  for (let round = 0; round < 6; round++) repo.write({ 'a.txt': `${round}` }).json();
  expect(readdirSync(repo.path('.git/donewhen/proofs')).length).toBeLessThanOrEqual(32 + 24);
});
