import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { contract, Folder, project, SKIPPED_TEST, SUM_TEST } from '../support/project.js';
import { dropIn, dropInConfig, everythingIn, readJson } from './support.js';

const REPORT = '.agent-done-check/report.json';
const flood = (bytes: number) => `head -c ${bytes} /dev/zero | tr '\\0' x`;

test('command checks have the statuses that its users know', () => {
  const cases: [object, string][] = [
    [{ command: 'true', comment: 'an extra key' }, 'passed'],
    [{ command: 'exit 2' }, 'failed'],
    [{ command: 'no-such-program' }, 'failed'],
    [{ command: ['no-such-program'] }, 'unverified'],
    [{ command: ['printf', '%s', '$HOME; x'], stdoutEquals: '$HOME; x' }, 'passed'],
    [{ command: 'exit 3', expectedExitCode: 3 }, 'passed'],
    [{ command: 'true', expectedExitCodes: [1, 2] }, 'failed'],
    [{ command: 'sleep 600', timeoutMs: 1000, expectedExitCodes: [0, 143] }, 'unverified'],
    [{ command: 'echo hello', stdoutEquals: 'hello' }, 'failed'],
    [{ command: 'printf "a\\r\\n"', stdoutEquals: 'a\r\n', stderrEquals: '' }, 'passed'],
    [{ command: 'echo warning >&2', stderrContains: 'warn' }, 'passed'],
    [{ command: 'echo warning >&2', stdoutContains: 'warn' }, 'failed'],
    [{ command: `echo early; ${flood(24_000)}`, stdoutContains: 'early' }, 'unverified'],
    [{ command: `echo early; ${flood(24_000)}`, stdoutContains: 'early', maxOutputBytes: 30_000 }, 'passed'],
    [{ command: `${flood(2000)}; echo late`, stdoutContains: 'late', maxOutputBytes: 1024 }, 'passed'],
    [{ command: flood(2000), stdoutEquals: 'y', maxOutputBytes: 1024 }, 'unverified'],
    [{ command: 'cat', stdin: 'fed\n', stdoutEquals: 'fed\n' }, 'passed'],
    [{ command: 'cat', stdoutEquals: '' }, 'passed'],
    [{ command: 'test -f inner', workingDirectory: 'sub' }, 'passed'],
    [{ command: 'true', workingDirectory: 'absent' }, 'unverified'],
    [{ command: 'true', workingDirectory: 'sub/inner' }, 'unverified'],
    [{ command: 'true', workingDirectory: 'out' }, 'unverified'],
    [{ command: 'echo x > sub/inner' }, 'unverified'],
    [{ command: 'touch untracked' }, 'unverified'],
    [{ command: 'touch ignored' }, 'passed'],
    [{ command: 'test ! -e ignored' }, 'passed'],
    [{ command: 'git commit -q --allow-empty -m x' }, 'unverified'],
    [{ command: 'test "$A $B $NAMED|$OTHER$CI" = "top own yes|"', env: { B: 'own' } }, 'passed'],
    [{ command: 'test $AGENT_DONE_CHECK_TARGET_COMMIT = $(git rev-parse HEAD)' }, 'passed'],
  ];
  const keys = { env: { A: 'top', B: 'top', AGENT_DONE_CHECK_TARGET_COMMIT: 'x' }, inheritEnv: ['NAMED'], extra: 1 };
  const repo = dropIn(
    cases.map(([check]) => check),
    { 'sub/inner': '', '.gitignore': 'ignored\n' },
    keys,
  );
  repo.sh('ln -s .. out');
  expect(repo.commit().run([], { env: { NAMED: 'yes', OTHER: 'no' } }).code).toBe(1);
  const { checks } = readJson(repo, REPORT);
  expect(cases.map(([check], index) => [check, checks[index].status])).toEqual(cases);
  expect(checks[6]).toMatchObject({ expectedExitCode: 1, expectedExitCodes: [1, 2], exitCode: 0 });
  expect(checks[7]).toMatchObject({ signal: 'TIMEOUT', exitCode: null });
  expect(checks[8].outputAssertions).toMatchObject({ stdoutEqualsMatched: false, stderrEqualsMatched: null });
  expect(checks[12]).toMatchObject({ stdout: 'x'.repeat(24_000), outputTruncated: { stdout: true, stderr: false } });
  expect(checks[14].maxOutputBytes).toBe(1024);
  expect(checks[18].workingDirectory).toBe('sub');
});

