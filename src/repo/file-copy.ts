import {
  chmodSync,
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { isAbsolute } from 'node:path';
import { codeOf } from '../system/errors.js';
import { statOf } from './disk.js';

/** Package managers on Windows link folders by junctions, which unlike other links need no privilege. */
function copyLink(from: Buffer, to: Buffer): void {
  const target = readlinkSync(from, 'buffer');
  const isJunction = process.platform === 'win32' && isAbsolute(target.toString()) && statOf(target)?.isDirectory();
  symlinkSync(target, to, isJunction ? 'junction' : undefined);
}

/** Copies one file, link or empty folder. Times are kept, or a build tool would take its outputs for stale. */
export function copyEntry(from: Buffer, to: Buffer): void {
  const stats = lstatSync(from);
  if (stats.isDirectory()) mkdirSync(to, { recursive: true });
  else if (stats.isSymbolicLink()) copyLink(from, to);
  else if (stats.isFile()) {
    copyFileSync(from, to, constants.COPYFILE_FICLONE);
    utimesSync(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
  }
}

function unlock(path: Buffer): void {
  if (!statOf(path)?.isDirectory()) return;
  chmodSync(path, 0o700);
  for (const name of readdirSync(path, 'buffer')) unlock(Buffer.concat([path, Buffer.from('/'), name]));
}

/** Removes a path and all under it, read-only folders too. No link is followed. */
export function removeAll(path: Buffer | string): void {
  const remove = (): void => rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  try {
    remove();
  } catch (error) {
    if (!['EACCES', 'EPERM', 'ENOTEMPTY'].includes(codeOf(error) ?? '')) throw error;
    unlock(Buffer.from(path));
    remove();
  }
}
