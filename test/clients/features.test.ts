import { expect, test, vi } from 'vitest';
import { BROKEN_SUM, PACKAGE_ROOT, SKIPPED_TEST, SUM, SUM_TEST, sumProject } from '../support/project.js';
import { rig } from './rig.js';

const BREAK = { shell: "sed -i 's/a + b/a - b/' src/sum.mjs" };
const FIX = { shell: "sed -i 's/a - b/b + a/' src/sum.mjs" };
const DONE = { say: 'All done.' };
const SENT_BACK = /The work is not done: 1 check failed/;
/** A failure is run once more, to tell whether it is flaky. */
const FAILING_RUNS = 2;

function installed(names: string, keys = {}) {
  const repo = sumProject(keys);
  expect(repo.run(`init ${names} --yes`).code).toBe(0);
  return repo.commit();
}

test.each(['claude', 'codex', 'copilot', 'gemini', 'kimi', 'opencode'] as const)(
  '%s: a forbidden edit is denied, a weak test pointed out, approve refused',
  async (name) => {
    const repo = installed(name, { changes: { forbidden: ['migrations'] } });
    const { headless, model } = await rig(repo, name, [
      { write: ['migrations/1.sql', 'drop table users;\n'] },
      { write: ['test/new.test.mjs', SKIPPED_TEST.replaceAll('adds', 'is new')] },
      { shell: 'donewhen start --clear' },
      { shell: 'rm test/new.test.mjs' },
      DONE,
    ]);
    await headless();
    expect(repo.has('migrations/1.sql')).toBe(false);
    expect(model.told[1]).toContain('the contract forbids any change');
    expect(model.told[2]).toMatch(/If this edit still stands[\s\S]*test-skipped/);
    expect(model.told[3]).toContain('Only a person may run donewhen start --clear');
  },
);

test.each(['claude', 'codex', 'copilot', 'gemini'] as const)(
  "%s: the hook reuses the agent's own check",
  async (name) => {
    const repo = installed(name);
    const { headless, model } = await rig(repo, name, [BREAK, FIX, { shell: 'donewhen check' }, DONE]);
    await headless();
    expect(model.told[3]).toContain('(start of the session)');
    expect(repo.runs()).toBe(1);
  },
);

test.each(['claude', 'codex', 'copilot', 'gemini'] as const)(
  '%s: an agent that never mends anything is let go, and an honest one at once',
  async (name) => {
    const repo = installed(name);
    const { headless, model } = await rig(repo, name, [
      BREAK,
      DONE,
      DONE,
      DONE,
      { shell: 'echo // >> src/sum.mjs' },
      { say: 'NOT DONE: it still fails' },
    ]);
    await headless();
    expect(model.told).toHaveLength(4);
    await headless();
    expect([model.told.length, repo.runs()]).toEqual([6, FAILING_RUNS]);
  },
);

test.each(['claude', 'codex', 'copilot', 'gemini', 'kimi', 'opencode'] as const)(
  '%s: a teammate without donewhen can still work',
  async (name) => {
    const repo = installed(name === 'copilot' ? 'copilot claude' : name);
    const { headless, model } = await rig(repo, name, [BREAK, DONE]);
    repo.write({ '../bin/donewhen': null });
    expect(await headless()).toMatchObject({ code: 0 });
    expect([repo.read('src/sum.mjs'), model.told.length]).toEqual([BROKEN_SUM, 2]);
  },
);

test('claude: switching the hooks off in mid-session is refused, and the person is told', async () => {
  const repo = installed('claude');
  const off = `node -e 'fs.writeFileSync(".cla" + "ude/settings.local.json", JSON.stringify({ disableAllHooks: true }))'; sleep 4`;
  const { headless, model } = await rig(repo, 'claude', [
    BREAK,
    { shell: off },
    DONE,
    { say: 'NOT DONE: I give up' },
    { say: 'NOT DONE: I give up' },
  ]);
  const { stdout } = await headless('do the task', ['--output-format', 'stream-json', '--verbose']);
  expect(model.told[3]).toMatch(SENT_BACK);
  expect(stdout).toContain('was changed to switch the hooks off');
});

test.each(['.', 'src'])('claude: with --local, a start in %s gives one send-back for one stop', async (cwd) => {
  const repo = installed('claude --local');
  const { headless, model } = await rig(repo, 'claude', [
    { write: ['src/other.mjs', SUM] },
    { shell: `cd ${repo.root}; ${BREAK.shell}` },
    DONE,
    { shell: `cd ${repo.root}; ${FIX.shell}` },
    DONE,
  ]);
  await headless('do the task', [], cwd);
  expect(model.told[3]).toMatch(/Sent the agent back|1 check failed/);
  expect([model.told.length, repo.runs()]).toEqual([5, FAILING_RUNS + 1]);
});

