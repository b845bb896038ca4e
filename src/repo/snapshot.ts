import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DonewhenError } from '../system/errors.js';
import { diskPath, presenceTest, type RawPath, stampOf, statOf } from './disk.js';
import type { Git } from './git.js';
import { IndexFile, type WorktreeStatus } from './index-file.js';
import { nestedRepositoryId } from './nested.js';
import { pruneStore } from './prune.js';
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

/** The runs that have a snapshot, which no record may name yet and which pruning would take from them. */
const holding = new WeakSet<Git>();

function makeRoom(git: Git): void {
  if (!holding.has(git)) pruneStore(git);
}

const indexOf = (git: Git, scan: Scan): IndexFile =>
  new IndexFile(git, scan.config, join(git.store.dir, 'indexes', scan.index));

function statusAgainst(git: Git, scan: Scan, output?: string): WorktreeStatus | undefined {
  const index = indexOf(git, scan);
  try {
    const status = index.status(output);
    // Another run may have replaced the index meanwhile, and git takes a missing index for an empty one.
    return existsSync(index.path) ? status : undefined;
  } catch (error) {
    if (error instanceof DonewhenError) return undefined;
    throw error;
  }
}

/** Brings the last scan up to date, which costs one `git status` when nothing changed. Undefined if it is of no use. */
function refresh(git: Git, scan: Scan, base: string | undefined, output?: string): Snapshot | undefined {
  const { root } = git.repository;
  if (scan.standIns.some(([path, stamp]) => stampOf(statOf(diskPath(root, path))) !== stamp)) return undefined;
  const status = statusAgainst(git, scan, output);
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
  makeRoom(git);
  const tree = updateScan(git, { ...scan, base }, { touched, removed }, takeSnapshot);
  return tree ? { tree, head, branch } : undefined;
}

function fittingScan(git: Git, base: string | undefined): Scan | undefined {
  const scan = git.store.readCache<Scan>('scan');
  return scan?.stamp === settingsStamp(git) && (scan.base === base || scan.tree === base) ? scan : undefined;
}

/**
 * Holds every file on disk that the user's index has, that `base` has, or that no ignore rule covers.
 * The user's index, refs, objects and files are only read.
 */
export function takeSnapshot(git: Git, base?: string): Snapshot {
  const scan = fittingScan(git, base);
  const refreshed = scan && refresh(git, scan, base);
  if (!refreshed) makeRoom(git);
  holding.add(git);
  return refreshed ?? rebuildScan(git, { stamp: settingsStamp(git), base }, takeSnapshot);
}

/** `takeSnapshot`, with its look at every file running beside whatever the caller does before awaiting it. */
export async function startSnapshot(git: Git, base: string): Promise<Snapshot> {
  const scan = fittingScan(git, base);
  holding.add(git);
  const output = scan && (await indexOf(git, scan).startStatus());
  return (scan && output !== undefined && refresh(git, scan, base, output)) || takeSnapshot(git, base);
}
