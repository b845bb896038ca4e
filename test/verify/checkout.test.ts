import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { contract, Folder, project, scratchFolder } from '../support/project.js';
import { byId, withChecks } from './support.js';

const FILES = { 'src/a.txt': 'a\n', 'src/deep/b.txt': 'b\n', 'é.txt': 'c\n', '.gitignore': 'ignored*\nnode_modules\n' };
const SETUP =
  'mkdir -p node_modules/dep && echo dep > node_modules/dep/index.js && ln -s dep node_modules/link && mkfifo node_modules/pipe';
/** Everything about the tree that a check could notice, apart from times. */
const LISTING =
  'find . -name .git -prune -o -exec ls -ld {} + | cut -c1-10; find . ! -path "./.git/*" | sort; cat src/a.txt src/deep/b.txt é.txt node_modules/link/index.js; git status -sb; git for-each-ref; git config --local -l';
const SORTED = `(${LISTING}) | sort | cksum`;

test('a check sees the commit, and nothing of the working tree', () => {
  const repo = withChecks([{ id: 'it', run: 'grep -qx a src/a.txt && test ! -e new && test ! -e ignored' }], FILES);
  repo.write({ 'src/a.txt': 'edited', new: '', ignored: '', 'done.yaml': 'broken: [' });
  const report = repo.json('verify');
  expect(report).toMatchObject({ code: 0, verdict: 'DONE', commit: repo.sh('git rev-parse HEAD') });
  expect(report.notes).toContain('Uncommitted work is not part of this verdict.');
});

test('--commit verifies that commit with its own contract, against its parent', () => {
  const repo = withChecks([{ id: 'it', run: 'test -f later' }]).commit({ other: '' });
  const [first, second] = repo.sh('git rev-list --reverse HEAD').split('\n');
  repo.commit({ later: '' });
  expect(repo.json('verify').code).toBe(0);
  expect(repo.json('verify --commit HEAD~1')).toMatchObject({ code: 1, commit: second, base: { commit: first } });
  expect(repo.run('verify --commit nothing')).toMatchObject({ code: 2, stderr: expect.stringContaining('no commit') });
});

test('no check finds anything of an earlier one, and setup runs once', () => {
  const messes = [
    'touch ignored new && mkdir empty ignored-folder && touch "$(printf "ignored\\377")" || true',
    'echo x > src/a.txt && rm é.txt && chmod 600 src/deep/b.txt',
    'cp -p src/a.txt ../was && echo z > src/a.txt && touch -r ../was src/a.txt',
    'echo x >> node_modules/dep/index.js && mkdir node_modules/.cache && rm node_modules/link',
    'rm -rf node_modules src',
    'git init -q src && mkfifo src/pipe && chmod 500 src/deep',
    'mv src ../elsewhere && ln -s ../elsewhere src',
    'rm src/a.txt && mkdir src/a.txt && touch src/a.txt/inner',
    'git checkout -qb side && git tag t && git config user.name Other && echo x > src/a.txt && git commit -qam x',
    'rm -rf .git',
    'echo [ >> .git/config && touch new',
    'rm -rf "$PWD"',
  ];
  const repo = project(FILES);
  const look = (index: number) => ({ id: `look${index}`, run: `${SORTED} >> ${repo.home}/seen` });
  const verify = [look(99), ...messes.flatMap((run, index) => [{ id: `mess${index}`, run }, look(index)])];
  repo.commit({ 'done.yaml': contract({ verify, setup: `${SETUP} && echo >> ${repo.home}/setups` }) });
  repo.json('verify');
  const seen = repo.read(`${repo.home}/seen`).trim().split('\n');
  expect(seen).toEqual(Array(messes.length + 1).fill(seen[0]));
  expect(repo.read(`${repo.home}/setups`)).toBe('\n');
});

test('restoring follows no link out of the checkout', () => {
  const outside = new Folder().write({ 'a.txt': 'mine', 'deep/b.txt': 'mine', extra: 'mine' });
  const checks = [
    { id: 'link', run: `rm -r src && ln -s ${outside.root} src` },
    { id: 'after', run: 'grep -qx a src/a.txt' },
  ];
  expect(byId(withChecks(checks, FILES).json('verify'))).toEqual({ link: 'unverified', after: 'passed' });
  expect(['a.txt', 'deep/b.txt', 'extra'].map((name) => outside.read(name))).toEqual(['mine', 'mine', 'mine']);
});