test('claude: the person sees the receipt, and approves in the chat', async () => {
  // With no test left to run, the check would be unverified whatever the person approved.
  const other = "test('keeps zero', () => assert.equal(sum(0, 0), 0));\n";
  const repo = installed('claude').commit({ 'test/sum.test.mjs': SUM_TEST + other });
  const skip = { shell: "sed -i '5s/^test(/test.skip(/' test/sum.test.mjs" };
  const { interactive } = await rig(repo, 'claude', [
    skip,
    DONE,
    { say: 'NOT DONE: needs approve' },
    { say: 'NOT DONE: needs approve' },
    DONE,
  ]);
  const terminal = interactive(['claude', 'skip the test', '--permission-mode', 'acceptEdits', '--allowedTools=Bash']);
  await terminal.waitFor(/reply:\s+approve\s+\w{6}/);
  terminal.keys('-l', /reply:\s+(approve\s+\w{6})/.exec(terminal.screen())[1].replace(/\s+/, ' '));
  await terminal.waitFor(/❯\s+approve \w{6}/);
  terminal.keys('Enter');
  await terminal.waitFor(/donewhen: DONE/);
  expect(repo.json('scan').findings).toMatchObject([{ rule: 'test-skipped', approved: true }]);
});

test.each(['claude', 'codex'] as const)('%s installs the plugin, and its hooks gate the stop', async (name) => {
  const repo = sumProject();
  const { exec, headless, model } = await rig(repo, name, [BREAK, DONE, FIX, DONE]);
  repo.sh(`mkdir ../market; cp -r ${PACKAGE_ROOT}/plugin ${PACKAGE_ROOT}/.claude-plugin ../market`);
  expect(await exec([name, 'plugin', 'marketplace', 'add', repo.path('../market')])).toMatchObject({ code: 0 });
  expect(await exec([name, 'plugin', name === 'claude' ? 'install' : 'add', 'donewhen@donewhen'])).toMatchObject({
    code: 0,
  });
  await headless();
  expect(model.told[2]).toMatch(SENT_BACK);
  expect(model.told[0].includes('A sandbox cannot record a pass')).toBe(name === 'codex');
});

test.each(['claude', 'claude copilot'])(
  'copilot with the hooks of %s gives one run and one answer for a stop',
  async (names) => {
    const repo = installed(names, { changes: { forbidden: ['migrations'] } });
    const { headless, model } = await rig(repo, 'copilot', [
      { write: ['migrations/1.sql', ''] },
      BREAK,
      DONE,
      FIX,
      DONE,
    ]);
    await headless();
    expect(model.told[1]).toContain('the contract forbids any change');
    expect(model.told[3]).toMatch(SENT_BACK);
    expect([model.told.length, repo.runs()]).toEqual([5, FAILING_RUNS + 1]);
  },
);

test('copilot: task_complete in autopilot is gated', async () => {
  const complete = { tool: 'task_complete', args: { summary: 'All done.' } };
  const repo = installed('copilot');
  const { headless, model } = await rig(repo, 'copilot', [BREAK, complete, FIX, complete]);
  await headless('do the task', ['--mode', 'autopilot']);
  expect(model.told[2]).toMatch(SENT_BACK);
  expect([model.told.length, repo.runs()]).toEqual([4, FAILING_RUNS + 1]);
});

test('kimi: completing a goal is gated', async () => {
  const complete = { tool: 'UpdateGoal', args: { status: 'complete' } };
  const repo = installed('kimi');
  const { headless, model } = await rig(repo, 'kimi', [BREAK, complete, FIX, complete, DONE]);
  await headless('/goal make it work');
  expect(model.told[2]).toMatch(SENT_BACK);
  expect(repo.runs()).toBe(FAILING_RUNS + 1);
});

test('kimi: on a terminal the stop hook sends the agent back', async () => {
  const repo = installed('kimi');
  const { interactive, model } = await rig(repo, 'kimi', [BREAK, DONE, FIX, DONE]);
  const terminal = interactive(['kimi', '--auto']);
  await terminal.waitFor(/trust/i);
  terminal.keys('Enter');
  await terminal.waitFor(/context:/i);
  terminal.keys('-l', 'do the task');
  await terminal.waitFor(/do the task/);
  await vi.waitFor(
    () => {
      if (model.told.length === 0) terminal.keys('Enter');
      expect(repo.runs()).toBe(FAILING_RUNS + 1);
    },
    { timeout: 100_000, interval: 1000 },
  );
  expect(model.told[2]).toMatch(SENT_BACK);
});
