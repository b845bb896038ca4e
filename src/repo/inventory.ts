import { chmodSync, lstatSync, readdirSync, type Stats } from 'node:fs';
import { diskPath, type RawPath, statOf } from './disk.js';

interface Entry extends Pick<Stats, 'mode' | 'ino' | 'size' | 'mtimeMs' | 'ctimeMs'> {
  file: string | Buffer;
  isFolder: boolean;
}

export interface Drift {
  /** Changed, replaced or gone. A folder comes before what it holds. */
  damaged: RawPath[];
  /** New, without what a new folder holds. */
  added: RawPath[];
}

const isSame = (one: Entry, other: Stats): boolean =>
  one.ctimeMs === other.ctimeMs && one.mtimeMs === other.mtimeMs && one.size === other.size && one.ino === other.ino;

/**
 * Everything under a folder at one moment, whatever git makes of it. A change is told by the time of the last status
 * change, which a program cannot set back. The folder itself has the empty path.
 */
export class Inventory {
  readonly entries = new Map<RawPath, Entry>();
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
    const walk = (path: RawPath): void => {
      if (this.record(path).isFolder) this.#children(path).forEach(walk);
    };
    walk('');
  }

  /** Takes a path as it is now for how it should be. */
  record(path: RawPath): Entry {
    const file = this.#fileOf(path);
    const stats = lstatSync(file);
    const { mode, ino, size, mtimeMs, ctimeMs } = stats;
    const entry = { file, isFolder: stats.isDirectory(), mode, ino, size, mtimeMs, ctimeMs };
    this.entries.set(path, entry);
    return entry;
  }

  /** What has happened since. A folder's permissions are put back on the way, so that it can be read. */
  drift(): Drift {
    const drift: Drift = { damaged: [], added: [] };
    let lost: RawPath | undefined;
    for (const [path, entry] of this.entries) {
      // What a lost folder held is not looked up, since the name may now be a link to somewhere else.
      const isInLost = lost !== undefined && path.startsWith(lost);
      const stats = isInLost ? undefined : statOf(entry.file);
      if (stats && isSame(entry, stats)) continue;
      if (entry.isFolder && stats?.isDirectory()) {
        if (stats.mode !== entry.mode) chmodSync(entry.file, entry.mode);
        for (const child of this.#children(path)) if (!this.entries.has(child)) drift.added.push(child);
        continue;
      }
      drift.damaged.push(path);
      if (entry.isFolder && !isInLost) lost = path && `${path}/`;
    }
    return drift;
  }

  #children(folder: RawPath): RawPath[] {
    return readdirSync(this.#fileOf(folder), 'latin1').map((name) => (folder ? `${folder}/${name}` : name));
  }

  /** Text where that is exact, which is much the faster. */
  #fileOf(path: RawPath): string | Buffer {
    if (path === '') return this.#root;
    return /[\x80-\xff]/.test(path) ? diskPath(this.#root, path) : `${this.#root}/${path}`;
  }
}
