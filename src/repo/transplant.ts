import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readBlobs } from './blobs.js';
import type { TreeEntry } from './change.js';
import { diffTrees, MODES } from './diff.js';
import type { RawPath } from './disk.js';
import type { Git } from './git.js';
import { type IndexEntry, IndexFile, writeBlob } from './index-file.js';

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

/** The tree `onto`, with the change from `from` to `to` made in it. Where the two clash, `onto` stays as it is. */
export function transplant(git: Git, onto: string, from: string, to: string): string {
  if (onto === from) return to;
  const incoming = diffTrees(git, from, to, 'latin1');
  if (incoming.length === 0) return onto;

  const diverged = new Map(diffTrees(git, from, onto, 'latin1').map((file) => [file.path, file.after]));
  const entries = new Map<RawPath, IndexEntry | undefined>();
  const put = (path: RawPath, entry?: TreeEntry): unknown =>
    entries.set(path, entry && { mode: MODES[entry.kind], oid: entry.oid });
  for (const { path, before, after } of incoming) {
    const ours = diverged.get(path);
    if (!diverged.has(path)) put(path, after);
    else if (ours && before && after && ours.oid !== after.oid) put(path, mergeFile(git, ours, before, after) ?? ours);
  }
  const index = new IndexFile(git);
  index.run(['read-tree', onto]);
  index.set(entries);
  return index.writeTree();
}
