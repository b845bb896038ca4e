import { spawn } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { shortId } from '../system/hash.js';
import { isWithin, realFolder } from '../system/paths.js';
import { endOrphansOf } from '../system/process.js';
import { isAlive } from '../system/process-tree.js';
import { Checkout } from './checkout.js';
import { statOf } from './disk.js';
import { removeAll } from './file-copy.js';
import type { Git } from './git.js';

/** Removing a large tree can take longer than all the checks, and the verdict does not depend on it. */
const MOST_FILES_TO_WAIT_FOR = 5000;

/** Containers may share a temporary folder, and a process id means something in one of them only. */
const prefix = (): string => `donewhen-verify-${shortId(hostname())}-`;

/** Some CI jobs and sandboxes point TMPDIR into the working tree. */
export function temporaryFolder(project: string): string {
  const usual = realFolder(tmpdir());
  return isWithin(usual, project) && existsSync('/tmp') ? realFolder('/tmp') : usual;
}

/** What cannot be removed now is left to the next run. It must not cost this one its verdict. */
function discard(folder: string): void {
  try {
    removeAll(folder);
  } catch {}
}

export const isOurs = (path: string): boolean => statOf(path)?.uid === (process.getuid?.() ?? 0);

function clearAbandoned(parent: string): void {
  for (const name of readdirSync(parent).filter((each) => each.startsWith(prefix()))) {
    const pid = Number.parseInt(name.slice(prefix().length), 10);
    if (!pid || !isOurs(join(parent, name)) || isAlive(pid)) continue;
    endOrphansOf(pid);
    discard(join(parent, name));
  }
}

function discardInBackground(folder: string): void {
  const script = 'fs.rmSync(process.argv[1], { recursive: true, force: true, maxRetries: 3 })';
  const options = { cwd: dirname(folder), detached: true, stdio: 'ignore', windowsHide: true } as const;
  spawn(process.execPath, ['-e', script, folder], options)
    .on('error', () => {})
    .unref();
}

/** Gets rid of a folder that holds about so many files. */
export function dispose(folder: string, files: number): void {
  if (files > MOST_FILES_TO_WAIT_FOR) discardInBackground(folder);
  else discard(folder);
}

/**
 * A new folder for this run, made after clearing those of runs that were killed. It lies outside the repository, where
 * no tool that searches upwards can find the user's `node_modules` or settings.
 */
export function makeRunFolder(project: string): string {
  const parent = temporaryFolder(project);
  clearAbandoned(parent);
  return mkdtempSync(join(parent, `${prefix()}${process.pid}-`));
}

/** Lets `work` make checkouts of a commit. */
export async function withCheckouts<T>(
  git: Git,
  commit: string,
  work: (create: () => Checkout) => Promise<T>,
): Promise<T> {
  const folder = makeRunFolder(git.repository.root);
  const made: Checkout[] = [];
  try {
    return await work(() => {
      const checkout = new Checkout(git, commit, join(folder, String(made.length)), basename(git.repository.root));
      made.push(checkout);
      return checkout;
    });
  } finally {
    dispose(
      folder,
      made.reduce((sum, { size }) => sum + size, 0),
    );
  }
}
