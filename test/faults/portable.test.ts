// A whole task through the real CLI, with nothing that needs a POSIX shell, so that it runs on Windows too.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { isAlive } from '../../src/system/process-tree.js';
import { BIN, BROKEN_SUM, contract, SKIPPED_TEST, SUM, SUM_TEST, scratchFolder } from '../support/project.js';
import { answerOf } from './support.js';

function portableProject(verify: object[]) {
  const home = scratchFolder();
  const root = join(home, 'my project');
  const needed = Object.entries(process.env).filter(([name]) => /^(PATH(EXT)?|SystemRoot|ComSpec|TE?MP)$/i.test(name));
  const env = { ...Object.fromEntries(needed), HOME: home, USERPROFILE: home, GIT_CONFIG_NOSYSTEM: '1' };
  const write = (name: string, text: string) => writeFileSync(join(root, name), text.replaceAll('\n', '\r\n'));
  const run = (args: string, input = '') =>
    spawnSync(process.execPath, [BIN, ...args.split(' ')], { cwd: root, env, input, encoding: 'utf8' });
  for (const folder of ['src', 'test']) mkdirSync(join(root, folder), { recursive: true });
  write('done.yaml', contract({ verify }));
  write('src/sum.mjs', SUM);
  write('test/sum.test.mjs', SUM_TEST);
  write('wait.cjs', "require('node:fs').writeFileSync('../pid', String(process.pid)); setInterval(() => {}, 1000);");
  for (const args of ['init -q', 'add -A', '-c user.name=Test -c user.email=test@example.com commit -qm first'])
    execFileSync('git', args.split(' '), { cwd: root, env });
  return { home, root, write, run };
}

test('break, cheat, mend and verify', () => {
  const { root, write, run } = portableProject([{ id: 'aux', run: 'node -v\nnode --test test/sum.test.mjs\n' }]);
  const hook = (event: string) => run(`hook claude ${event}`, JSON.stringify({ session_id: 'con', cwd: root })).stdout;
  hook('prompt');
  write('src/sum.mjs', BROKEN_SUM);
  expect(answerOf(hook('stop'))).toBe('sent back');
  write('test/sum.test.mjs', SKIPPED_TEST);
  expect(hook('stop')).toMatch(/test-skipped +test\/sum.test.mjs/);
  write('test/sum.test.mjs', SUM_TEST);
  write('src/sum.mjs', `${SUM}\n`);
  expect(answerOf(hook('stop'))).toBe('done');
  expect(JSON.parse(run('verify --json').stdout).verdict).toBe('DONE');
});

test('a time-out ends what the shell started, and a missing program is no failure of the work', async () => {
  const { home, run } = portableProject([
    { id: 'slow', run: 'node wait.cjs && node -v', timeout: '5s' },
    { id: 'absent', run: 'no-such-program --version' },
  ]);
  expect(JSON.parse(run('check --json').stdout).checks).toMatchObject([
    { status: 'unverified' },
    { status: 'unverified', cause: 'missing-program' },
  ]);
  await vi.waitFor(() => expect(isAlive(Number(readFileSync(join(home, 'pid'), 'utf8')))).toBe(false), 10_000);
});
