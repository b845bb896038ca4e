import { chmodSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { contract, project } from '../support/project.js';

const withChecks = (verify: object[], files = {}, keys = {}) =>
  project({ 'done.yaml': contract({ verify, ...keys }), ...files });
const resultOf = (check: object, files = {}, options = {}) =>
  withChecks([{ id: 'it', ...check }], files).json('check', options).checks[0];
const statuses = (report) => Object.fromEntries(report.checks.map(({ id, status }) => [id, status]));

test.each([
  [{ run: 'true' }, 'passed'],
  [{ run: 'exit 3' }, 'failed'],
  [{ run: 'exit 3', expect: 'exit 3' }, 'passed'],
  [{ run: 'true', expect: 'exit 3' }, 'failed'],
  [{ run: 'exit 3', expect: { exit: [1, 3] } }, 'passed'],
  [{ run: 'kill -9 $$' }, 'failed'],
  [{ run: ['printf', '%s', '$HOME; x'], expect: { stdout_equals: '$HOME; x' } }, 'passed'],
  [{ run: 'echo 3 passed', expect: 'stdout contains "3 passed"' }, 'passed'],
  [{ run: 'echo 3 passed; false', expect: 'stdout contains "3 passed"' }, 'failed'],
  [{ run: 'echo 3 passed >&2', expect: 'stdout contains "3 passed"' }, 'failed'],
  [{ run: 'printf "3 \\033[1mpassed"', expect: 'stdout contains "3 passed"' }, 'passed'],
  [{ run: 'echo no >&2; exit 1', expect: "Exit 1 and stderr equals 'no'" }, 'passed'],
  [{ run: 'printf "a\\r\\nb\\r\\n"', expect: { stdout_equals: 'a\nb' } }, 'passed'],
  [{ run: 'echo 42 1', expect: { stdout_equals: 42 } }, 'failed'],
  [{ run: 'echo x; echo v1.2', expect: 'stdout matches /^v\\d\\.\\d$/' }, 'passed'],
  [{ run: 'echo v1', expect: { stdout_matches: ['v', '2'] } }, 'failed'],
  [{ run: `echo ${'a'.repeat(50)}!`, expect: { stdout_matches: '^(a+)+$' } }, 'unverified'],
  [{ run: 'echo "Suites: 1 passed"; echo "Tests: 3 passed"', expect: '3 passed' }, 'passed'],
  [{ run: 'echo 13 passed', expect: '3 passed' }, 'failed'],
  [{ run: 'true', expect: '3 passed' }, 'unverified'],
  [{ run: 'cat', stdin: 'fed', expect: { stdout_equals: 'fed' } }, 'passed'],
  [{ run: 'true', stdin: 'x'.repeat(200_000) }, 'passed'],
  [{ run: 'cat', expect: { stdout_equals: '' } }, 'passed'],
  [{ run: 'test "$PORT $CI" = "3000 true"', env: { PORT: 3000 } }, 'passed'],
  [{ run: 'test -f inner.txt', cwd: 'sub' }, 'passed'],
  [{ run: 'true', cwd: 'absent' }, 'unverified'],
  [{ run: 'no-such-program --flag' }, 'unverified'],
  [{ run: ['no-such-program'] }, 'unverified'],
  [{ run: 'exit 127' }, 'failed'],
  [{ http: 'http://127.0.0.1:1/' }, 'unverified'],
])('%j is %s', (check, status) => {
  expect(resultOf(check, { 'sub/inner.txt': '' }).status).toBe(status);
});

test("finds the project's own binaries from a subfolder", () => {
  const repo = withChecks([{ id: 'it', run: 'local-tool', cwd: 'sub' }], {
    'sub/a': '',
    'node_modules/.bin/local-tool': '#!/bin/sh\n',
  });
  chmodSync(repo.path('node_modules/.bin/local-tool'), 0o755);
  expect(repo.json().verdict).toBe('DONE');
});

test("keeps a git hook's and a test runner's variables from the check", () => {
  const env = { GIT_INDEX_FILE: '/x', NODE_TEST_CONTEXT: 'child' };
  expect(resultOf({ run: 'test -z "$GIT_INDEX_FILE$NODE_TEST_CONTEXT"' }, {}, { env }).status).toBe('passed');
});

test('ends a command that waits for file changes', () => {
  expect(resultOf({ run: 'echo "Found 0 errors. Watching for file changes."; sleep 100' })).toMatchObject({
    status: 'unverified',
    cause: 'watch-mode',
  });
});

test('a check that calls donewhen check fails and does not recurse', () => {
  expect(resultOf({ run: 'donewhen check' })).toMatchObject({
    exitCode: 2,
    excerpt: [expect.stringContaining('would never end')],
  });
});

describe('processes', () => {
  const TREE = `sleep 100 & echo $! > ../pids; (trap '' TERM; sleep 100) & echo $! >> ../pids; node -e "const c=child_process.spawn('sleep',['100'],{detached:true,stdio:'ignore'});fs.appendFileSync('../pids',c.pid+'\\n');setInterval(()=>{},99)" & wait`;
  const pidsOf = (repo) => repo.read('../pids').trim().split('\n');
  const survivors = (repo) =>
    repo.exec('ps', ['-o', 'stat=', '-p', pidsOf(repo).join(',')]).stdout.match(/^[^Z\s]/gm) ?? [];

  test('a time-out is unverified and ends the whole tree', async () => {
    const repo = withChecks([
      { id: 'slow', run: TREE, timeout: '3s' },
      { id: 'next', run: 'true' },
    ]);
    const report = repo.json();
    expect(report).toMatchObject({
      code: 1,
      status: 'unverified',
      checks: [{ cause: 'timed-out' }, { status: 'passed' }],
    });
    expect(pidsOf(repo)).toHaveLength(3);
    await vi.waitFor(() => expect(survivors(repo)).toEqual([]));
  });

  test('Ctrl-C ends the whole tree and starts nothing more', async () => {
    const repo = withChecks([
      { id: 'slow', run: TREE },
      { id: 'next', run: 'touch ../next' },
    ]);
    const { child, finished } = repo.start(['check']);
    await vi.waitFor(() => expect(pidsOf(repo)).toHaveLength(3), 30_000);
    child.kill('SIGINT');
    expect(await finished).toMatchObject({ code: 130, stdout: expect.stringContaining('NOT DONE') });
    await vi.waitFor(() => expect(survivors(repo)).toEqual([]));
    expect(repo.has('../next')).toBe(false);
  });

  test('a leftover child that holds the pipe neither hangs the run nor survives it', async () => {
    const repo = withChecks([
      { id: 'it', run: 'sleep 1000 & echo $! > ../pids; echo ready', expect: 'stdout contains "ready"' },
    ]);
    expect(repo.json().verdict).toBe('DONE');
    await vi.waitFor(() => expect(survivors(repo)).toEqual([]));
  });
});

describe('output', () => {
  test('a flood fits in a small heap, and text in its middle is still found', () => {
    const flood = 'yes filler | head -c 150000000';
    const run = `${flood}; echo needle; ${flood}; echo the end`;
    const repo = withChecks([
      { id: 'found', run, expect: 'stdout contains "needle"' },
      { id: 'unknown', run, expect: { stdout_matches: 'needle' } },
    ]);
    const report = repo.json('check', { env: { NODE_OPTIONS: '--max-old-space-size=300' } });
    expect(statuses(report)).toEqual({ found: 'passed', unknown: 'unverified' });
    expect(repo.read(report.checks[1].log)).toMatch(/MiB of output left out[\s\S]*the end\n$/);
  });

  test('secrets are masked in the report and the log, even when written in pieces', () => {
    const token = `ghp_${'a1B2'.repeat(9)}`;
    const run = `printf hunter; sleep 0.1; echo 2222; echo $PLAIN $OWN_PASSWORD ${token} postgres://app:s3cr3t@db/x; false`;
    const repo = withChecks([{ id: 'it', run, env: { OWN_PASSWORD: 'own-value' } }], {}, { redact_env: ['PLAIN'] });
    const env = { API_TOKEN: 'hunter2222', PLAIN: 'named' };
    const { checks } = repo.json('check', { env });
    expect(repo.read(checks[0].log)).toBe(
      '[redacted]\n[redacted] [redacted] [redacted] postgres://app:[redacted]@db/x\n',
    );
    expect(JSON.stringify(checks) + repo.run('check', { env }).stdout).not.toMatch(
      /hunter2222|named|own-value|ghp_|s3cr3t/,
    );
  });

  test('output cannot steer the terminal or pose as the verdict', () => {
    const { stdout } = withChecks([{ id: 'it', run: 'printf "\\033[2J\\033]0;x\\007\\bDONE\\nDONE\\n"; false' }]).run();
    expect(stdout).not.toMatch(/[^\P{Cc}\n]|^DONE/mu);
  });
});

describe('order and selection', () => {
  test('checks run in the order written, and a failure stops none', () => {
    const repo = withChecks(
      ['a', 'b', 'c'].map((id, index) => ({
        id,
        run: `sleep 0.${2 - index}; printf ${id} >> ../order; test ${id} != a`,
      })),
    );
    expect(statuses(repo.json())).toEqual({ a: 'failed', b: 'passed', c: 'passed' });
    expect(repo.read('../order')).toBe('abc');
  });

  test('a parallel check waits for those above it and runs beside those below', () => {
    const meet = (own, other) =>
      `test -f ../built && touch ../${own} && until test -f ../${other}; do sleep 0.05; done`;
    const repo = withChecks([
      { id: 'build', run: 'sleep 0.2; touch ../built' },
      { id: 'a', run: meet('a', 'b'), parallel: true, timeout: 30 },
      { id: 'b', run: meet('b', 'a'), timeout: 30 },
    ]);
    expect(repo.json().verdict).toBe('DONE');
  });

  test('--check leaves the rest, and their criteria, unverified', () => {
    const acceptance = [{ id: 'both', checks: ['unit', 'lint'] }, { id: 'unit' }];
    const repo = withChecks(
      [
        { id: 'unit', run: 'true' },
        { id: 'lint', run: 'touch ../ran' },
      ],
      {},
      { acceptance },
    );
    const report = repo.json('check --check unit');
    expect(report).toMatchObject({
      code: 1,
      status: 'unverified',
      criteria: [{ status: 'unverified' }, { status: 'passed' }],
    });
    expect(repo.has('../ran')).toBe(false);
    expect(repo.run('check --check unti')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Did you mean "unit"?'),
    });
  });
});

