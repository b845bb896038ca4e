import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Git, splitNul } from './git.js';
import { resolveRevision } from './revisions.js';

/** Where a partial clone, Git LFS and submodules find what they lack, and what the file system can do. */
const CARRIED =
  '^(remote\\..*\\.(url|fetch|promisor|partialclonefilter)|core\\.(filemode|symlinks|ignorecase|precomposeunicode|longpaths))$';

function configOf(source: Git, commit: string): string {
  const carried = splitNul(source.ask(['config', '--local', '-z', '--get-regexp', CARRIED]) ?? '');
  const settings = [
    'core.repositoryformatversion\n1',
    `extensions.objectformat\n${commit.length > 40 ? 'sha256' : 'sha1'}`,
    `lfs.storage\n${join(source.repository.commonDir, 'lfs')}`,
    'gc.auto\n0',
    ...carried,
  ];
  return settings
    .map((setting) => {
      const [, section, subsection, name, value = 'true'] = /^(\w+)(?:\.(.+))?\.(\w+)(?:\n(.*))?/.exec(setting) ?? [];
      return `[${section}${subsection ? ` ${JSON.stringify(subsection)}` : ''}]\n${name} = ${JSON.stringify(value)}\n`;
    })
    .join('');
}

/**
 * Makes a repository that reads the user's objects, has a copy of their refs, and is detached at a commit. Unlike a
 * linked worktree it shares no branch, stash, hook or setting, so nothing that a check does with git reaches theirs.
 */
export function borrowRepository(source: Git, commit: string, gitDir: string): void {
  const { commonDir } = source.repository;
  const { store } = source;
  // A snapshot's objects are in the store, or in this run's folder where the store cannot be written.
  const objects = [commonDir, store.dir, store.scratch].map((folder) => join(folder, 'objects')).filter(existsSync);
  for (const folder of ['objects/info', 'refs', 'hooks', 'info']) mkdirSync(join(gitDir, folder), { recursive: true });
  const refs = ['for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/tags', 'refs/remotes'];
  const files = {
    HEAD: `${commit}\n`,
    config: configOf(source, commit),
    'packed-refs': source.bytes(refs),
    'objects/info/alternates': `${objects.join('\n')}\n`,
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(gitDir, name), content);
  if (existsSync(join(commonDir, 'shallow'))) copyFileSync(join(commonDir, 'shallow'), join(gitDir, 'shallow'));
}

/** A commit that holds a tree, so that a check which asks git finds a clean checkout with the user's history. */
export function commitHolding(git: Git, tree: string, head: string | undefined): string {
  if (head && resolveRevision(git, head, 'tree') === tree) return head;
  const maker = 'donewhen <> 1000000000 +0000';
  const input = `tree ${tree}\n${head ? `parent ${head}\n` : ''}author ${maker}\ncommitter ${maker}\n\nScratch\n`;
  return git.text(['hash-object', '-t', 'commit', '-w', '--stdin'], { input, writes: true });
}
