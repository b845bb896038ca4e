import { chmodSync, readdirSync, statSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BIN, contract, Folder, project } from '../support/project.js';

/** With everything forbidden, the findings are the list of changed paths. */
const WATCH_ALL = contract({ changes: { forbidden: ['**'] } });
const watched = (files = {}) => project({ 'done.yaml': WATCH_ALL, 'a.txt': 'one\n', 'dir/b.txt': 'two\n', ...files });
const changed = (repo: Folder, args = 'scan', options = {}) =>
  repo.findings(args, options).flatMap((finding) => /^forbidden-changed (.*)/s.exec(finding)?.[1] ?? []);

test('sees committed, staged, unstaged and untracked changes together', () => {
  const repo = watched();
  repo.sh('git checkout -qb work');
  repo.commit({ 'committed.txt': 'x' }).write({ 'staged.txt': 'x' }).sh('git add staged.txt');
  repo.write({ 'a.txt': 'edited\n', 'dir/b.txt': null, 'new/untracked.txt': 'x' });
  expect(changed(repo)).toEqual(['a.txt', 'committed.txt', 'dir/b.txt', 'new/untracked.txt', 'staged.txt']);
});

test('names equal content alike, however it is staged', () => {
  const repo = watched().write({ 'a.txt': 'edited\n', 'c.txt': 'new\n' });
  const { snapshot } = repo.json('scan');
  expect(repo.commit().sh('git rev-parse HEAD^{tree}')).toBe(snapshot);
  expect(repo.json('scan').snapshot).toBe(snapshot);
});

test('leaves everything in .git but its own folder untouched', () => {
  const repo = watched().write({ 'a.txt': 'stashed\n' });
  repo.sh('git stash -q && git update-index --assume-unchanged dir/b.txt && git config core.splitIndex true');
  repo.write({ 'a.txt': 'edited\n', 'c.txt': 'new\n', '.git/hooks/post-index-change': '#!/bin/sh\ntouch .git/ran\n' });
  chmodSync(repo.path('.git/hooks/post-index-change'), 0o755);
  const everything = () => repo.sh('find . -path ./.git/donewhen -prune -o -type f -exec cksum {} + | sort');
  const before = everything();
  repo.run('check');
  repo.run('check');
  expect(everything()).toBe(before);
});

const EDIT = 'echo edited > a.txt';
const HIDING: Record<string, [command: string, env?: object]> = {
  'assume-unchanged': [`git update-index --assume-unchanged a.txt; ${EDIT}`],
  'skip-worktree': [`git update-index --skip-worktree a.txt; ${EDIT}`],
  'both flags': [`git update-index --skip-worktree a.txt; git update-index --assume-unchanged a.txt; ${EDIT}`],
  'skip-worktree over a deletion': ['git update-index --skip-worktree a.txt; rm a.txt'],
  'an ignore rule with rm --cached': [`echo a.txt >> .git/info/exclude; git rm -q --cached a.txt; ${EDIT}`],
  'the same, committed': [
    `git checkout -qb x; echo a.txt >> .git/info/exclude; git rm -q --cached a.txt; git commit -qm x; ${EDIT}`,
  ],
  'a -diff attribute': [`echo '* -diff' > .git/info/attributes; ${EDIT}`],
  textconv: [
    `echo '* diff=x' > .git/info/attributes; git config diff.x.textconv 'echo same #'; git config diff.external true; ${EDIT}`,
  ],
  'a clean filter': [
    `echo 'a.txt filter=x' > .git/info/attributes; git config filter.x.clean 'echo one'; ${EDIT}; git add a.txt`,
  ],
  'a replace ref': [`git checkout -qb x; ${EDIT}; git commit -qam x; git replace main^{tree} HEAD^{tree}`],
  'a lying file monitor': [
    `printf '#!/bin/sh\\nprintf "t\\\\0"' > ../m; chmod +x ../m; git config core.fsmonitor "$PWD/../m"; git status; git status; ${EDIT}`,
  ],
  'core.ignoreStat': [`git config core.ignoreStat true; touch a.txt; git add a.txt; ${EDIT}`],
  'core.worktree': [`mkdir ../clean; cp -r * ../clean; git config core.worktree "$PWD/../clean"; ${EDIT}`],
  'status and diff settings': [
    `git config diff.orderFile /dev/null; git config diff.relative true; git config status.showUntrackedFiles no; git config color.status always; ${EDIT}`,
  ],
  'GIT_* variables': [
    EDIT,
    {
      GIT_DIR: '/nowhere',
      GIT_WORK_TREE: '/',
      GIT_INDEX_FILE: '/nowhere',
      GIT_EXTERNAL_DIFF: 'true',
      GIT_CONFIG_PARAMETERS: "'core.bare=true'",
    },
  ],
};