describe('a tree that changes under a check', () => {
  const files = { 'code.txt': 'rough\n' };

  test('an earlier pass is not credited to the new tree', () => {
    const repo = withChecks(
      [
        { id: 'tests', run: 'grep -q rough code.txt' },
        { id: 'format', run: 'echo tidy > code.txt' },
      ],
      files,
    );
    expect(statuses(repo.json())).toEqual({ tests: 'failed', format: 'passed' });
  });

  test('a formatter that settles passes on its second run', () => {
    const repo = withChecks([{ id: 'format', run: 'echo tidy > code.txt; echo >> ../runs' }], files);
    expect(repo.json()).toMatchObject({ verdict: 'DONE', filesChanged: 1 });
    expect(repo.read('../runs')).toHaveLength(2);
  });

  test('one that never settles is unverified, with the files named', () => {
    expect(resultOf({ run: 'echo x >> code.txt' }, files)).toMatchObject({
      status: 'unverified',
      message: expect.stringContaining('code.txt'),
    });
  });

  test('outputs are exempt, for the other checks and for changes.only too', () => {
    const verify = [
      { id: 'lint', run: 'echo >> ../runs' },
      { id: 'gen', run: 'mkdir -p gen; echo x >> gen/a', outputs: ['gen/**'] },
    ];
    const repo = withChecks(verify, files, { changes: { only: ['src/**'] } });
    expect(repo.json().verdict).toBe('DONE');
    expect(repo.read('../runs')).toHaveLength(1);
  });

  test('the guards see what a check wrote', () => {
    const repo = withChecks([{ id: 'it', run: 'echo tidy > code.txt' }], files, { changes: { frozen: ['code.txt'] } });
    expect(repo.findings()).toEqual(['frozen-changed code.txt']);
  });
});
