import { existsSync, lstatSync, mkdirSync, readFileSync, readlinkSync, rmdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { writeFileSync } from 'atomically';
import { DonewhenError } from '../system/errors.js';
import { isWithin, realFolder } from '../system/paths.js';

export const isUserWide = (file: string): boolean => file.startsWith('~/');

/** A file named from the repository root, or from `~/`. */
export function locate(root: string, file: string): string {
  return isUserWide(file) ? join(homedir(), file.slice(2)) : resolve(root, file);
}

/** Every byte of a settings file, as text that writes back the same. */
export function readSettings(root: string, file: string): string | undefined {
  const path = locate(root, file);
  if (!existsSync(path)) return undefined;
  const bytes = readFileSync(path);
  const text = bytes.toString();
  if (bytes.equals(Buffer.from(text)) && !text.includes('\0')) return text;
  throw new DonewhenError([
    { file, line: 1, message: 'not UTF-8 text. Nothing was changed: save it as UTF-8 and try again.' },
  ]);
}

/** Where a write to this path would land, even through a link whose target does not exist yet. */
function followLinks(path: string, hops = 0): string {
  const real = join(realFolder(dirname(path)), basename(path));
  const isLink = hops < 20 && lstatSync(real, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? followLinks(resolve(dirname(real), readlinkSync(real)), hops + 1) : real;
}

export interface Edit {
  file: string;
  what: string;
  /** Undefined stands for no file. */
  before?: string;
  after?: string;
}

/** Edits that are all worked out before any is written, so that one bad file changes nothing. */
export class Edits {
  /** Project files that lead to somebody's own files, and so were left alone. */
  readonly linkedOutside = new Set<string>();
  readonly #root: string;
  readonly #byPath = new Map<string, Edit>();

  constructor(root: string) {
    this.#root = root;
  }

  change(file: string, what: string, edit: (text: string | undefined) => string | undefined): void {
    // CLAUDE.md is often a link to AGENTS.md.
    const path = followLinks(locate(this.#root, file));
    if (!isUserWide(file) && !isAbsolute(file) && !isWithin(path, this.#root)) {
      this.linkedOutside.add(file);
      return;
    }
    const before = readSettings(this.#root, file);
    const known = this.#byPath.get(path) ?? { file, what, before, after: before };
    this.#byPath.set(path, { ...known, after: edit(known.after) });
  }

  get all(): Edit[] {
    return [...this.#byPath.values()];
  }

  apply(): void {
    for (const [path, { before, after }] of this.#byPath) {
      if (after === before) continue;
      if (after === undefined) this.#remove(path);
      else {
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, after);
      }
    }
  }

  #remove(path: string): void {
    rmSync(path);
    try {
      for (
        let folder = dirname(path);
        !isWithin(this.#root, folder) && isWithin(folder, this.#root);
        folder = dirname(folder)
      )
        rmdirSync(folder);
    } catch {
      // The folder holds something else.
    }
  }
}
