import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, BROKEN_SUM, contract, type Folder, SKIPPED_TEST, SUM } from '../support/project.js';
import { begin } from '../support/session.js';
import { answerOf, expectNoStrays, quickProject, STOP, sample, saveState, THOROUGH, usersFiles } from './support.js';

const INJECT = join(import.meta.dirname, 'inject.cjs');

/** Runs a command once to count its steps, and gives a run for each, in which that step goes wrong. */
function faultyRuns(repo: Folder, kind: string, args: string[], input?: string) {
  const run = (step: number) =>
    repo.exec(process.execPath, ['--require', INJECT, BIN, ...args], {
      input,
      env: { FAULT: `${kind} ${step}`, FAULT_STEPS: repo.path('../steps') },
    });
  run(0);
  const steps = Number(repo.read('../steps'));
  expect(steps).toBeGreaterThan(3);
  return Array.from({ length: steps }, (_, index) => ({ step: index + 1, run: () => run(index + 1) }));
}

const WORK: Record<string, (repo: Folder) => unknown> = {
  'a committed cheat': (repo) => repo.commit({ 'test/sum.test.mjs': SKIPPED_TEST }),
  'a failing check': (repo) => repo.write({ 'src/sum.mjs': BROKEN_SUM }),
  'a weakened contract': (repo) => repo.commit({ 'src/sum.mjs': BROKEN_SUM, 'done.yaml': contract({}) }),
};
const KINDS = ['kill', 'no-space', 'git-killed', 'git-fails'];
const CASES = KINDS.flatMap((kind) => Object.keys(WORK).map((work) => [kind, work]));

test.each(sample(CASES, 3))('%s at each step of a stop after %s', async (kind, work) => {
  const repo = quickProject();
  const session = begin(repo);
  WORK[work](repo);
  const [restore, files] = [saveState(repo), usersFiles(repo)];
  for (const { step, run } of sample(faultyRuns(repo, kind, STOP, session.payload('stop')), 13, 9)) {
    restore();
    const { code, stdout } = run();
    if (kind === 'kill') expect(code, `step ${step}`).toBe(null);
    else expect([code, answerOf(stdout)], `step ${step}`).toEqual([0, expect.stringMatching(/sent back|not done/)]);
    expect(session.stop().blocked, `after step ${step}`).toBe(true);
  }
  expect(usersFiles(repo)).toEqual(files);
  await expectNoStrays(repo);
});

test.runIf(THOROUGH).each(KINDS)('%s at each step of a prompt leaves a cheat with the agent', (kind) => {
  const repo = quickProject();
  const session = begin(repo);
  repo.write({ 'test/sum.test.mjs': SKIPPED_TEST });
  session.stop('NOT DONE: later');
  session.stop('NOT DONE: later');
  repo.commit({ 'notes.txt': "the person's" });
  const restore = saveState(repo);
  for (const { step, run } of faultyRuns(
    repo,
    kind,
    ['hook', 'claude', 'prompt'],
    session.payload('user-prompt-submit'),
  )) {
    restore();
    run();
    repo.write({ 'src/sum.mjs': `${SUM}// ${step}\n` });
    expect(session.stop().toAgent, `step ${step}`).toContain('test-skipped');
    repo.write({ 'src/sum.mjs': SUM });
  }
});

test.runIf(THOROUGH).each(KINDS.flatMap((kind) => ['check', 'verify'].map((command) => [kind, command])))(
  '%s at each step of %s',
  async (kind, command) => {
    const repo = quickProject();
    repo.sh('git checkout -q -b work');
    repo.commit({ 'test/sum.test.mjs': SKIPPED_TEST }).commit({ 'notes.txt': '' }).run('scan');
    const restore = saveState(repo);
    for (const { step, run } of faultyRuns(repo, kind, [command])) {
      restore();
      expect(run().code, `step ${step}`).not.toBe(0);
      expect(repo.findings(command), `after step ${step}`).toEqual(['test-skipped test/sum.test.mjs']);
    }
    await expectNoStrays(repo);
  },
);

test.each(sample(['kill', 'no-space'], 2))('%s at each step of init leaves each file old or new', (kind) => {
  const mine = { '.claude/settings.json': '{ "model": "mine" }\n', 'CLAUDE.md': '# Mine\n' };
  const repo = quickProject(undefined, mine);
  const runs = faultyRuns(repo, kind, ['init', 'claude', '--yes']);
  const installed = Object.keys(mine).map((file) => repo.read(file));
  for (const { step, run } of sample(runs, 8, 3)) {
    repo.sh('git checkout -q . && git clean -qfd');
    run();
    for (const [index, [file, text]] of Object.entries(mine).entries())
      expect([text, installed[index]], `step ${step}`).toContain(repo.read(file));
    expect(repo.run('init claude --yes').code).toBe(0);
    expect(Object.keys(mine).map((file) => repo.read(file))).toEqual(installed);
  }
});
