import { readFileSync, rmSync } from 'node:fs';
import type { Store } from '../state/store.js';
import { codeOf, DonewhenError } from '../system/errors.js';
import { storedObjects } from './stored-objects.js';

const LOST_OBJECT =
  /is corrupt|corrupt loose|object file .* is empty|inflate:|bad (tree )?object|could not get object info|bad file|unable to (read|unpack) (tree|[0-9a-f]{40})|not a tree object|failed to unpack tree/i;

/** Whether git's complaint is about an object that is missing or damaged. */
export const isAboutLostObject = (complaint: string): boolean => LOST_OBJECT.test(complaint);

/** Each of these can be worked out again, and would otherwise go on naming what is gone. */
function forgetTrees(store: Store): void {
  for (const name of ['scan', 'unsettled', ...store.list('passes'), ...store.list('reports')]) store.remove(name);
}

/**
 * Clears the store of what a power cut, a clean-up or `git gc` has broken, so that the next run starts from what is
 * whole. git never rewrites an object that exists, however damaged.
 */
export function repairAfter(store: Store, complaint: string): DonewhenError {
  // Not an import, which every hook would pay for.
  const { inflateSync } = process.getBuiltinModule('node:zlib');
  if (store.writable) {
    forgetTrees(store);
    for (const file of storedObjects(store).values()) {
      try {
        inflateSync(readFileSync(file));
      } catch (error) {
        if (codeOf(error)?.startsWith('Z_')) rmSync(file, { force: true });
      }
    }
  }
  const advice = store.has('task') ? 'pin the task again' : 'run git fsck';
  return new DonewhenError(
    `stored content is missing or damaged (${complaint.trim().split('\n').at(-1)}). Run again, and if this repeats, ${advice}.`,
  );
}