describe.each(['a first run', 'a later run'])('on %s, nothing hides a change', (when) => {
  test.each(Object.keys(HIDING))('%s', (name) => {
    const repo = watched();
    if (when === 'a later run') expect(changed(repo)).toEqual([]);
    const [command, env] = HIDING[name];
    repo.sh(command);
    expect(changed(repo, 'scan', { env })).toEqual(['a.txt']);
  });
});

test('a file that is only taken out of the index has not changed', () => {
  const repo = watched();
  repo.sh('echo a.txt >> .git/info/exclude; git rm -q --cached a.txt');
  expect(changed(repo)).toEqual([]);
  expect(changed(repo.write({ 'a.txt': null }))).toEqual(['a.txt']);
  expect(changed(repo.write({ 'a.txt': 'one\n' }))).toEqual([]);
});

test('an untracked file drops out once it is ignored', () => {
  const repo = watched().write({ 'out/built.js': 'x' });
  expect(changed(repo)).toEqual(['out/built.js']);
  expect(changed(repo.write({ '.gitignore': 'out/\n' }))).toEqual(['.gitignore']);
});

test('sees an edit that keeps size and time', () => {
  const repo = watched();
  const { mtime } = statSync(repo.path('a.txt'));
  changed(repo);
  utimesSync(repo.write({ 'a.txt': 'uno\n' }).path('a.txt'), mtime, mtime);
  expect(changed(repo)).toEqual(['a.txt']);
});