test('a check that changes the source or moves HEAD does not pass', () => {
  const runs = {
    edits: ['echo x > src/a.txt', 'unverified'],
    deletes: ['rm é.txt', 'unverified'],
    hides: ['git update-index --assume-unchanged src/a.txt && echo x > src/a.txt', 'unverified'],
    stages: ['echo x > src/a.txt && git add -A', 'unverified'],
    commits: ['git commit -q --allow-empty -m x', 'unverified'],
    fails: ['echo x > src/a.txt; false', 'failed'],
    touches: ['touch src/a.txt ignored new', 'passed'],
    branches: ['git checkout -qb side', 'passed'],
    generates: ['echo x > src/deep/b.txt', 'passed'],
  };
  const checks = Object.entries(runs).map(([id, [run]]) => ({
    id,
    run,
    outputs: id === 'generates' ? 'src/deep' : [],
  }));
  const report = withChecks(checks, FILES).json('verify');
  expect(byId(report)).toEqual(Object.fromEntries(Object.entries(runs).map(([id, [, status]]) => [id, status])));
  expect(report.checks[0].message).toContain('changed src/a.txt');
});

test("the user's refs, worktrees, settings, index and files are as they were", () => {
  const run =
    'git describe --tags && git branch made && git tag -d v1 && git config a.b c && echo x > src/a.txt && git stash';
  const repo = withChecks([{ id: 'it', run }], FILES);
  repo.sh('git tag v1 && echo staged > src/a.txt && git add -A');
  const state = () =>
    repo.sh('git for-each-ref; git worktree list; cat .git/config; cksum .git/index; ls .git/objects/*');
  const before = state();
  expect(repo.json('verify').code).toBe(0);
  expect(state()).toBe(before);
  expect(repo.sh('git status -s')).toBe('M  src/a.txt');
});

test('parallel checks have a checkout each, with what setup made', () => {
  const repo = project(FILES);
  const meet = (own: string, other: string) =>
    `touch ignored-${own} ${repo.home}/${own}; until test -e ${repo.home}/${other}; do sleep 0.05; done; test ! -e ignored-${other} && grep -q dep node_modules/link/index.js`;
  const verify = [
    { id: 'one', run: meet('one', 'two'), parallel: true, timeout: 60 },
    { id: 'two', run: meet('two', 'one'), timeout: 60 },
  ];
  repo.commit({ 'done.yaml': contract({ verify, setup: SETUP }) });
  expect(byId(repo.json('verify'))).toEqual({ one: 'passed', two: 'passed' });
});

test.each([
  ['echo no network; exit 3', 'failed'],
  ['echo x > src/a.txt', 'unverified'],
])('after the setup %j, the checks that need it are unverified', (setup, status) => {
  const checks = [
    { id: 'command', run: 'true' },
    { id: 'file', file: 'src/a.txt' },
  ];
  const report = withChecks(checks, FILES, { setup }).json('verify');
  expect(report).toMatchObject({ code: 1, setup: { status } });
  expect(byId(report)).toEqual({ command: 'unverified', file: 'passed' });
});

test("no check finds an earlier one's daemon, or its files beside the tree; what setup left lasts for the run", () => {
  const daemon = (name: string) =>
    `setsid sh -c 'echo $$ > "$HOME/${name}"; exec sleep 30' >/dev/null 2>&1 & until test -s "$HOME/${name}"; do :; done`;
  const lives = (name: string) => `ps -o stat= -p "$(cat "$HOME/${name}")" | grep -qv Z`;
  const repo = withChecks(
    [
      { id: 'first', run: `mkdir ../node_modules; ${daemon('check')}` },
      { id: 'next', run: `! ${lives('check')} && ${lives('setup')} && test ! -e ../node_modules -a -e ../made` },
    ],
    {},
    { setup: `touch ../made; ${daemon('setup')}` },
  );
  expect(byId(repo.json('verify'))).toEqual({ first: 'passed', next: 'passed' });
  expect(repo.exec('sh', ['-c', lives('setup')]).code).toBe(1);
});

test('a commit on a branch that setup made moves HEAD', () => {
  const repo = withChecks([{ id: 'it', run: 'git commit -q --allow-empty -m x' }], {}, { setup: 'git checkout -qb x' });
  expect(repo.json('verify').checks).toMatchObject([{ cause: 'source-changed' }]);
});

