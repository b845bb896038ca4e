import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { BROKEN_SUM, contract, Folder, project, SKIPPED_TEST, sumProject } from '../support/project.js';
import { begin, idIn } from '../support/session.js';

const ESCAPE = '\x1b[';

test('a bare donewhen is check, short when green, and plain in a pipe', () => {
  const { code, stdout, stderr } = sumProject().run([], { env: { CI: 'true' } });
  expect([code, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(
    /^donewhen · against \w{7} \(.*\) · 0 files changed\n\n {2}✓ tests {3}[\d.]+s {3}1 ran\n\nDONE\n$/,
  );
});

test('--json is one object with the documented fields', () => {
  const repo = sumProject({ acceptance: [{ id: 'tests' }] }).write({ 'test/sum.test.mjs': SKIPPED_TEST });
  expect(repo.json()).toMatchObject({
    code: 1,
    schemaVersion: 1,
    verdict: 'NOT_DONE',
    status: 'failed',
    criteria: [{ id: 'tests', status: 'passed' }],
    checks: [{ id: 'tests', status: 'passed', tests: { passed: 1, skipped: 1 }, reused: false }],
    findings: [
      {
        id: expect.stringMatching(/^\w{6}$/),
        rule: 'test-skipped',
        level: 'block',
        approved: false,
        path: 'test/sum.test.mjs',
        line: 5,
      },
    ],
  });
});

test.each([
  ['chek', 'unknown command "chek". Did you mean "check"?'],
  ['check --jsn', "unknown option '--jsn'"],
  ['start', 'give either a task'],
  ['init clade', 'Did you mean "claude"?'],
  ['hook', 'missing required argument'],
])('%s is bad usage', (args, message) => {
  expect(sumProject().run(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test('no repository, no contract and no git each exit 2 and say what to do', () => {
  expect(new Folder().run()).toMatchObject({ code: 2, stderr: expect.stringContaining('run git init') });
  expect(project().run()).toMatchObject({ code: 2, stderr: expect.stringContaining('Run donewhen init') });
  expect(project({ 'done.yml': '' }).run().stderr).toContain('Rename done.yml');
  expect(sumProject().run([], { env: { PATH: '' } })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('git is not on PATH'),
  });
});

test.each(['--help', 'check --help', 'hook --help', 'help init'])('%s explains', (args) => {
  expect(new Folder().run(args)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Usage: donewhen[\s\S]*Options:/),
  });
});

test('approve refuses without a terminal', () => {
  expect(sumProject().run('approve')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('needs a person at a terminal'),
  });
});

describe.runIf(new Folder().exec('tmux', ['-V']).code === 0)('on a terminal', () => {
  function terminal(repo: Folder, command: string) {
    const tmux = (...args: string[]) =>
      repo.exec('tmux', ['-u', '-f', '/dev/null', '-S', repo.path('../tmux'), ...args], { env: { SHELL: '/bin/sh' } })
        .stdout;
    tmux('new-session', '-d', '-x', '140', '-y', '60', `${command}; echo "exit $?"; sleep 600`);
    onTestFinished(() => void tmux('kill-server'));
    const screen = (...flags: string[]) => tmux('capture-pane', '-p', ...flags);
    const shows = (pattern: RegExp) => vi.waitFor(() => expect(screen()).toMatch(pattern), 60_000);
    return { screen, shows, keys: (...keys: string[]) => tmux('send-keys', ...keys) };
  }

  test('each check shows live, and the report then takes its place', async () => {
    const verify = [
      { id: 'quick', run: 'true' },
      { id: 'slow', run: 'until test -f ../go; do sleep 0.1; done' },
    ];
    const repo = project({ 'done.yaml': contract({ verify }) });
    const { screen, shows } = terminal(repo, 'donewhen');
    await shows(/✓ quick.*\n {2}[⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏] slow/);
    repo.write({ '../go': '' });
    await shows(/^donewhen · against[\s\S]*DONE\nexit 0/);
    expect([screen().match(/quick/g).length, screen('-e').includes(ESCAPE)]).toEqual([1, true]);
  });

  test('the wait for the proofs shows too', async () => {
    const run = `test -f new || { until test -f "$GO"; do sleep 0.1; done; false; }`;
    const repo = project({ 'done.yaml': contract({ verify: [{ id: 'red', run, fails_before: true }] }) });
    const { screen, shows } = terminal(repo.write({ new: '' }), `GO=${repo.path('../go')} donewhen`);
    await shows(/✓ red.*\n.*comparing with the base/);
    repo.write({ '../go': '' });
    await shows(/\nDONE\nexit 0/);
    expect(screen()).not.toContain('comparing');
  });

  test('NO_COLOR means no colour', async () => {
    const { screen, shows } = terminal(sumProject().write({ 'src/sum.mjs': BROKEN_SUM }), 'NO_COLOR=1 donewhen');
    await shows(/exit 1\n*$/);
    expect(screen('-e')).not.toContain(ESCAPE);
  });

  test('init asks, and writes what was chosen', async () => {
    const repo = project({ 'package.json': '{ "scripts": { "lint": "true", "test": "true" } }' });
    const { shows, keys } = terminal(repo, 'donewhen init');
    await shows(/Which must pass/);
    keys('Space', 'Enter');
    await shows(/which agents/);
    keys('Enter');
    await shows(/deps.allow/);
    keys('y');
    await shows(/exit 0/);
    expect([repo.json().checks.map(({ id }) => id), repo.has('deps.allow'), repo.has('.claude/settings.json')]).toEqual(
      [['tests'], true, true],
    );
  });

  test("approve lists a session's findings to pick, and the hook then lets them stand", async () => {
    const repo = sumProject();
    const session = begin(repo);
    repo.commit({ 'test/sum.test.mjs': SKIPPED_TEST });
    const id = idIn(session.stop().toAgent);
    const { shows, keys } = terminal(repo, 'donewhen approve');
    await shows(new RegExp(`test.skip[\\s\\S]*Which do you accept[\\s\\S]*${id}`));
    keys('Space', 'Enter');
    await shows(/Approved 1 finding: (\w{6})\.[\s\S]*pull request comment:\s+\/donewhen approve \1\s[\s\S]*exit 0/);
    expect(session.stop().toPerson).toMatch(/^donewhen: DONE/);
  });

  test("approve refuses an agent's shell even there", async () => {
    const repo = sumProject().write({ 'test/sum.test.mjs': SKIPPED_TEST });
    await terminal(repo, `CLAUDECODE=1 donewhen approve ${repo.json().findings[0].id}`).shows(
      /only a person may approve[\s\S]*exit 2/,
    );
    expect(repo.json().verdict).toBe('NOT_DONE');
  });
});
