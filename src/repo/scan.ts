import { accessSync, constants, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { whenFree } from '../system/retry.js';
import { MAX_TEXT_BYTES } from './change.js';
import { diffTrees, MODES } from './diff.js';
import { diskPath, presenceTest, type RawPath, stampOf, standInFor, statOf } from './disk.js';
import type { Git } from './git.js';
import { type IndexEntry, IndexFile, type WorktreeStatus, writeBlob } from './index-file.js';
import { isLinkedWorktree, nestedRepositoryId, type Snapshotter } from './nested.js';
import { noteGrowth } from './prune.js';
import { seedIndex } from './seed-index.js';

/** The last snapshot, with what it takes to bring it up to date cheaply. */
export interface Scan {
  tree: string;
  /** The name of an index that holds exactly `tree`. */
  index: string;
  config: string[];
  stamp: string;
  base?: string;
  /** Files that belong in the snapshot once they are back on disk, even if an ignore rule covers them. */
  absent: RawPath[];
  /** Files too large to copy, or unreadable, each with the stamp that stands for its content. */
  standIns: [RawPath, string][];
  repositories: [RawPath, string][];
  worktrees: RawPath[];
}

type Edits = Pick<WorktreeStatus, 'touched' | 'removed'>;

/** A contract counts even where a person keeps it out of git. */
const ALWAYS_WATCHED: RawPath[] = ['done.yaml'];

function isReadable(file: Buffer): boolean {
  try {
    accessSync(file, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** Puts the edits into the index and the scan. */
function record(index: IndexFile, scan: Scan, { touched, removed }: Edits, snapshot: Snapshotter): void {
  const { git } = index;
  const repositories = new Map(scan.repositories);
  const entries = new Map<RawPath, IndexEntry | undefined>(removed.map((path) => [path, undefined]));
  const standIns = new Map<RawPath, string>();
  const files: RawPath[] = [];
  let bytes = 0;
  for (const path of new Set(touched)) {
    const file = diskPath(git.repository.root, path);
    const stats = statOf(file);
    const recorded = repositories.get(path);
    repositories.delete(path);
    // A pipe or a socket in a file's place is no content, and git refuses it.
    if (!stats || !(stats.isFile() || stats.isDirectory() || stats.isSymbolicLink())) entries.set(path, undefined);
    else if (stats.isDirectory()) {
      const isWorktree = isLinkedWorktree(git, path);
      const oid = isWorktree ? undefined : nestedRepositoryId(git, path, snapshot, recorded);
      entries.set(path, oid ? { mode: MODES.repository, oid } : undefined);
      if (oid) repositories.set(path, oid);
      if (isWorktree) scan.worktrees.push(path);
    } else if (stats.isFile() && (stats.size > MAX_TEXT_BYTES || !isReadable(file))) {
      standIns.set(path, stampOf(stats));
      entries.set(path, { mode: MODES.file, oid: writeBlob(git, standInFor(stats)) });
    } else {
      files.push(path);
      bytes += stats.size;
    }
  }
  index.set(entries);
  index.add(files);
  index.neverRead([...standIns.keys()]);

  const added = new Set([...files, ...standIns.keys()]);
  const gone = [...entries].flatMap(([path, entry]) => (entry ? [] : [path]));
  scan.absent = [...new Set([...scan.absent, ...gone])].filter((path) => !added.has(path));
  scan.standIns.push(...standIns);
  scan.repositories = [...repositories];
  scan.tree = index.writeTree();
  noteGrowth(git.store, bytes);
}

/** LFS keeps a copy of each file that it is shown; ours must not pile up among the user's. */
function withScratchLfs(git: Git, config: string[]): string[] {
  return [...config, `lfs.storage=${join(git.store.scratch, 'lfs')}`];
}

function publish(index: IndexFile, scan: Scan): void {
  const { store } = index.git;
  if (!store.writable) return;
  const folder = join(store.dir, 'indexes');
  const name = `${basename(store.scratch)}-${basename(index.path)}`;
  mkdirSync(folder, { recursive: true });
  const older = readdirSync(folder);
  whenFree(() => renameSync(index.path, join(folder, name)));
  store.write('scan', { ...scan, index: name });
  try {
    for (const old of older) rmSync(join(folder, old), { recursive: true, force: true });
  } catch {
    // Windows keeps a file that another run is reading. The next snapshot removes it.
  }
}

/** The new tree, or undefined if another run took the scan's index away. */
export function updateScan(git: Git, scan: Scan, edits: Edits, snapshot: Snapshotter): string | undefined {
  const index = new IndexFile(git, withScratchLfs(git, scan.config));
  if (!index.copyFrom(join(git.store.dir, 'indexes', scan.index))) return undefined;
  record(index, scan, edits, snapshot);
  publish(index, scan);
  return scan.tree;
}

export function rebuildScan(
  git: Git,
  key: Pick<Scan, 'stamp' | 'base'>,
  snapshot: Snapshotter,
): ReturnType<Snapshotter> & { branch?: string } {
  const { index, submodules } = seedIndex(git, key.base);
  const scan: Scan = {
    ...key,
    tree: '',
    index: '',
    config: index.config,
    absent: [...ALWAYS_WATCHED],
    standIns: [],
    repositories: [...submodules],
    worktrees: [],
  };
  index.config = withScratchLfs(git, index.config);
  const isOnDisk = presenceTest(git.repository.root);
  const { head, branch, touched, removed } = index.status();
  record(
    index,
    scan,
    { touched: [...touched, ...submodules.keys(), ...ALWAYS_WATCHED.filter(isOnDisk)], removed },
    snapshot,
  );

  const missing = diffTrees(git, key.base ?? scan.tree, scan.tree, 'latin1').filter((file) => !file.after);
  const hidden = missing.map((file) => file.path).filter(isOnDisk);
  scan.absent = [...new Set([...scan.absent, ...missing.map((file) => file.path)])];
  if (hidden.length > 0) record(index, scan, { touched: hidden, removed: [] }, snapshot);
  publish(index, scan);
  return { tree: scan.tree, head, branch };
}
