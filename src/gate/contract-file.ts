import { existsSync, realpathSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import type { Change } from '../repo/change.js';
import { pathFrom } from '../system/paths.js';

/** The file that a contract's path leads to on disk, through any link. */
export function linkTarget(root: string, path: string): string {
  const file = resolve(root, path);
  return existsSync(file) ? pathFrom(root, realpathSync.native(file)) : path;
}

/** The text that the base has at a path. `current` is the answer unless the change touches the file. */
export function textAtBase(change: Change, paths: string[], current: string | undefined): string | undefined {
  const changed = paths.map((path) => change.files.find((file) => file.path === path)).find(Boolean);
  if (!changed) return current;
  const text = change.before.read([changed.path]).get(changed.path);
  if (text === undefined || changed.before?.kind !== 'symlink') return text;
  const target = posix.join(posix.dirname(changed.path), text);
  return change.before.read([target]).get(target);
}
