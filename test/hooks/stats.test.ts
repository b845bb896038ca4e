import { appendFileSync, readdirSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { appendStop, FILE_BYTES, KEPT_FILES, readHistory } from '../../src/gate/history/log.js';
import { stats } from '../../src/gate/history/stats.js';
import { requireRepository } from '../../src/repo/repository.js';
import { BROKEN_SUM, project, SKIPPED_TEST, SUM, sumProject } from '../support/project.js';
import { begin } from '../support/session.js';

const HISTORY = '.git/donewhen/history';
const row = (fields = {}) => ({
  ...{
    version: 1,
    at: Date.now(),
    session: 's',
    harness: 'claude',
    action: 'allow',
    why: 'quiet',
    round: 0,
    durationMs: 1,
  },
  ...fields,
});

test('stops, send-backs, real fixes, findings and checks are counted', () => {
  const session = begin(sumProject());
  expect(session.repo.run('stats').stdout).toContain('No stops');
  session.write('src/sum.mjs', BROKEN_SUM);
  session.stop();
  session.write('src/sum.mjs', `${SUM}\n`);
  session.stop();
  session.prompt();
  session.write('test/sum.test.mjs', SKIPPED_TEST);
  for (const message of ['Done.', 'NOT DONE: stuck', 'NOT DONE: stuck']) session.stop(message);
  expect(session.repo.json('stats')).toMatchObject({
    ...{ code: 0, stops: 5, turns: 2, sendBacks: 3, verdicts: { DONE: 1, NOT_DONE: 2 } },
    endings: { fixed: 1, admitted: 1, open: 0 },
    findings: [{ rule: 'test-skipped', count: 1, blocking: 1 }],
    checks: [{ id: 'tests', runs: 3, failed: 1 }],
  });
  expect(session.repo.run('stats').stdout).toMatch(
    /3 send-backs in 2 turns, of which 1 ended in a real fix[\s\S]*test-skipped +█+ +1/,
  );
  expect(session.repo.run('stats --days soon').code).toBe(2);
});

test('what is kept of the conversation is masked, and nothing is with the judge off', () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const kept = (keys: object) => {
    const repo = sumProject({ redact_env: ['PRIVATE'], ...keys });
    repo.env.PRIVATE = 'opensesame';
    const session = begin(repo);
    session.prompt(`Marmalade: log in with ${token}`);
    session.stop(`Marmalade: I used ${token} and opensesame.`);
    return [token, 'opensesame', 'Marmalade'].filter(
      (text) => repo.exec('grep', ['-rq', text, '.git/donewhen']).code === 0,
    );
  };
  expect([kept({}), kept({ turn: { mode: 'off' } })]).toEqual([['Marmalade'], []]);
});

test('thousands of stops stay within the bound, and the newest are kept', () => {
  const repo = project();
  const repository = requireRepository(repo.root);
  const turn = { mode: 'shadow', request: '', last_reply: 'x'.repeat(1000) };
  for (let at = 1; at <= 5000; at++) appendStop(repository, row({ at, turn }));
  const sizes = readdirSync(repo.path(HISTORY)).map((name) => statSync(repo.path(`${HISTORY}/${name}`)).size);
  expect([sizes.length, Math.max(...sizes) < FILE_BYTES + 2000]).toEqual([KEPT_FILES, true]);
  const { stops } = readHistory(repository);
  expect([stops.length > 1500, stops.at(-1).at, stops[0].at]).toEqual([true, 5000, 5001 - stops.length]);
});

test('hooks that stop together lose no row, even as a file fills', async () => {
  const repo = sumProject();
  const sessions = ['a', 'b', 'c', 'd', 'e'].map((id) => begin(repo, id));
  repo.write({ [`${HISTORY}/1.jsonl`]: ' '.repeat(FILE_BYTES - 100) });
  await Promise.all(
    sessions.map((session) => repo.start(['hook', 'claude', 'stop'], { input: session.payload('stop') }).finished),
  );
  expect(repo.json('stats')).toMatchObject({ stops: 5, skipped: 0 });
});

test('a damaged row or a newer one is left out, and a history that cannot be written costs no verdict', async () => {
  const repo = sumProject();
  const repository = requireRepository(repo.root);
  appendStop(repository, row({ at: Date.now() - 3 * 86_400_000 }));
  const bad = [
    'null',
    JSON.stringify(row({ version: 2 })),
    JSON.stringify(row({ checks: [null] })),
    '{"version":1,"at',
  ];
  appendFileSync(repo.path(`${HISTORY}/1.jsonl`), `\n${bad.join('\n')}`);
  appendStop(repository, row());
  expect([await stats({ cwd: repo.root }), await stats({ cwd: repo.root, days: 2 })]).toMatchObject([
    { stops: 2, skipped: 4 },
    { stops: 1 },
  ]);
  const session = begin(repo.write({ [HISTORY]: null }).write({ [HISTORY]: 'a file' }));
  session.write('src/sum.mjs', BROKEN_SUM);
  expect([session.stop().blocked, repo.json('stats').stops]).toEqual([true, 0]);
});
