import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { codeOf, DonewhenError } from '../system/errors.js';
import { namesIn } from '../system/paths.js';
import { whenFree } from '../system/retry.js';
import { isWellFormed } from './shapes.js';

const FORMAT_VERSION = 1;
const READ_ONLY = new Set(['EACCES', 'EPERM', 'EROFS']);

/** Any character but the plain ones, and the first letter of a name that Windows keeps for a device. */
const UNSAFE = /[^a-z0-9_-]|^(?=(?:con|prn|aux|nul|com\d|lpt\d)$)./gi;

export class DamagedRecord extends DonewhenError {
  constructor(file: string) {
    super([{ file, message: 'this record is damaged. Delete the file to start afresh.' }]);
  }
}

/** An id from outside as one safe part of a path. */
export function fileNameFor(id: string): string {
  return id.replaceAll(UNSAFE, (character) => `%${character.charCodeAt(0).toString(16)}`).slice(-150);
}

/** donewhen's files for one worktree, under its git directory. Every record carries the format's version. */
export class Store {
  readonly dir: string;
  #scratch: { dir: string; inStore: boolean } | undefined;

  constructor(gitDir: string) {
    this.dir = join(gitDir, 'donewhen');
  }

  /** Undefined when there is no such record. A damaged one is an error, because acting as if it were absent forgets a base. */
  read<T>(name: string): T | undefined {
    const file = this.#file(name);
    let record: { version?: unknown; data?: unknown } | null;
    try {
      record = JSON.parse(whenFree(() => readFileSync(file, 'utf8')));
    } catch (error) {
      if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
      throw error instanceof SyntaxError ? new DamagedRecord(file) : error;
    }
    if (Number(record?.version) > FORMAT_VERSION)
      throw new DonewhenError([{ file, message: 'a newer donewhen wrote this record. Upgrade donewhen.' }]);
    if (record?.version === FORMAT_VERSION && isWellFormed(name, record.data)) return record.data as T;
    throw new DamagedRecord(file);
  }

  /** For records whose loss only makes the gate stricter. One from a newer donewhen is still an error. */
  readUnlessDamaged<T>(name: string): T | undefined {
    try {
      return this.read<T>(name);
    } catch (error) {
      if (error instanceof DamagedRecord) return undefined;
      throw error;
    }
  }

  /** For records that only save time, where a bad one is as good as none. */
  readCache<T>(name: string): T | undefined {
    try {
      return this.read<T>(name);
    } catch {
      return undefined;
    }
  }

  /** Readers see the old record or the new one, never a part. */
  write(name: string, data: unknown): void {
    const file = this.#file(name);
    const draft = `${file}.${process.pid}.tmp`;
    mkdirSync(dirname(file), { recursive: true });
    try {
      writeFileSync(draft, JSON.stringify({ version: FORMAT_VERSION, data }));
      whenFree(() => renameSync(draft, file));
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
  }

  has(name: string): boolean {
    return existsSync(this.#file(name));
  }

  /** The names of the records in a folder. */
  list(folder: string): string[] {
    const files = namesIn(join(this.dir, folder));
    return files.filter((file) => file.endsWith('.json')).map((file) => `${folder}/${file.slice(0, -5)}`);
  }

  remove(name: string): void {
    rmSync(this.#file(name), { force: true });
  }

  /** False in a sandbox that mounts the git directory read-only. */
  get writable(): boolean {
    return this.#openScratch().inStore;
  }

  /** A folder for this run alone, which `close` removes. */
  get scratch(): string {
    return this.#openScratch().dir;
  }

  close(): void {
    try {
      if (this.#scratch) rmSync(this.#scratch.dir, { recursive: true, force: true, maxRetries: 2 });
    } catch {
      // A file that is still open must not cost the verdict. A later run removes it.
    }
    this.#scratch = undefined;
  }

  #file(name: string): string {
    return join(this.dir, `${name}.json`);
  }

  #openScratch(): { dir: string; inStore: boolean } {
    if (this.#scratch) return this.#scratch;
    try {
      mkdirSync(join(this.dir, 'scratch'), { recursive: true });
      this.#scratch = { dir: mkdtempSync(join(this.dir, 'scratch', `run-${process.pid}-`)), inStore: true };
    } catch (error) {
      // A recursive mkdir on a read-only mount reports ENOENT.
      if (!READ_ONLY.has(codeOf(error) ?? '') && codeOf(error) !== 'ENOENT') throw error;
      this.#scratch = { dir: mkdtempSync(join(tmpdir(), 'donewhen-')), inStore: false };
    }
    return this.#scratch;
  }
}