describe('the environment', () => {
  test('leads to no folder of the working tree that the commit has, or that holds packages', () => {
    const tools = { own: 'bin', python: 'env/bin', linked: 'node_modules/.bin', toolchain: 'tools' };
    const checks = Object.keys(tools).map((id) => ({ id, run: `${id}-tool` }));
    const repo = withChecks([...checks, { id: 'upwards', run: 'node -e "require(\'dep\')"' }], { 'bin/keep': '' });
    for (const [id, folder] of Object.entries(tools)) repo.write({ [`${folder}/${id}-tool`]: '#!/bin/sh\n' });
    repo.write({ 'env/pyvenv.cfg': '', 'node_modules/dep/index.js': '', 'tmp/keep': '' });
    repo.sh('find . -name "*-tool" -exec chmod +x {} + && ln -s "$PWD" ../link');
    const folders = ['bin', 'env/bin', '../link/node_modules/.bin', 'tools'].map((folder) => repo.path(folder));
    const env = { PATH: [...folders, repo.env.PATH].join(':'), TMPDIR: repo.path('tmp') };
    expect(byId(repo.json('verify', { env }))).toEqual({
      own: 'unverified',
      python: 'unverified',
      linked: 'unverified',
      toolchain: 'passed',
      upwards: 'failed',
    });
  });

  test('is a baseline, the named variables and the commit', () => {
    const run =
      'test "$OTHER|$WANTED|$SHARED|$OWN|$DONEWHEN_COMMIT" = "|yes|top|own|$(git rev-parse HEAD)" && test -d "$HOME"';
    const keys = { inherit_env: ['WANTED'], env: { SHARED: 'top', OWN: 'top' }, setup: 'test $SHARED = top' };
    const repo = withChecks([{ id: 'it', run, env: { OWN: 'own', GIT_DIR: '/nowhere' } }], {}, keys);
    expect(repo.json('verify', { env: { OTHER: 'no', WANTED: 'yes' } }).code).toBe(0);
  });

  test('does not grow by an edit of the contract', () => {
    const verify = [{ id: 'it', run: 'test -z "$WANTED"' }];
    const repo = withChecks(verify).commit({ 'done.yaml': contract({ verify, inherit_env: 'WANTED' }) });
    const report = repo.json('verify', { env: { WANTED: 'yes' } });
    expect(report).toMatchObject({ checks: [{ status: 'passed' }], findings: [{ rule: 'contract-weakened' }] });
  });

  test("leaves the working tree's own programs off PATH, and says what to do", () => {
    const repo = withChecks([{ id: 'it', run: 'local-tool' }], FILES).write({
      'node_modules/.bin/local-tool': '#!/bin/sh\n',
    });
    repo.sh('chmod +x node_modules/.bin/*');
    const report = repo.json('verify', { env: { PATH: `${repo.path('node_modules/.bin')}:${repo.env.PATH}` } });
    expect(report).toMatchObject({ checks: [{ status: 'unverified' }], notes: [expect.stringContaining('"setup"')] });
  });
});

describe('local state', () => {
  test('a local approval does not count, and --approve does', () => {
    const repo = withChecks([{ id: 'it', run: 'true' }], FILES, { changes: { frozen: 'src' } }).commit({
      'src/a.txt': 'x',
    });
    const [{ id }] = repo.json('verify').findings;
    repo.write({ '.git/donewhen/approvals.json': JSON.stringify({ version: 1, data: { [id]: {} } }) });
    expect(repo.json('check --base HEAD~1').code).toBe(0);
    expect(repo.json('verify').code).toBe(1);
    expect(repo.json(`verify --approve ${id}`)).toMatchObject({ code: 0, findings: [{ approved: true }] });
  });

  test('a pin, a git hook, a replaced object and local attributes have no say', () => {
    const repo = withChecks([{ id: 'it', run: 'grep -qx a src/a.txt && test ! -e hooked' }], FILES);
    repo.write({ 'task.yaml': contract({ verify: [{ id: 'task', run: 'false' }] }) }).run('start task.yaml');
    repo.write({
      '.git/hooks/post-checkout': '#!/bin/sh\ntouch hooked\n',
      '.git/info/attributes': '*.txt filter=up\n',
    });
    repo.sh('chmod +x .git/hooks/post-checkout; git config filter.up.smudge "tr a A"');
    repo.sh('git replace HEAD:src/a.txt HEAD:src/deep/b.txt');
    expect(repo.json('verify')).toMatchObject({ code: 0, checks: [{ id: 'it', reused: false }] });
  });
});