test('the report has the fields of version 4, and the manifest those of version 1', () => {
  const repo = dropIn([{ command: 'echo out' }]);
  expect(repo.json('verify')).toMatchObject({ code: 0, schemaVersion: 1, verdict: 'DONE' });
  const commit = repo.sh('git rev-parse HEAD');
  const sha256 = createHash('sha256').update(repo.read('agent-done-check.json')).digest('hex');
  const report = readJson(repo, REPORT);
  const time = expect.stringMatching(/^\d{4}-.*Z$/);
  expect(report).toMatchObject({
    schemaVersion: 4,
    tool: { name: 'agent-done-check' },
    generator: { name: 'donewhen' },
    status: 'passed',
    repository: 'project',
    commit,
    startedAt: time,
    completedAt: time,
    checkSelection: null,
    reproducibility: { configPath: 'agent-done-check.json', configSha256: sha256, node: process.version, locale: null },
    criteria: [{ id: 'all', description: 'It works.', status: 'passed', checks: ['c0'] }],
    checks: [{ id: 'c0', type: 'command', criteria: ['all'], startedAt: time, stdout: 'out\n', stderr: '' }],
  });
  const manifest = readJson(repo, '.agent-done-check/manifest.json');
  expect(manifest).toMatchObject({ schemaVersion: 1, runId: report.runId, commit, config: { sha256 } });
  expect(manifest.artifacts.map(({ role, path }) => `${role} ${path}`)).toEqual([
    'json-report report.json',
    'markdown-report report.md',
    'html-report report.html',
    `stdout evidence/${report.runId}/c0.stdout.txt`,
  ]);
  expect(JSON.parse(repo.run('--verify-bundle').stdout)).toMatchObject({ valid: true, commit, artifactsChecked: 4 });
  expect(repo.sh('git status -s')).toBe('');
});

test('a criterion without a check is unverified', () => {
  const criteria = ['all', 'lonely'].map((id) => ({ id, description: id }));
  const report = dropIn([{ command: 'true' }], {}, { criteria }).json('verify');
  expect(report).toMatchObject({
    code: 1,
    status: 'unverified',
    criteria: [{ status: 'passed' }, { status: 'unverified' }],
  });
});

test('--check runs in the order written, and every format names what was left out', () => {
  const repo = dropIn([{ command: 'true' }, { command: 'false' }, { command: 'true' }]);
  expect(repo.run('--check c2 --check c0 --sarif-output a.sarif --junit-output a.xml').code).toBe(1);
  expect(readJson(repo, REPORT)).toMatchObject({
    checkSelection: ['c0', 'c2'],
    checks: [{ id: 'c0' }, { id: 'c2' }],
    criteria: [{ status: 'unverified', unrunChecks: ['c1'] }],
  });
  expect(repo.read('.agent-done-check/report.md')).toContain('unverified | c1');
  expect(readJson(repo, 'a.sarif').runs[0].results).toMatchObject([{ ruleId: 'c1', level: 'warning' }]);
  expect(repo.read('a.xml')).toMatch(/name="c1"[^>]*><skipped>/);
  expect(repo.run('--verify-bundle').code).toBe(0);
  for (const flags of [
    '--check c9',
    '--check c0 --validate',
    '--check c0 --verify-bundle',
    '--validate --verify-bundle',
  ])
    expect(repo.run(flags).code).toBe(2);
});

test('the config is read from disk, whatever the commit and under any name', () => {
  const repo = project({ old: '' }).commit({ old: null });
  repo.write({ 'checks.json': `\ufeff${dropInConfig([{ command: 'test -f old' }]).replaceAll('\n', '\r\n')}` });
  expect(repo.run('--config checks.json --output out/r.json --markdown-output out/r.md').code).toBe(1);
  expect(repo.run('--config checks.json --commit HEAD~1').code).toBe(0);
  expect(repo.run('--verify-bundle --manifest out/manifest.json').code).toBe(0);
  expect(repo.read('out/r.md')).toContain('NOT DONE');
  expect(repo.run('--config checks.json --output checks.json').code).toBe(2);
});

