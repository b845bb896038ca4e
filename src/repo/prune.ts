import { readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Store } from '../state/store.js';
import { namesIn } from '../system/paths.js';
import { isAlive } from '../system/process-tree.js';
import { statOf } from './disk.js';
import type { Git } from './git.js';
import { storedObjects } from './stored-objects.js';

const DAY_MS = 24 * 3_600_000;
/** How much may be stored between two prunings. */
const MOST_GROWTH = 1024 * 1024;
/** About what the trees of one snapshot take on disk. */
const SNAPSHOT_BYTES = 24 * 1024;
const OBJECT_ID = /\b[0-9a-f]{40}(?:[0-9a-f]{24})?\b/g;
/** These only compare ids, and never read what one names. */
const NAMES_ONLY = 'verdicts.json';

const remove = (path: string): void => rmSync(path, { recursive: true, force: true });
const changedAt = (path: string): number => statOf(path)?.mtimeMs ?? 0;

/** Removes the folders of runs that were killed, and tells whether any other run is still at work. */
function clearScratch(store: Store): { shared: boolean } {
  const folder = join(store.dir, 'scratch');
  const others = namesIn(folder).filter((name) => name !== basename(store.scratch));
  const live = others.filter((name) => {
    // A run in a container has a process id that means nothing here, so a recent folder is never removed.
    const age = Date.now() - changedAt(join(folder, name));
    const alive = age < DAY_MS && isAlive(Number(name.split('-')[1]));
    if (!alive && age > DAY_MS / 24) remove(join(folder, name));
    return alive;
  });
  return { shared: live.length > 0 };
}

/** Every record, and every draft of one that a killed run left. */
function recordFiles({ dir }: Store): string[] {
  const folders = namesIn(dir).filter((name) => !/^(objects|scratch|nested|indexes)$/.test(name));
  const files = folders.flatMap((name) => [name, ...namesIn(join(dir, name)).map((file) => join(name, file))]);
  return files.map((file) => join(dir, file)).filter((file) => /\.(json|tmp)$/.test(file) && statOf(file)?.isFile());
}

/** Whatever a record names is kept, so that no kind of record has to say what it needs. */
function removeUnneeded(git: Git, before: number): void {
  const objects = storedObjects(git.store);
  const named = new Set<string>();
  for (const file of recordFiles(git.store)) {
    if (basename(file) === NAMES_ONLY) continue;
    if (file.endsWith('.json')) for (const [id] of readFileSync(file, 'latin1').matchAll(OBJECT_ID)) named.add(id);
    else if (changedAt(file) < before) remove(file);
  }
  const roots = [...named].filter((id) => objects.has(id));
  const args = ['rev-list', '--objects', '--no-object-names', '--no-walk', '--missing=allow-any', '--stdin'];
  const needed = new Set(roots.length > 0 ? git.text(args, { input: `${roots.join('\n')}\n` }).split('\n') : []);
  for (const [id, file] of objects) if (!needed.has(id) && changedAt(file) < before) remove(file);
}

export function noteGrowth(store: Store, bytes: number): void {
  if (store.writable) store.write('growth', (Number(store.readCache('growth')) || 0) + SNAPSHOT_BYTES + bytes);
}

/**
 * Once a day, and whenever the store has grown, removes the content that no record needs. Call it before the run has
 * a snapshot of its own. What was stored since the last time stays, and so does everything while another run lives.
 */
export function pruneStore(git: Git): void {
  const { store } = git;
  const prunedAt = store.readCache<number>('pruned');
  const grown = Number(store.readCache('growth')) > MOST_GROWTH;
  if (prunedAt !== undefined && Math.abs(Date.now() - prunedAt) < DAY_MS && !grown) return;
  try {
    if (!store.writable || clearScratch(store).shared) return;
    store.write('pruned', Date.now());
    store.remove('growth');
    if (prunedAt !== undefined) removeUnneeded(git, Math.max(Math.min(prunedAt, Date.now()), Date.now() - DAY_MS));
  } catch {
    // Tidying must not cost a verdict. The next time takes what this one left.
  }
}
