import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';

/** Whether a path is a folder or lies under it. */
export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** Windows spells one folder with either case and either slash. */
export function isSamePath(one: string, other: string): boolean {
  return relative(one, other) === '';
}

/** What a folder holds. Nothing, if it is no folder. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Without links, as far as it exists. */
export function realFolder(folder: string): string {
  if (existsSync(folder)) return realpathSync.native(folder);
  return dirname(folder) === folder ? folder : join(realFolder(dirname(folder)), basename(folder));
}

/** A file's name as git has it where it lies under `root`, and its absolute name otherwise. It need not exist. */
export function pathFrom(root: string, file: string): string {
  const real = join(realFolder(dirname(file)), basename(file));
  return isWithin(real, root) ? relative(root, real).replaceAll(sep, '/') : real;
}