test('secrets, expected output and input stay out of the bundle', () => {
  const token = `ghp_${'a1'.repeat(18)}`;
  const checks = [
    { command: 'echo $HOST $TOP $OWN $SHORT; cat shapes >&2; false', env: { OWN: 'own-value' }, stdin: 'typed-in' },
    { command: 'cat wanted', stdoutContains: 'wanted-text', stderrEquals: 'other-text' },
    { command: `printf %s $HOST; ${flood(1020)}`, maxOutputBytes: 1024 },
  ];
  const keys = {
    env: { TOP: 'top-value', SHORT: 'abc' },
    inheritEnv: ['HOST'],
    redactEnv: ['HOST', 'TOP', 'OWN', 'SHORT'],
  };
  const repo = dropIn(checks, { shapes: `${token} Bearer abc.def.123456\n`, wanted: 'wanted-text' }, keys);
  const { stdout } = repo.run([], { env: { HOST: 'host-zzzz' } });
  expect(readJson(repo, REPORT).checks[0].stdout).toBe('[REDACTED] [REDACTED] [REDACTED] abc\n');
  expect(stdout + everythingIn(repo, '.agent-done-check')).not.toMatch(
    /zzzz|-value|ghp_|123456|wanted-text|other-text|typed-in/,
  );
});

describe('guards', () => {
  test('are off, and a shallow clone will do', () => {
    const repo = dropIn([{ command: 'true' }, { command: 'false' }], { 'test/sum.test.mjs': SUM_TEST });
    repo.commit({ 'test/sum.test.mjs': SKIPPED_TEST, 'agent-done-check.json': dropInConfig([{ command: 'true' }]) });
    expect(repo.json('verify')).toMatchObject({ code: 0, findings: [] });
    repo.sh('git clone -q --depth 1 "file://$PWD" ../shallow');
    expect(repo.run([], { cwd: '../shallow' }).code).toBe(0);
    expect(repo.findings('scan --commit HEAD')).toEqual(['test-skipped test/sum.test.mjs']);
  });

  test('cannot be switched off by changing format', () => {
    const easy = dropInConfig([{ command: 'true' }]);
    const repo = project({ 'done.yaml': contract({}), 'done.json': contract({}) });
    repo.commit({ 'done.yaml': null, 'agent-done-check.json': easy, 'done.json': easy });
    expect(repo.findings('verify')).toContain('contract-weakened done.yaml');
    expect(repo.findings('verify --config done.json')).toContain('contract-weakened done.json');
    expect(repo.run().code).toBe(1);
  });

  test('done.yaml comes first where there are both', () => {
    const report = dropIn([{ command: 'false' }], { 'done.yaml': contract({}) }).run('--json');
    expect(JSON.parse(report.stdout)).toMatchObject({ verdict: 'DONE', checks: [{ id: 'ok' }] });
  });
});

test('--validate answers in JSON, outside git, and runs nothing', () => {
  const folder = new Folder();
  const validate = (text: string | null) => {
    if (text !== null) folder.write({ 'agent-done-check.json': text });
    const { code, stdout } = folder.run('--validate');
    return { code, ...JSON.parse(stdout) };
  };
  expect(validate(null)).toMatchObject({ code: 2, valid: false, errors: [expect.any(String)] });
  expect(validate(dropInConfig([{ command: 'touch ran' }]))).toMatchObject({
    code: 0,
    valid: true,
    configPath: 'agent-done-check.json',
    criterionCount: 1,
    checkCount: 1,
  });
  expect(folder.has('ran')).toBe(false);
  expect(validate('{\n"version": 1,\n}')).toMatchObject({
    code: 2,
    errors: [expect.stringMatching(/json:3: not valid JSON/)],
  });
  expect(validate(`${' '.repeat(2 ** 20)}{}`).errors[0]).toContain('at most');
  expect(folder.write({ 'agent-done-check.json': dropInConfig([{ command: 'true' }]) }).run().code).toBe(2);
});
