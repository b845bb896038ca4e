import { mkdirSync, readlinkSync, type Stats, symlinkSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { statOf } from '../../repo/disk.js';
import { copyEntry, removeAll } from '../../repo/file-copy.js';
import { codeOf } from '../../system/errors.js';
import { namesIn } from '../../system/paths.js';
import { isCache } from './kinds.js';
import type { Relocation } from './relocation.js';
import { reanchorYarnMap } from './yarn-map.js';

/** The files in which installers and people write absolute paths. */
const POINTER =
  /[\\/](\.?bin|Scripts)[\\/][^\\/]+$|\.(pth|egg-link)$|[\\/](_+editable_[^\\/]*\.py|direct_url\.json|\.env[^\\/]*|go\.work)$/;
const YARN_MAP = /[\\/]\.pnp\.(cjs|data\.json)$/;
const LARGEST_POINTER = 256 * 1024;
/** Nothing edits a library in place, and a few of them make up most of a large installation. */
const NATIVE_LIBRARY = /[\\/](node_modules|site-packages)[\\/].*\.(so(\.\d+)*|dylib|node|a)$/;
const LARGEST_COPIED_LIBRARY = 32 * 2 ** 20;
const ENTRIES_BETWEEN_PAUSES = 500;

/** A copy is made after its original was last touched, and given its time. An edit of either upsets one of the two. */
const isCurrent = (original: Stats, copy: Stats): boolean =>
  copy.size === original.size &&
  copy.mode === original.mode &&
  Math.abs(copy.mtimeMs - original.mtimeMs) < 1 &&
  copy.ctimeMs > original.ctimeMs;

/**
 * Keeps copies like their originals. They are true copies, or clones where the file system has them: through a link, a
 * check could write to the user's files, and a package would find its neighbours in the user's tree.
 * It keeps no record, so that it can take up whatever a check or an interrupted run left.
 */
export class Mirror {
  /** How many entries it has looked at. */
  size = 0;
  /** A file that is borrowed by itself is most often local settings, which may hold paths too. */
  #top = '';
  readonly #relocation: Relocation;
  readonly #signal: AbortSignal | undefined;

  constructor(relocation: Relocation, signal?: AbortSignal) {
    this.#relocation = relocation;
    this.#signal = signal;
  }

  async update(from: string, to: string): Promise<void> {
    mkdirSync(dirname(to), { recursive: true });
    this.#top = from;
    const pending: [string, string][] = [[from, to]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      if (++this.size % ENTRIES_BETWEEN_PAUSES === 0) {
        await breathe();
        this.#signal?.throwIfAborted();
      }
      const [original, copy] = next;
      for (const name of this.#entry(original, copy)) pending.push([original + sep + name, copy + sep + name]);
    }
  }

  /** Gives the names that a folder holds. */
  #entry(from: string, to: string): string[] {
    const [original, copy] = [statOf(from), statOf(to)];
    if (original?.isDirectory()) return this.#folder(from, to, copy);
    if (original?.isSymbolicLink()) this.#relocation.link(readlinkSync(from), from, to);
    else if (!original || !copy || !isCurrent(original, copy)) {
      if (copy) removeAll(to);
      if (original?.isFile()) this.#file(from, to, original.size);
    }
    return [];
  }

  #folder(from: string, to: string, copy: Stats | undefined): string[] {
    const names = namesIn(from).filter((name) => !isCache(name, from));
    if (copy?.isDirectory() && (process.platform === 'win32' || (copy.mode & 0o700) === 0o700)) {
      const wanted = new Set(names);
      for (const name of namesIn(to)) if (!wanted.has(name)) removeAll(to + sep + name);
    } else {
      if (copy) removeAll(to);
      mkdirSync(to);
    }
    return names;
  }

  #file(from: string, to: string, size: number): void {
    if (size > LARGEST_COPIED_LIBRARY && NATIVE_LIBRARY.test(from) && process.platform !== 'win32') {
      symlinkSync(from, to);
      return;
    }
    try {
      copyEntry(Buffer.from(from), Buffer.from(to));
    } catch (error) {
      // A file that has just gone, or that the user cannot read, is of no use to their own run either.
      if (codeOf(error) === 'ENOENT' || codeOf(error) === 'EACCES') return;
      throw error;
    }
    if (YARN_MAP.test(from)) reanchorYarnMap(from, to);
    else if (size <= LARGEST_POINTER && (from === this.#top || POINTER.test(from))) this.#relocation.file(to);
  }
}
