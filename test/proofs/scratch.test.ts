import { spawn } from 'node:child_process';
import { existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { lacksDependency, toolchainOf } from '../../src/proofs/scratch/index.js';
import { Relocation } from '../../src/proofs/scratch/relocation.js';
import { leaseFolder } from '../../src/repo/checkout-lease.js';
import { revertPaths } from '../../src/repo/transplant.js';
import { project } from '../support/project.js';
import { commandCheck, inScratch, onBase, openGit, said, temporaryOf } from '../support/scratch.js';

const changed = (files = {}) => project({ 'value.txt': 'old', ...files }).write({ 'value.txt': 'new' });
const leftIn = (repo) => readdirSync(temporaryOf(repo)).filter((name) => name.startsWith('donewhen-'));

describe('a scratch checkout', () => {
  test('is not made until it is needed, and a small one is gone afterwards', async () => {
    const repo = changed();
    await inScratch(repo, async (run) => {
      expect(leftIn(repo)).toEqual([]);
      expect(said(await run('cat value.txt; echo " hunter2"'))).toBe('old ***');
    });
    expect(leftIn(repo)).toEqual([]);
  });

  test('goes from tree to tree, and nothing that a run did reaches the next', async () => {
    const repo = changed({ 'gone/a': '', 'kind/a': '', '.gitignore': 'ignored\n.env\n', '.env': 'KEY=1' });
    repo.write({ gone: null, kind: null }).write({ kind: 'file', 'é new/b': '' });
    const show =
      'cat value.txt .env; echo; git status --short; find . -path ./.git -prune -o -type f -print | LC_ALL=C sort | xargs -d "\\n"; ls ..';
    await inScratch(repo, async (run, { git, base, snapshot }) => {
      const first = said(await run(show));
      expect(first).toBe('oldKEY=1\n./.env ./.gitignore ./gone/a ./kind/a ./value.txt\nproject');
      await run(
        'printf bad > value.txt; printf KEY=2 > .env; touch ignored ../above; rm -r gone .git; ln -s kind gone',
      );
      expect(said(await run(show))).toBe(first);
      expect(said(await run(show, { tree: snapshot }))).toBe(
        'newKEY=1\n./.env ./.gitignore ./kind ./value.txt ./é new/b\nproject',
      );
      const tree = revertPaths(git, base, snapshot, (path) => /new\/|gone\//.test(path));
      expect(said(await run(show, { tree }))).toBe(
        'oldKEY=1\n./.env ./.gitignore ./kind/a ./value.txt ./é new/b\nproject',
      );
      await run('rm -rf "$PWD"');
      expect(said(await run(show))).toBe(first);
    });
  });

  test('runs that are asked for at once take turns, and one that is given up returns without its turn', async () => {
    await inScratch(changed(), async (run, { snapshot }) => {
      const both = await Promise.all([run('sleep 0.2; cat value.txt'), run('cat value.txt', { tree: snapshot })]);
      expect(both.map(said)).toEqual(['old', 'new']);
      const [first, second] = [new AbortController(), new AbortController()];
      const runs = [first, second].map(({ signal }) => run('sleep 600', { signal }));
      second.abort('out of time');
      expect(await runs[1]).toEqual({ problem: 'out of time' });
      setTimeout(() => first.abort(), 300);
      expect(await runs[0]).toEqual({ problem: 'interrupted' });
      expect(said(await run('cat value.txt'))).toBe('old');
    });
  });

  test('works where the store cannot be written', async () => {
    const repo = changed();
    // Root may write anywhere, so a link to nowhere stands in for a read-only mount.
    repo.sh('ln -s /nonexistent/donewhen .git/donewhen');
    await inScratch(repo, async (run, { git, snapshot }) => {
      expect(git.store.writable).toBe(false);
      expect(said(await run('cat value.txt', { tree: snapshot }))).toBe('new');
    });
  });

  test('gives a problem for a tree that is not there, and for an app that it did not start', async () => {
    await inScratch(changed(), async (run) => {
      expect(said(await run('true', { tree: '1'.repeat(40) }))).toMatch(/^problem: no scratch checkout could be made/);
      expect(said(await run('', { kind: 'http' }))).toBe('problem: it asks an app that it does not start itself');
      const file = { kind: 'file', path: 'value.txt', maxBytes: 99, content: [{ test: 'equals', value: 'old' }] };
      expect((await run('', file)).result.status).toBe('passed');
    });
  });

  test('a large one is kept, and the next run rewrites only what differs', async () => {
    const repo = changed({ '.gitignore': 'node_modules\n', 'same.txt': '' });
    repo.sh('mkdir -p node_modules/big; cd node_modules/big; seq 1100 | xargs touch; printf 1 > version');
    const stamps =
      'stat -c %z same.txt node_modules/big/7; cat value.txt node_modules/big/version; ls node_modules/big | wc -l';
    const first = await onBase(repo, `${stamps}; rm node_modules/big/8`);
    repo.write({ 'node_modules/big/version': '2' });
    expect(await onBase(repo, stamps)).toBe(first.replace('old1', 'old2'));
    const [kept] = leftIn(repo);
    repo.write({ [join(temporaryOf(repo), kept, 'index')]: 'damaged' });
    expect(await onBase(repo, 'cat value.txt')).toBe('old');
  });
});

describe('kept folders', () => {
  test('two runs never share one, and only the latest three stay', async () => {
    const repo = changed();
    openGit(repo);
    const [one, other] = [leaseFolder(repo.root), leaseFolder(repo.root)];
    expect(other.folder).not.toBe(one.folder);
    for (const lease of [one, other]) lease.release(1);
    for (const name of 'abcde') leaseFolder(repo.path(name)).release(1e6);
    await vi.waitFor(() => expect(leftIn(repo)).toHaveLength(3), 20_000);
  });

  test("a killed run's folder and processes are cleared by the next", async () => {
    const repo = changed();
    openGit(repo);
    const dead = repo.sh('echo $$');
    const { folder } = leaseFolder(repo.path('other'));
    renameSync(join(folder, `held-${process.pid}`), join(folder, `held-${dead}`));
    const orphan = spawn('sleep', ['60'], { env: { ...repo.env, [`DONEWHEN_PROCESS_${dead}_0`]: '1' } });
    expect(await onBase(repo, 'cat value.txt')).toBe('old');
    expect(existsSync(folder)).toBe(false);
    if (process.platform === 'linux') await vi.waitFor(() => expect(orphan.signalCode).toBe('SIGKILL'), 20_000);
    orphan.kill();
  });
});

describe("paths that lead to the user's tree", () => {
  test('are turned to the checkout in commands, variables, links and scripts', async () => {
    const repo = project({ 'value.txt': 'old' });
    repo.sh('ln -s "$PWD" ../alias; ln -s "$PWD/value.txt" link');
    repo.commit({ 'show.sh': `cat '${repo.root}/value.txt'` }).write({ 'value.txt': 'new' });
    const command = `cat link "$A" "$B" ${repo.path('../alias')}/value.txt; sh show.sh; cd ${repo.root}&& cat value.txt`;
    const options = { env: { A: repo.path('value.txt') } };
    const run = await inScratch(repo, (run) => run(command, { env: { B: repo.path('value.txt') } }), options);
    expect(said(run)).toBe('old'.repeat(6));
  });

  test.each([
    ['node', (path) => `node -e "require('${path}/a.cjs')"`],
    ['an ES module', (path) => `node -e "import('${path}/a.mjs')"`],
    ['Python', (path) => `python3 -c "import sys; sys.path.insert(0, '${path}'); import a"`],
  ])('give a problem where %s puts one together at run time', async (_, command) => {
    const repo = changed({ 'a.cjs': '', 'a.mjs': '', 'a.py': '' });
    const hidden = `${repo.root.slice(0, -3)}' + '${repo.root.slice(-3)}`;
    expect(await onBase(repo, command(hidden))).toMatch(/^problem: it read a\.\w+ from the working tree/);
  });
});

describe('a path in a text', () => {
  const relocation = new Relocation(
    [
      ['/home/me/my app', '/scratch/my app'],
      ['/app', '/scratch/app'],
    ],
    '/scratch',
  );

  test.each([
    ['#!/home/me/my app/bin/python', '#!/scratch/my app/bin/python'],
    ['cc -I/home/me/my\\ app/include', 'cc -I/scratch/my\\ app/include'],
    ['"file:///home/me/my%20app"', '"file:///scratch/my%20app"'],
    ['A=/usr:/app:/app/; cd /app', 'A=/usr:/scratch/app:/scratch/app/; cd /scratch/app'],
    ['/home/me/my apple /apples ./app src/app **/app https://app/x /app/login >/dev/stderr', undefined],
  ])('%s', (text, moved = text) => expect(relocation.text(text)).toBe(moved));

  test('is moved once, whatever is around it', () => {
    const word = fc.stringMatching(/^[\w$&\\.*-]{0,8}$/);
    const property = fc.property(word, fc.constantFrom(...' "\'=:(\n'), word, (before, mark, rest) => {
      const moved = relocation.text(`${before}${mark}/home/me/my app/${rest}`);
      expect(moved).toBe(`${before}${mark}/scratch/my app/${rest}`);
      expect(relocation.text(moved)).toBe(moved);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('ignored files', () => {
  test('settings and generated code are borrowed, and caches are not', async () => {
    const repo = changed({
      '.gitignore': '.env\ngenerated\n.turbo\n__pycache__\n',
      'src/a.py': '',
      'api.proto': 'old',
    });
    repo.write({ '.env': 'env ', 'src/generated/api.py': 'api', '.turbo/log': '', 'src/__pycache__/a.pyc': '' });
    const command = 'cat .env src/*/api.py && test ! -e .turbo && test ! -e src/__pycache__ && echo " clean"';
    expect(await onBase(repo, command)).toBe('env api clean');
    repo.write({ 'api.proto': 'new' });
    expect(await onBase(repo, command)).toMatch(/^problem: it needs src\/generated, /);
  });

  test('settings are turned to the checkout, and data that was made since the edit is not trusted', async () => {
    const repo = project({ '.gitignore': '*.json\n', 'value.txt': 'old' }).write({ 'early.json': '1' });
    repo.sh('touch -d yesterday early.json');
    repo.write({ 'value.txt': 'new', 'local.json': repo.path('value.txt'), 'report.json': 'new' });
    expect(await onBase(repo, 'cat early.json $(cat local.json)')).toBe('1old');
    expect(await onBase(repo, 'grep new report.json')).toMatch(/^problem: it needs report.json/);
  });

  test('a check that needs one too large to copy gives a problem', async () => {
    const repo = changed({ '.gitignore': 'model.dat\n' });
    repo.sh('truncate -s 257M model.dat');
    expect(await onBase(repo, 'wc -c model.dat')).toMatch(/^problem: it needs model.dat, .* too large/);
    rmSync(repo.path('model.dat'));
  });

  test('a submodule is borrowed unless it has changed', async () => {
    const repo = changed();
    repo.sh(`git submodule -q add ${project({ 'a.txt': 'old' }).root} sub; git commit -qm sub`);
    expect(await onBase(repo, 'cd sub && cat a.txt')).toBe('old');
    repo.write({ 'sub/a.txt': 'new' });
    expect(await onBase(repo, 'cd sub && cat a.txt')).toMatch(/^problem: it needs sub, /);
  });
});

describe('for a commit', () => {
  test('nothing is borrowed or inherited, and setup runs once for each tree', async () => {
    const repo = changed({ '.gitignore': 'built\n.env\n' }).commit().write({ '.env': '', built: 'local' });
    const options = { verify: true, setup: `cp value.txt built; echo >> ${repo.home}/setups`, env: { LOCAL: 'local' } };
    const command = 'test ! -e .env && cat built && echo $LOCAL && echo spoilt > built';
    const runs = await inScratch(
      repo,
      (run, { snapshot }) => Promise.all([run(command), run(command), run(command, { tree: snapshot })]),
      options,
    );
    expect(runs.map(said)).toEqual(['old', 'old', 'new']);
    expect(repo.read('../home/setups')).toBe('\n\n');
    expect(leftIn(repo)).toEqual([]);
    expect(await onBase(repo, 'true', { verify: true, setup: 'exit 3' })).toBe('problem: setup did not pass: exit 3');
  });
});

test('a missing dependency is told from code that the tree does not have yet', async () => {
  const repo = project({
    'package.json': '{"name":"app","exports":{"./*":"./*.js"}}',
    'shop/__init__.py': '',
    'src/hidden/__init__.py': '',
  });
  repo.write({
    'packages/fresh/package.json': '{"name":"@app/fresh"}',
    'tsconfig.json': '{"compilerOptions":{"paths":{"@lib/*":["lib/*"]}}}',
    'shop/cart.py': '',
    'novel.py': '',
    'go.mod': 'module example.com/app\n',
  });
  const cases = {
    'node -e "require(\'left-pad/x\')"': 'left-pad',
    'node -e "import(\'@scope/thing\')"': '@scope/thing',
    'node node_modules/jest/bin/jest.js': 'jest',
    'node -e "require(\'./new.js\')"': undefined,
    'node -e "import(\'./new.js\')"': undefined,
    'node -e "require(\'app/new\')"': undefined,
    'node -e "require(\'@app/fresh\')"': undefined,
    'node -e "require(\'@lib/new\')"': undefined,
    'python3 -c "import absent_package.part"': 'absent_package',
    'python3 -m absent_runner': 'absent_runner',
    'python3 -c "import hidden"': 'hidden',
    'python3 -c "import shop.cart"': undefined,
    'python3 -c "import shop.unwritten"': undefined,
    'python3 -c "import novel"': undefined,
    'python3 -m novel': undefined,
    'absent-program': 'absent-program',
    './new-script.sh': undefined,
    'echo "no required module provides package example.org/x; to add it"; false': 'example.org/x',
    'echo "no required module provides package example.com/app/x; to add it"; false': undefined,
  };
  const found = await inScratch(repo, (run) =>
    Promise.all(Object.keys(cases).map(async (command) => [command, lacksDependency(await run(command))])),
  );
  expect(Object.fromEntries(found)).toEqual(cases);
});

test('the toolchain changes with an install or a runtime, and not with a cache or the shell', () => {
  const repo = project().write({
    'node_modules/a/index.js': '',
    '.venv/lib/python3.11/site-packages/a-1.dist-info/RECORD': '',
  });
  const name = (env = {}) => toolchainOf(openGit(repo, env), commandCheck('npm test'));
  const names = [name()];
  repo.write({ 'node_modules/.vite/results.json': '', 'src/a.js': '', '../home/go': '' });
  expect(name({ SHLVL: '9', PATH: `${repo.home}:${repo.env.PATH}` })).toBe(names[0]);
  for (const file of [
    'node_modules/.package-lock.json',
    '.venv/lib/python3.11/site-packages/a-2.dist-info/RECORD',
    '../bin/node',
  ]) {
    repo.write({ [file]: '' });
    names.push(name());
  }
  names.push(name({ SKIP_TESTS: '1' }));
  expect(new Set(names).size).toBe(5);
});
