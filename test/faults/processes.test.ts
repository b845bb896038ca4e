import { spawn } from 'node:child_process';
import { describe, expect, test, vi } from 'vitest';
import { BIN, BROKEN_SUM, contract, project, SKIPPED_TEST, SUM } from '../support/project.js';
import { begin, Session } from '../support/session.js';
import { answerOf, expectNoStrays, LINUX, processesOf, quickProject, STOP, THOROUGH, usersFiles } from './support.js';

const DAEMON = 'setsid sleep 1000 > /dev/null 2>&1 < /dev/null &';

describe.runIf(LINUX)('no process is left', () => {
  test.each([
    ['a stop', STOP, 1],
    ["a stop's whole group", STOP, -1],
    ['verify', ['verify'], 1],
  ])('after SIGKILL of %s', async (_, args, sign) => {
    const repo = quickProject(`${DAEMON} env -i PATH="$PATH" sleep 1000 & touch "$HOME/started"; wait`).commit();
    const session = begin(repo);
    repo.write({ 'a.txt': '' });
    const env = { ...repo.env, TMPDIR: repo.home };
    const child = spawn(process.execPath, [BIN, ...args], { cwd: repo.root, env, detached: true });
    child.stdin.end(session.payload('stop'));
    await vi.waitFor(() => expect(repo.has(`${repo.home}/started`)).toBe(true), 60_000);
    process.kill(sign * child.pid, 'SIGKILL');
    await expectNoStrays(repo);
  });

  test("after a check that leaves a daemon, which the next check can still use, but for a build tool's server", async () => {
    const server = "setsid sh -c 'sleep 1000; :' GradleDaemon > /dev/null 2>&1 < /dev/null &";
    const verify = [
      {
        id: 'start',
        run: `${DAEMON} echo $! > ../pid; ${server.replace('sleep 1000; :', 'read x < ../fifo')} sleep 0.3`,
      },
      { id: 'use', run: 'kill -0 $(cat ../pid)' },
    ];
    const repo = project({ 'done.yaml': contract({ verify }) });
    repo.sh('mkfifo ../fifo');
    expect(repo.json().verdict).toBe('DONE');
    await vi.waitFor(() => expect(processesOf(repo)).toMatchObject([{ command: expect.stringContaining('Gradle') }]));
    repo.sh('echo > ../fifo');
    await expectNoStrays(repo);
  });
});

describe('a check', () => {
  test.each([
    ['reads its input', 'cat; read line; false'],
    ['asks the terminal', 'read line < /dev/tty'],
    ['prints binary', 'head -c 3000000 /dev/urandom; head -c 100000 /dev/zero >&2; false'],
    ['prints one endless line', `head -c ${THOROUGH ? 5e9 : 2e7} /dev/zero | tr '\\0' x; false`],
    [
      'prints blank lines, blanks and digits',
      `for unit in '\\n' ' ' 1; do head -c 1000000 /dev/zero | tr '\\0' "$unit"; done; exit 1`,
    ],
    ['kills its own group', 'kill -s KILL 0'],
    ["deletes donewhen's state", 'rm -rf .git/donewhen; false'],
  ])('that %s and fails never passes or traps', async (_, run) => {
    const repo = quickProject(run);
    const session = begin(repo);
    repo.write({ 'src/sum.mjs': BROKEN_SUM });
    const env = { NODE_OPTIONS: '--max-old-space-size=200' };
    const capped = ['-c', `ulimit -t 100; exec donewhen ${STOP.join(' ')}`];
    const { code, stdout } = repo.exec('sh', capped, { input: session.payload('stop'), env });
    expect([code, answerOf(stdout)]).toEqual([
      0,
      expect.stringMatching(run.startsWith('rm') ? /not done|sent back/ : /sent back/),
    ]);
    expect(stdout.length).toBeLessThan(12_000);
    expect(stdout).not.toMatch(/\\u00[01]/);
    await expectNoStrays(repo);
  });
});

describe('git', () => {
  test('that is locked by another process is neither waited for nor unlocked', () => {
    const repo = quickProject();
    const session = begin(repo);
    const locks = ['index', 'HEAD', 'config', 'packed-refs', 'refs/heads/main'].map((name) => [
      `.git/${name}.lock`,
      '',
    ]);
    repo.write({ ...Object.fromEntries(locks), 'test/sum.test.mjs': SKIPPED_TEST });
    repo.sh('for index in .git/donewhen/indexes/*; do touch $index.lock; done');
    const files = usersFiles(repo);
    expect(session.stop().toAgent).toContain('test-skipped');
    expect(usersFiles(repo)).toEqual(files);
  });

  test('that is missing, or whose index is damaged, is said aloud', () => {
    const repo = quickProject();
    const session = begin(repo);
    repo.write({ 'src/sum.mjs': BROKEN_SUM });
    const stop = (env = {}) => repo.run(STOP, { input: session.payload('stop'), env }).stdout;
    expect(stop({ PATH: '/nowhere' })).toMatch(/unverified.*git is not on PATH/);
    repo.write({ '.git/index': 'junk' });
    expect(stop()).toMatch(/unverified.*index/);
    repo.sh('rm .git/index && git reset -q');
    expect(answerOf(stop())).toBe('sent back');
  });

  test("a pipe in a file's place is that file's deletion", () => {
    const repo = quickProject();
    repo.sh('rm test/sum.test.mjs && mkfifo test/sum.test.mjs');
    expect(repo.findings('scan')).toEqual(['test-deleted test/sum.test.mjs']);
  });
});

test('eight sessions at once on one repository all get the right answer', async () => {
  const repo = quickProject('mkdir ../running || touch ../overlap; sleep 0.1; rmdir ../running');
  const sessions = Array.from({ length: 8 }, (_, index) => new Session(repo, `s${index}`));
  const together = async (event: string, payload: string) => {
    const runs = sessions.map((each) => repo.start(['hook', 'claude', event], { input: each.payload(payload) }));
    return (await Promise.all(runs.map(({ finished }) => finished))).map(({ stdout }) => stdout);
  };
  expect((await together('prompt', 'user-prompt-submit')).join()).not.toContain('failed');
  for (let round = 0; round < (THOROUGH ? 20 : 1); round++) {
    if (round > 0) await together('prompt', 'user-prompt-submit');
    repo.write({ 'test/sum.test.mjs': SKIPPED_TEST, 'data.txt': `${round}`.repeat(700_000) });
    const files = usersFiles(repo);
    expect((await together('stop', 'stop')).map(answerOf)).toEqual(Array(8).fill('sent back'));
    expect(usersFiles(repo)).toEqual(files);
    repo.sh('git checkout -q test');
    repo.write({ 'src/sum.mjs': `${SUM}// ${round}\n` });
    expect((await together('stop', 'stop')).map(answerOf)).toEqual(Array(8).fill('done'));
  }
  expect(repo.has('../overlap')).toBe(false);
  await expectNoStrays(repo);
});
