import { expect, test } from 'vitest';
import { contract, Folder, project, SKIPPED_TEST, sumProject } from '../support/project.js';

/** main has two commits and the branch a third, while main has moved on by a fourth. */
function branched() {
  const repo = project({ 'done.yaml': contract({}) });
  const first = repo.sh('git rev-parse HEAD');
  const fork = repo.commit({ 'second.txt': '' }).sh('git rev-parse HEAD');
  repo.commit({ 'later.txt': '' }).sh('git checkout -qb work HEAD~');
  return { repo: repo.commit({ 'work.txt': '' }), first, fork };
}

test('a branch is held against its merge base, and the report says so', () => {
  const { repo, fork } = branched();
  expect(repo.run().stdout).toContain(`donewhen · against ${fork.slice(0, 7)} (merge base with main) · 1 file changed`);
});

test('the remote-tracking ref comes before the local branch', () => {
  const clone = new Folder();
  clone.sh(`git clone -q ${sumProject().root} .`);
  clone.commit({ 'test/sum.test.mjs': SKIPPED_TEST });
  expect(clone.json('scan')).toMatchObject({ base: { reason: 'merge base with origin/main' }, verdict: 'NOT_DONE' });
});

test('says when it can see only uncommitted work', () => {
  expect(project({ 'done.yaml': contract({}) }).run().stdout).toContain('only uncommitted work is seen');
});

test('--base comes before DONE_BASE, which comes before the pin', () => {
  const { repo, first, fork } = branched();
  repo.write({ 'task.yaml': contract({}) }).run('start task.yaml');
  const env = { DONE_BASE: fork };
  expect(repo.json().base.reason).toBe('start of the task');
  expect(repo.json('check', { env }).base).toMatchObject({ commit: fork, reason: 'DONE_BASE' });
  expect(repo.json(`check --base ${first}`, { env }).base).toMatchObject({ commit: first, reason: '--base' });
});

test('a named branch that has moved on counts from the fork', () => {
  const { repo, fork } = branched();
  expect(repo.json('check --base main').base.commit).toBe(fork);
});

test.each(['nope', '--output=x'])('a base of %s is an error', (name) => {
  const { code, stderr } = branched().repo.run(['check', `--base=${name}`]);
  expect([code, stderr]).toEqual([2, `donewhen: --base names "${name}", which is no commit in this repository.\n`]);
});

test('in CI, the pull request or the push gives the base', () => {
  const { repo, first } = branched();
  repo.sh(`git update-ref refs/remotes/origin/release ${first}`);
  repo.write({ '../event.json': JSON.stringify({ before: first }) });
  const base = (env) => repo.json('check', { env }).base;
  expect(base({ GITHUB_BASE_REF: 'release' })).toMatchObject({
    commit: first,
    reason: "the pull request's merge base",
  });
  expect(base({ GITHUB_EVENT_PATH: repo.path('../event.json') })).toMatchObject({
    commit: first,
    reason: 'the commit before the push',
  });
  expect(base({ CI_MERGE_REQUEST_DIFF_BASE_SHA: first }).commit).toBe(first);
  expect(base({ CI_COMMIT_BEFORE_SHA: '0'.repeat(40) }).reason).toBe('merge base with main');
});

test('a shallow clone works, says how to deepen it, and never passes a pull request blind', () => {
  const clone = new Folder();
  clone.sh(`git clone -q --depth 1 --branch work file://${branched().repo.root} .`);
  expect(clone.json()).toMatchObject({ verdict: 'DONE', notes: [expect.stringContaining('git fetch --unshallow')] });
  for (const result of [clone.run('check', { env: { GITHUB_BASE_REF: 'main' } }), clone.run('scan --commit HEAD')]) {
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('git fetch --unshallow') });
  }
});

test('scan --commit reads objects only, and never compares a commit with itself', () => {
  const repo = sumProject().commit({ 'test/sum.test.mjs': SKIPPED_TEST }).commit({ 'README.md': 'More.\n' });
  repo.write({ test: null, 'done.yaml': 'broken: [' });
  expect(repo.findings('scan --commit HEAD~')).toEqual(['test-skipped test/sum.test.mjs']);
  expect(repo.json('scan --commit HEAD')).toMatchObject({ code: 0, filesChanged: 1, base: { reason: 'its parent' } });
  expect(repo.json('scan --commit HEAD~2').base.reason).toBe('this is the first commit');
  expect(repo.runs()).toBe(0);
});