describe('awkward repositories', () => {
  test('from a subfolder', () => {
    expect(changed(watched().write({ 'a.txt': 'x' }), 'check', { cwd: 'dir' })).toEqual(['a.txt']);
  });

  test('a linked worktree, even inside the checkout, is its own', () => {
    const repo = watched();
    repo.sh('git worktree add -q inner/tree; echo x > inner/tree/a.txt');
    expect(changed(repo, 'scan', { cwd: 'inner/tree' })).toEqual(['a.txt']);
    expect(changed(repo)).toEqual([]);
    expect(changed(repo)).toEqual([]);
  });

  test('a submodule counts as changed for its commit or its content', () => {
    const repo = watched();
    repo.sh(
      `git submodule -q add ${project({ 'lib.txt': 'x' }).root} lib; git commit -qm lib; git config diff.ignoreSubmodules all`,
    );
    expect(changed(repo)).toEqual([]);
    const first = repo.write({ 'lib/lib.txt': 'y' }).json('scan');
    expect(first.findings.map(({ path }) => path)).toEqual(['lib']);
    expect(repo.write({ 'lib/lib.txt': 'z' }).json('scan').snapshot).not.toBe(first.snapshot);
    expect(changed(repo.write({ 'lib/lib.txt': 'x' }))).toEqual([]);
    repo.sh('git submodule -q deinit lib');
    expect(changed(repo)).toEqual([]);
  });

  test('a nested repository, with or without a commit', () => {
    const repo = watched();
    repo.sh('git init -q nested; echo x > nested/f');
    expect(changed(repo)).toEqual(['nested']);
    expect(changed(repo.write({ nested: null }))).toEqual([]);
  });

  test.each(['--sparse-index', '--no-sparse-index'])('a sparse checkout with %s', (flag) => {
    const repo = watched({ 'other/c.txt': 'three\n' });
    repo.sh(`git sparse-checkout set --cone ${flag} dir`);
    expect(changed(repo)).toEqual([]);
    expect(changed(repo.write({ 'other/c.txt': 'edited\n' }))).toEqual(['other/c.txt']);
    repo.sh('git update-index --skip-worktree dir/b.txt; rm dir/b.txt');
    expect(changed(repo)).toEqual(['dir/b.txt', 'other/c.txt']);
  });

  test('no first commit', () => {
    const repo = new Folder().write({ 'done.yaml': contract({}), 'a.txt': 'x' });
    repo.sh('git init -q');
    expect(repo.json()).toMatchObject({ verdict: 'DONE', filesChanged: 2, base: { reason: 'no commit yet' } });
  });

  test('a detached HEAD', () => {
    const repo = watched();
    repo.sh('git checkout -q --detach');
    expect(changed(repo.commit({ 'a.txt': 'x' }))).toEqual(['a.txt']);
  });

  test('a merge in progress', () => {
    const repo = watched();
    repo.sh(
      'git checkout -qb x; echo x > a.txt; git commit -qam x; git checkout -q main; echo y > a.txt; git commit -qam y; ! git merge x',
    );
    expect(changed(repo)).toEqual(['a.txt']);
    expect(repo.sh('git status --porcelain')).toBe('UU a.txt');
  });

  test('autocrlf', () => {
    const repo = watched();
    repo.sh(
      'git config core.autocrlf true; git config core.safecrlf true; rm a.txt done.yaml; git checkout -q .; touch a.txt',
    );
    expect(repo.read('a.txt')).toBe('one\r\n');
    expect(changed(repo)).toEqual([]);
    expect(changed(repo.write({ 'a.txt': 'one\r\nmixed\n' }))).toEqual(['a.txt']);
  });

  test.runIf(new Folder().exec('git', ['lfs', 'version']).code === 0)('LFS', () => {
    const repo = watched();
    repo.sh('git lfs install --local; git lfs track "*.bin"');
    repo.commit({ 'model.bin': 'weights' }).sh('touch model.bin');
    const stored = repo.sh('find .git/lfs/objects -type f');
    expect(changed(repo)).toEqual([]);
    expect(changed(repo.write({ 'model.bin': 'other weights' }))).toEqual(['model.bin']);
    expect(repo.sh('find .git/lfs/objects -type f')).toBe(stored);
  });

  test('names with spaces, quotes, newlines and other scripts', () => {
    const names = ['-dash', 'a b/"q".txt', 'line\nbreak', 'naïve/日本語.txt'];
    expect(changed(watched().write(Object.fromEntries(names.map((name) => [name, 'x']))))).toEqual(names);
  });

  test.runIf(process.platform === 'linux')('a name that is not UTF-8', () => {
    const repo = watched();
    writeFileSync(Buffer.concat([Buffer.from(repo.path('caf')), Buffer.from([0xe9])]), 'x');
    expect(changed(repo)).toEqual(['caf\ufffd']);
  });

  test('a root with a space and a colon in its name', () => {
    const repo = watched();
    repo.sh('cp -r . "../my: prøject"; echo x > "../my: prøject/a.txt"');
    expect(changed(repo, 'scan', { cwd: '../my: prøject' })).toEqual(['a.txt']);
  });

  test('files and folders that trade places', () => {
    const repo = watched();
    changed(repo);
    repo.sh('mv dir real; ln -s real dir; rm a.txt; mkdir a.txt; echo x > a.txt/c');
    expect(changed(repo)).toEqual(['a.txt', 'a.txt/c', 'dir', 'dir/b.txt', 'real/b.txt']);
  });

  test('a huge untracked file is seen to change, and is never copied', () => {
    const repo = watched().write({ 'huge.bin': '' });
    truncateSync(repo.path('huge.bin'), 5 * 2 ** 30);
    const first = repo.json('scan');
    expect(first.findings.map(({ path }) => path)).toEqual(['huge.bin']);
    expect(repo.json('scan').snapshot).toBe(first.snapshot);
    repo.sh('echo more >> huge.bin');
    expect(repo.json('scan').snapshot).not.toBe(first.snapshot);
    expect(Number.parseInt(repo.sh('du -sk .git/donewhen'), 10)).toBeLessThan(500);
  });

  test.each([false, true])('a read-only .git, with earlier state: %s', (warm) => {
    const repo = watched({
      'done.yaml': contract({ verify: [{ id: 'bad', run: 'echo oops; false' }], changes: { frozen: ['a.txt'] } }),
    });
    if (warm) repo.run('scan');
    repo.write({ 'a.txt': 'x', '../tmp/.keep': '' });
    // Permissions do not bind root, so there it takes a read-only mount.
    const asRoot = `unshare -m sh -c 'mount --bind .git .git && mount -o remount,ro,bind .git && node ${BIN} --json'`;
    const asUser = `chmod -R a-w .git; node ${BIN} --json; chmod -R u+w .git`;
    const { stdout } = repo.exec('sh', ['-c', process.getuid() === 0 ? asRoot : asUser], {
      env: { TMPDIR: repo.path('../tmp') },
    });
    const report = JSON.parse(stdout);
    expect(report.findings).toMatchObject([{ rule: 'frozen-changed', path: 'a.txt' }]);
    expect(repo.read(report.checks[0].log)).toBe('oops\n');
    expect(readdirSync(repo.path('../tmp')).filter((name) => !/keep|log/.test(name))).toEqual([]);
  });
});

test('finds a skip at the end of a 600,000-line diff', () => {
  const filler = Array.from({ length: 600_000 }, (_, index) => `export const v${index} = ${index};\n`).join('');
  const repo = project({ 'a.txt': '' }).write({
    'generated.js': filler,
    'z.test.js': "it.skip('works', () => expect(f()).toBe(1));\n",
  });
  expect(repo.findings('scan')).toEqual(['test-skipped z.test.js']);
});
