import { mkdtempSync, readdirSync, realpathSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { shortId } from '../system/hash.js';
import { endOrphansOf } from '../system/process.js';
import { isAlive } from '../system/process-tree.js';
import { statOf } from './disk.js';
import { removeAll } from './file-copy.js';

/** Containers may share a temporary folder, and a process id means something in one of them only. */
const prefix = (): string => `donewhen-verify-${shortId(hostname())}-`;

/** What cannot be removed now is left to the next run. It must not cost this one its verdict. */
function discard(folder: string): void {
  try {
    removeAll(folder);
  } catch {}
}

function clearAbandoned(parent: string): void {
  for (const name of readdirSync(parent).filter((each) => each.startsWith(prefix()))) {
    const pid = Number.parseInt(name.slice(prefix().length), 10);
    const isOurs = statOf(join(parent, name))?.uid === (process.getuid?.() ?? 0);
    if (!pid || !isOurs || isAlive(pid)) continue;
    endOrphansOf(pid);
    discard(join(parent, name));
  }
}

/**
 * Gives `work` a folder for checkouts, and first clears those of runs that were killed. It lies outside the
 * repository, where no tool that searches upwards can find the user's `node_modules` or settings.
 */
export async function withCheckoutFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const parent = realpathSync.native(tmpdir());
  clearAbandoned(parent);
  const folder = mkdtempSync(join(parent, `${prefix()}${process.pid}-`));
  try {
    return await work(folder);
  } finally {
    discard(folder);
  }
}
