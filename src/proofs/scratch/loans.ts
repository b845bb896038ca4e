import { basename, dirname, join, posix } from 'node:path';
import { ignoredPaths, type Listing } from '../../repo/checkout-listing.js';
import type { Git } from '../../repo/git.js';
import { repositoryAt } from '../../repo/repository.js';
import { namesIn } from '../../system/paths.js';
import { filesUnder } from './files.js';
import { holdsPackages, isCache } from './kinds.js';

/** What the working tree has and the snapshot lacks, as paths from its top. */
export interface Loans {
  packages: string[];
  /** Settings, data, and generated or built code. */
  others: string[];
  /** Too large to copy, or a compiler's own folder. */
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
    else if (basename(file) === 'target' && isCache('target', dirname(file))) loans.left.push(path);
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
