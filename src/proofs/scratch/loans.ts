import { existsSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, posix, resolve } from 'node:path';
import { ignoredPaths, type Listing } from '../../repo/checkout-listing.js';
import { statOf } from '../../repo/disk.js';
import type { Git } from '../../repo/git.js';
import { repositoryAt } from '../../repo/repository.js';
import { isWithin, realFolder } from '../../system/paths.js';
import { filesUnder, namesIn } from './files.js';
import { holdsPackages, isCache, isVirtualEnvironment } from './kinds.js';

/** What the working tree has and the snapshot lacks, as paths from its top. */
export interface Loans {
  packages: string[];
  /** Settings, data, and generated or built code. */
  others: string[];
  /** Too large to copy. */
  left: string[];
}

/** Limits for one of the `others`, and for all of them. Packages have none. */
const MOST_BYTES = 256 * 2 ** 20;
const MOST_FILES = 20_000;
const MOST_BYTES_IN_ALL = 2 ** 30;

/** Infinite past the limits, where the count stops. */
function sizeOf(path: string): number {
  let [bytes, files] = [0, 0];
  for (const { size } of filesUnder(path)) {
    bytes += size;
    if (bytes > MOST_BYTES || ++files > MOST_FILES) return Number.POSITIVE_INFINITY;
  }
  return bytes;
}

/** Agents keep their other worktrees in an ignored folder. */
function holdsWorktrees(path: string, { repository }: Git): boolean {
  const isWorktree = (folder: string): boolean => repositoryAt(folder)?.commonDir === repository.commonDir;
  return (
    basename(path) === '.claude' ||
    [
      path,
      ...namesIn(path)
        .slice(0, 20)
        .map((name) => join(path, name)),
    ].some(isWorktree)
  );
}

export function findLoans(git: Git, snapshot: string, listing: Listing): Loans {
  const { root } = git.repository;
  // The pattern `node_modules/` does not cover a link, which therefore is in the snapshot and perhaps not in the base.
  const packages = listing.links.filter((path) => holdsPackages(join(root, path)));
  const loans: Loans = { packages, others: [], left: [] };
  const sizes: [string, number][] = [];
  for (const path of ignoredPaths(git, snapshot)) {
    const file = join(root, path);
    if (holdsPackages(file)) packages.push(path);
    else if (!isCache(basename(file), dirname(file)) && !holdsWorktrees(file, git)) sizes.push([path, sizeOf(file)]);
  }
  let total = 0;
  for (const [path, size] of sizes.sort(([, one], [, other]) => one - other)) {
    total += size;
    (total > MOST_BYTES_IN_ALL ? loans.left : loans.others).push(path);
  }
  return loans;
}

/** A tree's own files stand, and a package that it does not have needs nothing. */
export const fitsInto = ({ files, folders }: Listing, path: string): boolean =>
  !files.has(path) && !folders.has(path) && folders.has(posix.dirname(path));

/** Folders of packages that lie outside the working tree: behind a link, activated, or named in a command. */
export function packagesOutside(root: string, loans: Loans, texts: (string | undefined)[]): string[] {
  const linked = loans.packages.map((path) => join(root, path)).filter((path) => statOf(path)?.isSymbolicLink());
  const named = texts
    .flatMap((text = '') => [...text.split(delimiter), ...text.split(/[\s"'=]+/)])
    .filter((word) => isAbsolute(word) || word.startsWith('../'))
    .map((word) => resolve(root, word))
    .flatMap((path) => [path, dirname(path), dirname(dirname(path))]);
  const folders = [...linked, ...[...new Set(named)].filter(isVirtualEnvironment)].map(realFolder);
  return [...new Set(folders)].filter((path) => existsSync(path) && !isWithin(path, root) && !isWithin(root, path));
}

/** The `node_modules` further up that a project without its own relies on. */
export function packagesAbove(root: string): string | undefined {
  if (!existsSync(join(root, 'package.json')) || existsSync(join(root, 'node_modules'))) return undefined;
  for (let folder = dirname(root); folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, 'node_modules'))) return realFolder(join(folder, 'node_modules'));
  }
  return undefined;
}
