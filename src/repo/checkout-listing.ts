import { posix } from 'node:path';
import { MODES } from './diff.js';
import { readablePath } from './disk.js';
import { type Git, splitNul } from './git.js';
import { IndexFile } from './index-file.js';

/** The paths of a tree, by what they are. */
export interface Listing {
  /** All but folders. */
  files: Set<string>;
  /** The top is `.`. */
  folders: Set<string>;
  links: string[];
  submodules: string[];
}

export function listTree(git: Git, tree: string): Listing {
  const listing: Listing = { files: new Set(), folders: new Set(['.']), links: [], submodules: [] };
  for (const record of splitNul(git.text(['ls-tree', '-r', '-t', '-z', tree]))) {
    const path = record.slice(record.indexOf('\t') + 1);
    (record.startsWith('04') ? listing.folders : listing.files).add(path);
    if (record.startsWith(MODES.symlink)) listing.links.push(path);
    if (record.startsWith(MODES.repository)) listing.submodules.push(path);
  }
  return listing;
}

/** The folders that a path lies in, nearest first, ending with `.`. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' ? [folder] : [folder, ...foldersAbove(folder)];
}

/** What git ignores in the working tree and the snapshot lacks. A folder stands for all that it holds. */
export function ignoredPaths(git: Git, snapshot: string): string[] {
  const index = new IndexFile(git);
  index.run(['read-tree', snapshot]);
  const listed = index.run(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  const paths = new Set(splitNul(listed).map((path) => readablePath(path).replace(/\/$/, '')));
  return [...paths].filter((path) => !foldersAbove(path).some((folder) => paths.has(folder)));
}
