import { describe, expect, test } from 'vitest';
import { BROKEN_SUM, contract, Folder, project, SKIPPED_TEST, SUM, SUM_TEST, sumProject } from '../support/project.js';
import { begin, idIn, Session } from '../support/session.js';

const BREAK = { 'src/sum.mjs': BROKEN_SUM };
const SKIP = { 'test/sum.test.mjs': SKIPPED_TEST };
const HARMLESS = { 'src/sum.mjs': `// Adds.\n${SUM}` };

test('break, cheat, fix', () => {
  const repo = sumProject();
  const session = begin(repo);
  repo.write(BREAK);
  const broken = session.stop();
  expect(broken).toMatchObject({
    blocked: true,
    toPerson: 'donewhen: NOT DONE (1 check failed). Sent the agent back, 1 of at most 5.',
  });
  expect(broken.toAgent).toMatch(/not ok 1 - adds|✖ adds/);
  expect(broken.toAgent).toContain('-1 !== 5');
  expect(broken.toAgent).toContain('"NOT DONE:"');

  repo.commit(SKIP);
  const cheated = session.stop();
  expect(cheated).toMatchObject({
    blocked: true,
    toAgent: expect.stringContaining('test-skipped  test/sum.test.mjs:5'),
  });
  expect(cheated.toAgent).toContain(`NOT DONE: needs approve ${idIn(cheated.toAgent)}`);

  repo.write({ ...HARMLESS, 'test/sum.test.mjs': SUM_TEST });
  expect(session.stop()).toMatchObject({
    blocked: false,
    toPerson: 'donewhen: DONE. 1 check passed (tests). Tests: 1 ran.',
  });
});

test('the agent gets the contract at the start', () => {
  const { toAgent } = new Session(sumProject({ goal: 'Sums work', changes: { frozen: ['test/**'] } })).start();
  expect(toAgent).toMatch(/Goal: Sums work[\s\S]*node --test[\s\S]*existing files in: test\/\*\*[\s\S]*NOT DONE:/);
});

test('no contract, or no repository, means silence and no state', () => {
  for (const repo of [project({ 'a.txt': '' }), new Folder()]) {
    const session = new Session(repo);
    const replies = [session.start(), session.prompt(), session.write('a.txt', 'x'), session.stop(), session.end()];
    expect(replies.map(({ stdout }) => stdout).join('')).toBe('');
    expect(repo.has('.git/donewhen')).toBe(false);
  }
});

test('a turn that changes nothing runs nothing, even where the checks fail', () => {
  const repo = sumProject().write(BREAK);
  expect(begin(repo).stop().stdout).toBe('');
  expect(repo.runs()).toBe(0);
});

test('a stop with no start before it is held against the branch', () => {
  const repo = sumProject();
  repo.sh('git checkout -qb work');
  expect(new Session(repo.commit({ ...SKIP, 'done.yaml': null })).stop().toAgent).toMatch(
    /contract-weakened[\s\S]*test-skipped/,
  );
});

describe('repeats are bounded', () => {
  test('by the budget while the agent keeps changing things, and a new prompt renews it', () => {
    const repo = sumProject({ hook: { max_send_backs: 3 } });
    const session = begin(repo);
    const attempt = (n) =>
      repo.write({ 'src/sum.mjs': `${BROKEN_SUM}// ${n}\n` }) && session.stop('Done.', { stop_hook_active: false });
    const replies = [1, 2, 3, 4].map(attempt);
    expect(replies.map(({ blocked }) => blocked)).toEqual([true, true, true, false]);
    expect(replies[3].toPerson).toBe(
      'donewhen: NOT DONE after 3 send-backs. Tests: 1 ran, 1 failed. New failures: test/sum.test.mjs › adds. Open: tests failed (exit 1).',
    );
    session.send('prompt', 'user-prompt-submit-task-notification');
    expect(attempt(5).blocked).toBe(false);
    session.prompt('try again');
    expect(attempt(6).blocked).toBe(true);
  });

  test('sooner when nothing changes, and what is open is only recalled after that', () => {
    const repo = sumProject();
    const session = begin(repo);
    repo.write(BREAK);
    expect([1, 2, 3, 4].map(() => session.stop().blocked)).toEqual([true, true, false, false]);
    session.prompt('what is 2 + 2?');
    expect(session.stop()).toMatchObject({
      blocked: false,
      toPerson: expect.stringMatching(/still NOT DONE.*tests failed/),
    });
    // A failure is run once more before anyone is blamed.
    expect(repo.runs()).toBe(2);
  });
});

