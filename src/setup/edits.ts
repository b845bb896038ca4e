import { existsSync, mkdirSync, readFileSync, realpathSync, rmdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { writeFileSync } from 'atomically';
import { DonewhenError } from '../system/errors.js';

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

export interface Edit {
  file: string;
  what: string;
  /** Undefined stands for no file. */
  before?: string;
  after?: string;
}

/** Edits that are all worked out before any is written, so that one bad file changes nothing. */
export class Edits {
  readonly #root: string;
  readonly #byPath = new Map<string, Edit>();

  constructor(root: string) {
    this.#root = root;
  }

  change(file: string, what: string, edit: (text: string | undefined) => string | undefined): void {
    const named = locate(this.#root, file);
    // CLAUDE.md is often a link to AGENTS.md.
    const path = existsSync(named) ? realpathSync(named) : named;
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
        folder.length > this.#root.length && folder.startsWith(this.#root);
        folder = dirname(folder)
      )
        rmdirSync(folder);
    } catch {
      // The folder holds something else.
    }
  }
}
