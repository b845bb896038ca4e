import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Git } from './git.js';

export function resolveRevision(git: Git, revision: string, type: 'commit' | 'tree'): string | undefined {
  return git.ask(['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{${type}}`]);
}

export function emptyTree(git: Git): string {
  return git.text(['hash-object', '-t', 'tree', '--stdin'], { input: '' });
}

export function mergeBase(git: Git, one: string, other: string): string | undefined {
  return git.ask(['merge-base', one, other]);
}

export function isShallow(git: Git): boolean {
  return existsSync(join(git.repository.commonDir, 'shallow'));
}

/** Read from the commit itself, so that a shallow clone's cut is not taken for a first commit. */
export function firstParent(git: Git, commit: string): string | undefined {
  return /^tree \w+\nparent (\w+)/.exec(git.text(['cat-file', 'commit', commit]))?.[1];
}

const USUAL_DEFAULTS = ['main', 'master', 'trunk', 'develop'];

/** The default branch's remote-tracking ref if there is one, and the local branch otherwise. */
export function defaultBranch(git: Git): { ref: string; name: string } | undefined {
  const patterns = ['HEAD', ...USUAL_DEFAULTS].flatMap((name) => [`refs/remotes/*/${name}`, `refs/heads/${name}`]);
  const refs = new Map(
    git
      .text(['for-each-ref', '--format=%(refname) %(symref)', ...patterns])
      .split('\n')
      .map((line) => line.split(' ') as [string, string]),
  );
  const remotes = new Set([
    'origin',
    ...[...refs.keys()].flatMap((ref) => /^refs\/remotes\/([^/]+)/.exec(ref)?.[1] ?? []),
  ]);
  const candidates = [
    ...[...remotes].flatMap((remote) => ['HEAD', ...USUAL_DEFAULTS].map((name) => `refs/remotes/${remote}/${name}`)),
    ...USUAL_DEFAULTS.map((name) => `refs/heads/${name}`),
  ];
  const found = candidates.find((ref) => refs.has(ref));
  const ref = found && (refs.get(found) || found);
  return ref ? { ref, name: ref.replace(/^refs\/(remotes|heads)\//, '') } : undefined;
}

/** False once `git gc` has removed something that one of these trees holds. */
export function isWhole(git: Git, trees: string[]): boolean {
  return git.ask(['rev-list', '--objects', '--quiet', ...trees, '--']) !== undefined;
}