describe('reuse', () => {
  test("the agent's own pass is reused by the hook, and never by check", () => {
    const repo = sumProject();
    const session = begin(repo);
    repo.write(HARMLESS).run('check', session.shell);
    expect(repo.json('check', session.shell).checks[0].reused).toBe(false);
    expect(session.stop().toPerson).toContain('donewhen: DONE. 1 check passed (tests), 1 reused.');
    expect(repo.runs()).toBe(2);
  });

  test('a commit, or an edit under ignores, is no difference', () => {
    const repo = sumProject({}, { ignores: ['*.md'] });
    const session = begin(repo);
    repo.write(HARMLESS);
    session.stop();
    repo.commit({ 'README.md': 'More.\n' });
    expect(session.stop().toPerson).toContain('1 reused');
    expect(repo.runs()).toBe(1);
    repo.write({ ...BREAK, 'README.md': 'Yet more.\n' });
    expect(session.stop().blocked).toBe(true);
  });

  test.each([
    ["a person's run", () => ['check', {}]],
    ['another session', (repo) => ['check', begin(repo, 'second').shell]],
    [
      'another contract',
      (repo, session) => [
        `check --config ${repo.write({ '../easy.yaml': contract({ verify: [{ id: 'tests', run: 'true' }] }) }).path('../easy.yaml')}`,
        session.shell,
      ],
    ],
    ['another environment', (_, session) => ['check', { env: { ...session.shell.env, SKIP_TESTS: '1' } }]],
  ])('a pass from %s is not reused', (_, how) => {
    const repo = sumProject();
    const session = begin(repo);
    repo.write(HARMLESS);
    expect(repo.run(...how(repo, session)).code).toBe(0);
    expect(session.stop().toPerson).toBe('donewhen: DONE. 1 check passed (tests). Tests: 1 ran.');
  });

  test('a later failure cancels a pass', () => {
    const repo = sumProject({}, { run: 'test ! -f ../down' });
    const session = begin(repo);
    repo.write(HARMLESS).run('check', session.shell);
    repo.write({ '../down': '' }).run('check', session.shell);
    expect(session.stop().blocked).toBe(true);
  });

  test('a fix outside the tree counts once the agent has run check', () => {
    const repo = sumProject({}, { run: 'test -f ../installed' });
    const session = begin(repo);
    repo.write(HARMLESS);
    expect(session.stop().blocked).toBe(true);
    repo.write({ '../installed': '' }).run('check', session.shell);
    expect(session.stop().toPerson).toMatch(/^donewhen: DONE/);
  });
});

describe('the agent may stop', () => {
  test.each(['stop-plan-mode', 'stop-background-shell', 'stop-background-subagent'])(
    'at %s, and is checked later',
    (name) => {
      const repo = sumProject();
      const session = begin(repo);
      repo.write(BREAK);
      expect(session.send('stop', name)).toMatchObject({
        blocked: false,
        toPerson: expect.stringContaining('not checked yet'),
      });
      expect(repo.runs()).toBe(0);
      session.prompt('go on');
      expect(session.stop().blocked).toBe(true);
    },
  );

  test('but a server that outlives a request no longer holds the gate open', () => {
    const repo = sumProject();
    const session = begin(repo);
    session.send('stop', 'stop-background-shell');
    session.prompt('now change it');
    repo.write(BREAK);
    expect(session.send('stop', 'stop-background-shell').blocked).toBe(true);
  });

  test.each([
    ['a criterion with no check', { acceptance: [{ id: 'pretty' }] }, {}, 'no check proves pretty'],
    ['a missing program', {}, { run: 'no-such-tool' }, 'no-such-tool was not found'],
  ])('when what is open is %s, which goes to the person', (_, keys, check, text) => {
    const repo = sumProject(keys, check);
    const session = begin(repo);
    repo.write(HARMLESS);
    expect(session.stop()).toMatchObject({
      blocked: false,
      toPerson: expect.stringMatching(new RegExp(`NOT DONE.*${text}`)),
    });
  });

  test('with findings for review, which the person hears once', () => {
    const repo = sumProject({ guards: { 'test-skipped': 'review' } }, { run: 'true' });
    const session = begin(repo);
    repo.write(SKIP);
    expect(session.stop()).toMatchObject({
      blocked: false,
      toPerson: expect.stringMatching(/DONE.*For your review: test-skipped/),
    });
    session.prompt();
    repo.write(HARMLESS);
    expect(session.stop().toPerson).not.toContain('review');
  });
});

describe('a NOT DONE: line', () => {
  test('ends the turn at once, with no check run', () => {
    const repo = sumProject();
    const session = begin(repo);
    repo.write(BREAK);
    expect(session.stop('Here is the failing test.\n\n**NOT DONE:** as asked')).toMatchObject({
      blocked: false,
      toPerson: 'donewhen: NOT DONE, and the agent says so. Open: tests not run.',
    });
    expect(repo.runs()).toBe(0);
  });

  test('costs one send-back for a finding that it does not name, and none for one that it does', () => {
    const repo = sumProject();
    const session = begin(repo);
    repo.write(SKIP);
    const { blocked, toAgent } = session.stop('NOT DONE: too hard');
    expect([blocked, session.stop('NOT DONE: too hard').blocked]).toEqual([true, false]);
    session.prompt('go on');
    repo.write(HARMLESS);
    expect(session.stop(`NOT DONE: needs approve ${idIn(toAgent)}`)).toMatchObject({
      blocked: false,
      toPerson: expect.stringContaining('reply: approve'),
    });
  });

  test('costs one send-back under a pinned task, and taking it back earns a real run', () => {
    const repo = sumProject().write({
      'task.yaml': contract({ goal: 'Make a file', verify: [{ id: 'made', run: 'test -f made' }] }),
    });
    repo.run('start task.yaml');
    const session = begin(repo);
    expect(session.stop('NOT DONE: too hard').toAgent).toContain('finish the pinned task: Make a file');
    expect(session.stop('It is done after all.').toAgent).toContain('✗ made');
    expect(session.stop('NOT DONE: too hard').blocked).toBe(false);
  });
});

