import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DonewhenError } from '../system/errors.js';
import { diskPath, presenceTest, type RawPath, stampOf, statOf } from './disk.js';
import type { Git } from './git.js';
import { IndexFile, type WorktreeStatus } from './index-file.js';
import { nestedRepositoryId } from './nested.js';
import { rebuildScan, type Scan, updateScan } from './scan.js';

/** The working tree at one moment: committed, staged, unstaged and untracked content together. */
export interface Snapshot {
  /** A git tree id, so equal content has an equal name however it is staged or committed. */
  tree: string;
  head?: string;
  branch?: string;
}

const RULE_FILE = /(^|\/)\.git(ignore|attributes)$/;

/** Changes whenever something outside the working tree changes which files count, or how git reads them. */
function settingsStamp({ repository: { gitDir, commonDir } }: Git): string {
  const own = ['index', 'config.worktree'].map((name) => join(gitDir, name));
  const shared = ['config', 'info/exclude', 'info/attributes'].map((name) => join(commonDir, name));
  return [...own, ...shared].map((file) => stampOf(statOf(file))).join(' ');
}

function statusAgainst(git: Git, scan: Scan): WorktreeStatus | undefined {
  const path = join(git.store.dir, 'indexes', scan.index);
  try {
    const status = new IndexFile(git, scan.config, path).status();
    // Another run may have replaced the index meanwhile, and git takes a missing index for an empty one.
    return existsSync(path) ? status : undefined;
  } catch (error) {
    if (error instanceof DonewhenError) return undefined;
    throw error;
  }
}

/** Brings the last scan up to date, which costs one `git status` when nothing changed. Undefined if it is of no use. */
function refresh(git: Git, scan: Scan, base: string | undefined): Snapshot | undefined {
  const { root } = git.repository;
  if (scan.standIns.some(([path, stamp]) => stampOf(statOf(diskPath(root, path))) !== stamp)) return undefined;
  const status = statusAgainst(git, scan);
  if (!status) return undefined;

  const isOnDisk = presenceTest(root);
  const returned = scan.absent.filter((path) => isOnDisk(path) && !statOf(diskPath(root, path))?.isDirectory());
  const moved = scan.repositories.filter(([path, id]) => nestedRepositoryId(git, path, takeSnapshot, id) !== id);
  const worktrees = new Set<RawPath>(scan.worktrees);
  const touched = [
    ...status.touched.filter((path) => !worktrees.has(path)),
    ...returned,
    ...moved.map(([path]) => path),
  ];
  const { head, branch, removed } = status;
  if (touched.length + removed.length === 0) return { tree: scan.tree, head, branch };
  if ([...touched, ...removed].some((path) => RULE_FILE.test(path))) return undefined;
  const tree = updateScan(git, { ...scan, base }, { touched, removed }, takeSnapshot);
  return tree ? { tree, head, branch } : undefined;
}

/**
 * Holds every file on disk that the user's index has, that `base` has, or that no ignore rule covers.
 * The user's index, refs, objects and files are only read.
 */
export function takeSnapshot(git: Git, base?: string): Snapshot {
  const stamp = settingsStamp(git);
  const scan = git.store.readCache<Scan>('scan');
  const fits = scan?.stamp === stamp && (scan.base === base || scan.tree === base);
  return (fits && refresh(git, scan, base)) || rebuildScan(git, { stamp, base }, takeSnapshot);
}
