import { copyFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../system/errors.js';
import type { RawPath } from './disk.js';
import { type Git, splitNul } from './git.js';

export interface IndexEntry {
  mode: string;
  oid: string;
}

export interface WorktreeStatus {
  head?: string;
  branch?: string;
  /** On disk, and new or different from the index. */
  touched: RawPath[];
  removed: RawPath[];
}

const STATUS = '--porcelain=v2 -z --branch --no-ahead-behind --no-renames -uall --ignore-submodules=all'.split(' ');
/** How many fields come before the path, by the first letter of a status record. */
const FIELDS: Record<string, number> = { 1: 8, u: 10, '?': 1 };

const asInput = (records: string[]): Buffer => Buffer.from(`${records.join('\0')}\0`, 'latin1');
let scratchIndexes = 0;

/** An index of donewhen's own. */
export class IndexFile {
  readonly git: Git;
  readonly path: string;
  config: string[];

  constructor(git: Git, config: string[] = [], path = join(git.store.scratch, `index-${scratchIndexes++}`)) {
    this.git = git;
    this.config = config;
    this.path = path;
  }

  /** False if there is no such index. */
  copyFrom(original: string): boolean {
    try {
      const { atime, mtimeMs } = statSync(original);
      copyFileSync(original, this.path);
      // git spots an edit made in the same second as the index by the index's own time.
      utimesSync(this.path, atime, Math.floor(mtimeMs / 1000));
      return true;
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return false;
      throw error;
    }
  }

  run(args: readonly string[], input?: Buffer, writes = false): string {
    return this.git.bytes(args, { index: this.path, config: this.config, input, writes }).toString('latin1');
  }

  /** The output for `status`, made while the caller does other work. */
  async startStatus(): Promise<string | undefined> {
    return (await this.git.start(['status', ...STATUS], { index: this.path, config: this.config }))?.toString('latin1');
  }

  status(output = this.run(['status', ...STATUS])): WorktreeStatus {
    const status: WorktreeStatus = { touched: [], removed: [] };
    for (const record of splitNul(output)) {
      if (record[0] === '#') {
        const [, key, value = ''] = record.split(' ');
        if (key === 'branch.oid' && value !== '(initial)') status.head = value;
        if (key === 'branch.head' && value !== '(detached)') status.branch = Buffer.from(value, 'latin1').toString();
        continue;
      }
      // The fourth letter compares disk and index. The third compares index and HEAD, which is of no interest here.
      const onDisk = record[0] === '1' ? record[3] : 'M';
      if (onDisk === '.') continue;
      const path = record.split(' ').slice(FIELDS[record.charAt(0)]).join(' ');
      (onDisk === 'D' ? status.removed : status.touched).push(path.replace(/\/$/, ''));
    }
    return status;
  }

  /** Sets entries without a look at the disk, dropping their flags and recorded times. Undefined removes one. */
  set(entries: Map<RawPath, IndexEntry | undefined>): void {
    const kept = [...entries].flatMap(([path, entry]) => (entry ? [`${entry.mode} ${entry.oid}\t${path}`] : []));
    const removed = [...entries].flatMap(([path, entry]) => (entry ? [] : [path]));
    if (removed.length > 0) this.run(['update-index', '--force-remove', '-z', '--stdin'], asInput(removed));
    if (kept.length > 0) this.run(['update-index', '-z', '--index-info'], asInput(kept));
  }

  /** Stores these files as they are on disk. */
  add(paths: RawPath[]): void {
    if (paths.length === 0) return;
    this.run(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], asInput(paths), true);
  }

  /** Keeps `status` from opening these files. */
  neverRead(paths: RawPath[]): void {
    if (paths.length > 0) this.run(['update-index', '--assume-unchanged', '-z', '--stdin'], asInput(paths));
  }

  writeTree(): string {
    // A partial clone lacks blobs, and asking for them would fetch them.
    return this.run(['write-tree', '--missing-ok'], undefined, true).trim();
  }
}

export function writeBlob(git: Git, content: Buffer | string): string {
  return git.text(['hash-object', '-w', '--no-filters', '--stdin'], { input: content, writes: true });
}