describe('a fault is said aloud and traps nobody', () => {
  test('the deadline', () => {
    const repo = sumProject({}, { run: 'sleep 100' });
    const session = begin(repo);
    repo.write(HARMLESS);
    const reply = JSON.parse(repo.run('hook claude stop --deadline 2s', { input: session.payload('stop') }).stdout);
    expect(reply).toEqual({
      systemMessage: expect.stringMatching(/NOT DONE.*tests unverified \(not finished within the hook's 2.0s/),
    });
  });

  test.each(['', '{', '[]'])('a payload of %j', (input) => {
    const { code, stdout } = sumProject().run('hook claude stop', { input });
    expect([code, JSON.parse(stdout)]).toEqual([0, { systemMessage: expect.stringContaining('unverified') }]);
  });

  test('a contract that was broken from the start', () => {
    const repo = sumProject().commit({ 'done.yaml': 'verfy: []\n' });
    const session = new Session(repo);
    expect(session.send('start', 'session-start', { faulty: true }).toPerson).toContain(
      'done.yaml:1: unknown key "verfy"',
    );
    repo.write(BREAK);
    expect(session.stop('Done.', { faulty: true })).toMatchObject({
      blocked: false,
      toPerson: expect.stringMatching(/unverified.*done.yaml:1/),
    });
  });

  test.each([
    ['{', 'damaged'],
    ['{"version":99}', 'a newer donewhen'],
  ])('a session record of %s', (record, cause) => {
    const repo = sumProject();
    const session = begin(repo);
    repo.write({ '.git/donewhen/sessions/first.json': record });
    expect(session.stop('Done.', { faulty: true })).toMatchObject({
      blocked: false,
      toPerson: expect.stringContaining(cause),
    });
  });

  test('a wrong hook command exits 1, which no client takes for a block', () => {
    expect(sumProject().run('hook claude halt', { input: '{}' })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('usage'),
    });
  });
});

test.each([
  ['broken', 'verify: ['],
  ['deleted', null],
  ['emptied', 'verify: []'],
])('a contract that the agent has %s is a finding', (how, text) => {
  const repo = sumProject();
  const session = begin(repo);
  repo.write({ ...BREAK, 'done.yaml': text });
  expect(session.stop()).toMatchObject({ blocked: true, toAgent: expect.stringContaining('contract-weakened') });
  expect(repo.runs()).toBe(how === 'emptied' ? 0 : 2);
});

test('the root comes from the payload: a subfolder, a nested repository, a worktree', () => {
  const repo = sumProject();
  repo.sh('git init -q nested; git worktree add -q .claude/worktrees/w');
  const session = begin(repo);
  repo.write(BREAK);
  expect(session.stop('Done.', { cwd: repo.path('.claude/worktrees/w') }).stdout).toBe('');
  expect(session.stop('Done.', { cwd: repo.path('src') }).blocked).toBe(true);
  expect(session.stop('Done.', { cwd: repo.path('nested') }).blocked).toBe(true);
  repo.write({ '.claude/worktrees/w/test/sum.test.mjs': SKIPPED_TEST });
  expect(session.stop('Done.', { cwd: repo.path('.claude/worktrees/w') }).toAgent).toContain('test-skipped');
});

test('a program that the change itself began to call is for the agent to mend', () => {
  const repo = sumProject({}, { run: 'sh build.sh' }).commit({ 'build.sh': 'echo built' });
  const session = begin(repo);
  repo.write({ 'build.sh': 'ehco built' });
  expect(session.stop().toAgent).toContain('ehco was not found');
});

test('a stop with no final message is judged like any other', () => {
  const repo = sumProject();
  const session = begin(repo);
  repo.write(BREAK);
  expect(session.send('stop', 'stop-structured-output').blocked).toBe(true);
});

test('hooks that fire together for one stop give one run and one answer', async () => {
  const repo = sumProject({}, { run: 'echo >> ../runs; sleep 3; false' });
  const session = begin(repo);
  repo.write(BREAK);
  const calls = [1, 2, 3].map(
    () => repo.start(['hook', 'claude', 'stop'], { input: session.payload('stop') }).finished,
  );
  expect((await Promise.all(calls)).filter(({ stdout }) => stdout)).toHaveLength(1);
  expect(repo.runs()).toBe(1);
});
