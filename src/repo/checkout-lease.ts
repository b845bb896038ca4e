import { mkdirSync, readdirSync, renameSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { shortId } from '../system/hash.js';
import { endOrphansOf } from '../system/process.js';
import { isAlive } from '../system/process-tree.js';
import { dispose, isOurs, makeRunFolder, temporaryFolder } from './checkout-folder.js';
import { statOf } from './disk.js';

/** A folder that nobody else uses until it is given back. */
export interface Lease {
  folder: string;
  /** A folder of few files is removed. A larger one is kept, so that the next run pays only for what changed. */
  release(files: number): void;
}

const MOST_FILES_TO_REDO = 1000;
const MOST_KEPT = 3;
const KEPT_MS = 2 * 24 * 3600_000;
/** What compilers keep in a folder only grows, so even one in daily use is begun afresh. */
const LIFE_MS = 7 * 24 * 3600_000;
/** A folder holds one token, `idle` or `held-PID`. It changes hands by a rename, which only one process can win. */
const IDLE = 'idle';
const HELD = 'held-';

const prefix = (): string => `donewhen-scratch-${shortId([hostname(), process.getuid?.()])}-`;
const ownToken = (folder: string): string => join(folder, `${HELD}${process.pid}`);
const ageOf = (folder: string): number => Date.now() - (statOf(folder)?.mtimeMs ?? 0);

function succeeds(step: () => void): boolean {
  try {
    step();
    return true;
  } catch {
    return false;
  }
}

function tokenOf(folder: string): string | undefined {
  let names: string[] = [];
  succeeds(() => (names = readdirSync(folder)));
  return names.find((name) => name === IDLE || name.startsWith(HELD));
}

/** It leaves its name at once, so that nobody takes up what is half removed. */
function remove(folder: string, project: string, files: number): void {
  succeeds(() => {
    const bin = makeRunFolder(project);
    succeeds(() => renameSync(folder, join(bin, 'old')));
    dispose(bin, files);
  });
}

/** Removes the folders of runs that were killed, those unused for long, and all but the latest few. */
function evict(parent: string, project: string): void {
  const folders = readdirSync(parent)
    .filter((name) => name.startsWith(prefix()))
    .map((name) => join(parent, name))
    .filter(isOurs)
    .sort((one, other) => ageOf(one) - ageOf(other));
  for (const [rank, folder] of folders.entries()) {
    const token = tokenOf(folder);
    const holder = Number(token?.slice(HELD.length));
    const killed = holder > 0 && !isAlive(holder);
    const isSurplus =
      token === IDLE && (rank >= MOST_KEPT || Date.now() - (statOf(folder)?.birthtimeMs || Date.now()) > LIFE_MS);
    if (!killed && !isSurplus && ageOf(folder) < KEPT_MS) continue;
    if (token && !succeeds(() => renameSync(join(folder, token), ownToken(folder)))) continue;
    if (killed) endOrphansOf(holder);
    remove(folder, project, Number.POSITIVE_INFINITY);
  }
}

function claim(folder: string): boolean {
  if (succeeds(() => mkdirSync(folder, { mode: 0o700 }))) return succeeds(() => writeFileSync(ownToken(folder), ''));
  const isPrivate = isOurs(folder) && statOf(folder)?.isDirectory();
  return Boolean(isPrivate) && succeeds(() => renameSync(join(folder, IDLE), ownToken(folder)));
}

/** A project's kept folder, or while another run has that, one for this run alone. */
export function leaseFolder(project: string): Lease {
  const parent = temporaryFolder(project);
  const folder = join(parent, `${prefix()}${shortId(project)}`);
  evict(parent, project);
  if (!claim(folder)) {
    const spare = makeRunFolder(project);
    return { folder: spare, release: (files) => dispose(spare, files) };
  }
  return {
    folder,
    release(files) {
      const keep = (): void => {
        renameSync(ownToken(folder), join(folder, IDLE));
        utimesSync(folder, new Date(), new Date());
      };
      if (files <= MOST_FILES_TO_REDO || !succeeds(keep)) remove(folder, project, files);
      else succeeds(() => evict(parent, project));
    },
  };
}
