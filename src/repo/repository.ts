import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { DonewhenError } from '../system/errors.js';
import { realFolder } from '../system/paths.js';

export interface Repository {
  /** The top of the working tree. */
  root: string;
  /** This worktree's own git directory. */
  gitDir: string;
  /** The git directory that all worktrees share. */
  commonDir: string;
}

/** The repository whose top is exactly `root`. Read from disk, because asking git costs a process on every hook. */
export function repositoryAt(root: string): Repository | undefined {
  const dotGit = join(root, '.git');
  if (!existsSync(dotGit)) return undefined;
  // One spelling for a folder, since repositories are compared by these: git may have written c:/ for C:\, or a link.
  const gitDir = statSync(dotGit).isFile()
    ? realFolder(resolve(root, readFileSync(dotGit, 'utf8').replace('gitdir:', '').trim()))
    : dotGit;
  if (!existsSync(join(gitDir, 'HEAD'))) return undefined;
  const pointer = join(gitDir, 'commondir');
  const commonDir = existsSync(pointer) ? resolve(gitDir, readFileSync(pointer, 'utf8').trim()) : gitDir;
  return { root, gitDir, commonDir };
}

export function findRepository(from: string): Repository | undefined {
  for (let folder = realFolder(resolve(from)); ; folder = dirname(folder)) {
    const repository = repositoryAt(folder);
    if (repository || dirname(folder) === folder) return repository;
  }
}

/** The least that git takes for a repository, with none of the user's templates or hooks. */
export function createEmptyRepository(root: string): void {
  for (const folder of ['objects', 'refs']) mkdirSync(join(root, '.git', folder), { recursive: true });
  writeFileSync(join(root, '.git', 'HEAD'), 'ref: refs/heads/main\n');
}

export function requireRepository(from: string): Repository {
  const repository = findRepository(from);
  if (repository) return repository;
  throw new DonewhenError(`${from} is not in a git repository. donewhen needs one to see what changed: run git init.`);
}
