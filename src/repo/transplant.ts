import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readBlobs } from './blobs.js';
import type { TreeEntry } from './change.js';
import { diffTrees, MODES } from './diff.js';
import type { RawPath } from './disk.js';
import type { Git } from './git.js';
import { IndexFile, writeBlob } from './index-file.js';

export function withEntries(git: Git, tree: string, entries: Map<RawPath, TreeEntry | undefined>): string {
  if (entries.size === 0) return tree;
  const index = new IndexFile(git);
  index.run(['read-tree', tree]);
  index.set(new Map([...entries].map(([path, entry]) => [path, entry && { mode: MODES[entry.kind], oid: entry.oid }])));
  return index.writeTree();
}

/** `ours` with the edit from `from` to `to`, or undefined where the two touch the same lines. */
function mergeFile(git: Git, ours: TreeEntry, from: TreeEntry, to: TreeEntry): TreeEntry | undefined {
  const files = readBlobs(git, [ours.oid, from.oid, to.oid]).flatMap((content, side) => {
    if (!content) return [];
    const file = join(git.store.scratch, `merge-${side}`);
    writeFileSync(file, content);
    return [file];
  });
  const merged = files.length === 3 ? git.run(['merge-file', '--stdout', '--quiet', ...files]) : undefined;
  return merged?.status === 0 ? { kind: to.kind, oid: writeBlob(git, merged.stdout) } : undefined;
}

/** The tree `onto`, with the change from `from` to `to` made in it. Where the two clash, `winner` names the side that stands. */
export function transplant(git: Git, onto: string, from: string, to: string, winner: 'onto' | 'to' = 'onto'): string {
  if (onto === from) return to;
  const incoming = diffTrees(git, from, to, 'latin1');
  if (incoming.length === 0) return onto;

  const diverged = new Map(diffTrees(git, from, onto, 'latin1').map((file) => [file.path, file.after]));
  const entries = new Map<RawPath, TreeEntry | undefined>();
  for (const { path, before, after } of incoming) {
    const ours = diverged.get(path);
    const mergeable = ours && before && after && ours.oid !== after.oid;
    const merged = mergeable ? mergeFile(git, ours, before, after) : undefined;
    if (merged) entries.set(path, merged);
    else if (!diverged.has(path) || winner === 'to') entries.set(path, after);
  }
  return withEntries(git, onto, entries);
}

/** `tree`, with the chosen ones of its differences from `earlier` undone. */
export function revertPaths(git: Git, tree: string, earlier: string, chosen: (path: RawPath) => boolean): string {
  const undone = diffTrees(git, earlier, tree, 'latin1').filter(({ path }) => chosen(path));
  return withEntries(git, tree, new Map(undone.map(({ path, before }) => [path, before])));
}
