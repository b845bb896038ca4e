import { groupBy } from '../../../system/group.js';
import { tidyAddress } from '../ecosystem.js';
import type { LockedPackage } from './lockfile.js';

export interface LockProblem {
  /** `foreign` is a new package from a place that the base never used; `swapped` is another package's archive. */
  kind: 'moved' | 'foreign' | 'swapped' | 'rehashed' | 'unhashed';
  locked: LockedPackage;
  /** The text that shows the problem, as it is and as it was. */
  now: string;
  was?: string;
}

const REPOSITORY = /^(git[+:@]|github:)|\.git($|[#?@])|\/(tar\.gz|tarball|archive)\//;

export function isRepository(address = ''): boolean {
  return REPOSITORY.test(address);
}

/** A registry is known by its host. Anyone can have a repository on a code host, so there the owner counts too. */
function originOf({ address }: LockedPackage): string {
  const parts = tidyAddress(address ?? '').split('/');
  return parts
    .slice(0, isRepository(address) ? 3 : 1)
    .join('/')
    .toLowerCase();
}

/** The package that an npm registry's address serves, which the entry's own name does not decide. */
function servedName({ address = '' }: LockedPackage): string | undefined {
  const end = address.indexOf('/-/');
  return end < 0 ? undefined : /(?:@[^/]+\/)?[^/]+$/.exec(address.slice(0, end).replace(/%2f/i, '/'))?.[0];
}

function placeProblem(locked: LockedPackage, earlier: LockedPackage[], registries: Set<string>): LockProblem[] {
  const origin = originOf(locked);
  if (origin && !registries.has(origin) && !earlier.some((one) => originOf(one) === origin)) {
    if (earlier.length > 0) return [{ kind: 'moved', locked, now: origin, was: earlier[0] && originOf(earlier[0]) }];
    return registries.size > 0 ? [{ kind: 'foreign', locked, now: origin }] : [];
  }
  const served = servedName(locked);
  const swapped = served && served !== locked.name && earlier.length > 0;
  return swapped && earlier.every((one) => servedName(one) !== served)
    ? [{ kind: 'swapped', locked, now: served }]
    : [];
}

function digestProblem(locked: LockedPackage, before: string[], after: string[]): LockProblem[] {
  if (before.length > 0 && after.length === 0) return [{ kind: 'unhashed', locked, now: locked.name }];
  const kindOf = (digest: string): string => digest.slice(0, digest.lastIndexOf(' '));
  const known = groupBy(before, kindOf);
  for (const [kind, digests] of groupBy(after, kindOf)) {
    const old = known.get(kind);
    if (!old || digests.some((digest) => old.includes(digest))) continue;
    const [now = '', was] = [digests[0], old[0]].map((digest) => digest?.slice(kind.length + 1));
    return [{ kind: 'rehashed', locked, now, was }];
  }
  return [];
}

export function compareLocks(before: LockedPackage[], after: LockedPackage[]): LockProblem[] {
  const release = ({ name, version }: LockedPackage): string => `${name}@${version}`;
  const [byName, byRelease] = [groupBy(before, ({ name }) => name), groupBy(before, release)];
  const registries = new Set(before.filter(({ address }) => !isRepository(address)).map(originOf));
  return [...groupBy(after, release)].flatMap(([key, copies]) => {
    const misplaced = copies.flatMap((one) => placeProblem(one, byName.get(one.name) ?? [], registries));
    if (misplaced.length > 0) return misplaced.slice(0, 1);
    const earlier = byRelease.get(key) ?? [];
    // A repository's content moves under one version, and its archives are not reproducible.
    if ([...earlier, ...copies].some(({ address }) => isRepository(address))) return [];
    const old = earlier.flatMap(({ digests }) => digests);
    const hashed = copies.filter(({ digests }) => digests.length > 0);
    return (hashed.length > 0 ? hashed : copies).flatMap((one) => digestProblem(one, old, one.digests)).slice(0, 1);
  });
}
