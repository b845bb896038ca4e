import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Git } from './git.js';

const DAY_MS = 24 * 3_600_000;

function removeOld(folder: string, isNeeded: (name: string) => boolean): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const path = join(folder, name);
    const age = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (age > DAY_MS && !isNeeded(name)) rmSync(path, { recursive: true, force: true });
  }
}

/** At most once a day, removes the stored content that none of these trees holds, and what killed runs left. */
export function pruneStore(git: Git, keptTrees: () => string[]): void {
  const { store } = git;
  const prunedAt = store.readCache<number>('pruned');
  if (prunedAt !== undefined && Date.now() - prunedAt < DAY_MS) return;
  store.write('pruned', Date.now());
  const objects = join(store.dir, 'objects');
  if (prunedAt === undefined || !existsSync(objects)) return;

  removeOld(join(store.dir, 'scratch'), () => false);
  const trees = [...keptTrees(), store.readCache<{ tree: string }>('scan')?.tree ?? []].flat();
  const args = ['rev-list', '--objects', '--no-object-names', '--ignore-missing', '--missing=allow-any', '--stdin'];
  const needed = new Set(git.text(args, { input: `${trees.join('\n')}\n` }).split('\n'));
  for (const prefix of readdirSync(objects).filter((name) => name.length === 2)) {
    removeOld(join(objects, prefix), (rest) => needed.has(prefix + rest));
  }
}
