import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { realFolder } from '../system/paths.js';
import { type Repository, repositoryAt } from './repository.js';

/** The other worktrees of the same clone. */
export function siblingsOf({ gitDir, commonDir }: Repository): Repository[] {
  const folder = join(commonDir, 'worktrees');
  const pointers = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name, 'gitdir')) : [];
  const linked = pointers
    .filter((file) => existsSync(file))
    .map((file) => resolve(dirname(file), readFileSync(file, 'utf8').trim()));
  return [...linked, commonDir]
    .flatMap((dotGit) => repositoryAt(realFolder(dirname(dotGit))) ?? [])
    .filter((other) => other.gitDir !== gitDir && other.commonDir === commonDir);
}

/** When a linked worktree was made, and on which commit. */
export function birthOf({ gitDir }: Repository): { at: number; commit: string } | undefined {
  const [marker, reflog] = [join(gitDir, 'commondir'), join(gitDir, 'logs', 'HEAD')];
  const commit = existsSync(marker) && existsSync(reflog) && /^\w+ (\w+)/.exec(readFileSync(reflog, 'utf8'))?.[1];
  return commit ? { at: statSync(marker).mtimeMs, commit } : undefined;
}
