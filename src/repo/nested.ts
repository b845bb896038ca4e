import { join } from 'node:path';
import { Store } from '../state/store.js';
import { isSamePath } from '../system/paths.js';
import { diskPath, type RawPath, readablePath, statOf } from './disk.js';
import { Git } from './git.js';
import { repositoryAt } from './repository.js';

/** `takeSnapshot`, passed in because a snapshot holds the snapshots of the repositories inside it. */
export type Snapshotter = (git: Git) => { tree: string; head?: string };

/** A linked worktree kept inside the checkout is somebody else's work. */
export function isLinkedWorktree(git: Git, path: RawPath): boolean {
  const { root, commonDir } = git.repository;
  const nested = repositoryAt(join(root, readablePath(path)));
  return nested !== undefined && isSamePath(nested.commonDir, commonDir);
}

/**
 * What stands for a submodule or nested repository in a snapshot: its commit while it is clean, and its own snapshot
 * otherwise. A submodule that is not checked out keeps the `recorded` commit.
 */
export function nestedRepositoryId(
  git: Git,
  path: RawPath,
  snapshot: Snapshotter,
  recorded?: string,
): string | undefined {
  const { root } = git.repository;
  if (!statOf(diskPath(root, path))?.isDirectory()) return undefined;
  const repository = repositoryAt(join(root, readablePath(path)));
  if (!repository) return recorded;
  const store = new Store(join(git.store.dir, 'nested', readablePath(path)));
  try {
    const nested = new Git(repository, store);
    const { tree, head } = snapshot(nested);
    return head && tree === nested.ask(['rev-parse', `${head}^{tree}`]) ? head : tree;
  } finally {
    store.close();
  }
}
