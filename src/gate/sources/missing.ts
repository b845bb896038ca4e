import { type Dirent, existsSync, readdirSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { pathMatcher } from '../../system/globs.js';
import { isGlob, mustExist, patternsOf, type Sources } from './entries.js';

const MOST_ENTRIES = 50_000;

function list(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** A search that gives up has not shown that the file is missing. */
function mayMatchOnDisk(root: string, glob: string): boolean {
  const parts = glob.replace(/^\.?\//, '').split('/');
  const fixed = parts.splice(0, parts.findIndex(isGlob));
  const matches = pathMatcher([parts.join('/')]);
  const folders = [''];
  let seen = 0;
  for (const folder of folders) {
    for (const entry of list(resolve(root, ...fixed, folder))) {
      const path = posix.join(folder, entry.name);
      if (++seen > MOST_ENTRIES || (!entry.isDirectory() && matches(path))) return true;
      if (entry.isDirectory() && entry.name !== '.git') folders.push(path);
    }
  }
  return false;
}

/** On disk and not in git, since a source may be generated, installed, or outside the repository. */
export function isPresent(root: string, pattern: string): boolean {
  const literal = [pattern, `./${pattern}`].some((path) => existsSync(resolve(root, path)));
  return literal || (isGlob(pattern) && mayMatchOnDisk(root, pattern));
}

export function missingSources(root: string, { authoritative }: Sources): string[] {
  return patternsOf(authoritative).filter((pattern) => mustExist(pattern) && !isPresent(root, pattern));
}