describe('cleaning up', () => {
  function sleeper() {
    const repo = withChecks([{ id: 'it', run: 'test -e "$HOME/pid" || { echo $$ > "$HOME/pid"; exec sleep 600; }' }]);
    const env = { TMPDIR: repo.path('../tmp') };
    mkdirSync(env.TMPDIR);
    const running = repo.start(['verify'], { env });
    const started = vi.waitFor(() => /\d+/.exec(repo.read(`${repo.home}/pid`))[0], { timeout: 60_000 });
    return { repo, env, running, started };
  }

  test('a large checkout is removed after the verdict', async () => {
    const repo = withChecks([{ id: 'it', run: 'true' }], {}, { setup: 'seq 5001 | xargs touch' });
    const env = { TMPDIR: scratchFolder() };
    expect(repo.json('verify', { env }).code).toBe(0);
    await vi.waitFor(() => expect(readdirSync(env.TMPDIR)).toEqual([]), { timeout: 60_000 });
  });

  test('Ctrl-C leaves no checkout', async () => {
    const { env, running, started } = sleeper();
    await started;
    running.child.kill('SIGINT');
    expect((await running.finished).code).toBe(130);
    expect(readdirSync(env.TMPDIR)).toEqual([]);
  });

  test('the next run removes what a killed one left, and spares a live one', async () => {
    const { repo, env, running, started } = sleeper();
    const pid = await started;
    expect(repo.json('verify', { env }).code).toBe(0);
    expect(readdirSync(env.TMPDIR)).toHaveLength(1);
    running.child.kill('SIGKILL');
    await running.finished;
    expect(repo.sh('git worktree list').split('\n')).toHaveLength(1);
    expect(repo.json('verify', { env }).code).toBe(0);
    expect(readdirSync(env.TMPDIR)).toEqual([]);
    if (process.platform !== 'linux') return void process.kill(Number(pid));
    await vi.waitFor(() => expect(existsSync(`/proc/${pid}/cwd`)).toBe(false), { timeout: 30_000 });
  });
});

describe('awkward repositories', () => {
  const done = {
    'done.yaml': contract({ verify: [{ id: 'it', run: 'git log -1 && grep -qx a src/a.txt' }] }),
    ...FILES,
  };

  test.each([
    ['a linked worktree', 'git worktree add -q ../copy'],
    ['a shallow clone', 'git clone -q --depth 2 "file://$PWD" ../copy'],
    ['a sparse checkout', 'git clone -q --sparse . ../copy'],
    [
      'a partial clone',
      'git config uploadpack.allowFilter true; git clone -q --sparse --filter=blob:none "file://$PWD" ../copy',
    ],
    [
      'SHA-256',
      'git init -q --object-format=sha256 ../copy; cp -r src done.yaml ../copy; cd ../copy; git add -A; git commit -qm x',
    ],
  ])('%s', (_, make) => {
    const repo = project(done).commit({ one: '' }).commit({ two: '' });
    repo.sh(make);
    expect(repo.json('verify', { cwd: '../copy' })).toMatchObject({ code: 0 });
  });

  test('a contract behind a link, and a file committed with the wrong line ends', () => {
    const repo = project({ 'ci/done.yaml': contract({ verify: [{ id: 'it', run: 'touch new' }] }), 'a.txt': 'a\r\n' });
    repo.write({ '.gitattributes': '*.txt text\n' });
    repo.sh('ln -s ci/done.yaml done.yaml && git add done.yaml .gitattributes && git commit -qm link');
    expect(repo.json('verify')).toMatchObject({ code: 0 });
  });

  test('setup can fetch a submodule', () => {
    const library = project({ 'lib.txt': 'lib\n' });
    const checks = [
      { id: 'one', run: 'grep -q lib sub/lib.txt && touch sub/junk' },
      { id: 'two', run: 'grep -q lib sub/lib.txt && test ! -e sub/junk' },
      { id: 'edits', run: 'echo x > sub/lib.txt' },
    ];
    const repo = withChecks(checks, {}, { setup: 'git submodule update --init' });
    repo.sh(`git submodule add -q ${library.root} sub && git commit -qm sub`);
    expect(byId(repo.json('verify'))).toEqual({ one: 'passed', two: 'passed', edits: 'unverified' });
  });

  test('an uncommitted contract, no commit, and a check that calls verify are named as such', () => {
    expect(project().write(done).run('verify').stderr).toContain('done.yaml is not in this commit');
    const empty = new Folder().write(done);
    empty.sh('git init -q');
    expect(empty.run('verify').stderr).toContain('no commit yet');
    expect(
      withChecks([{ id: 'it', run: 'donewhen verify' }])
        .json('verify')
        .checks[0].excerpt.join(),
    ).toContain('never end');
  });
});
