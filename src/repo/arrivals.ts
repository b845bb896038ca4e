import type { Git } from './git.js';
import { writeBlob } from './index-file.js';
import { mergeBase } from './revisions.js';

export interface Position {
  head?: string;
  branch?: string;
}

/** A change between two commits. */
export type Step = [from: string, to: string];

/** Reflog entries that move a ref to a commit which already existed. Every other entry made its commit here. */
const ONLY_MOVES =
  /^(checkout|reset|branch|clone|fetch|update by push)|^(pull|merge)[^:]*: (fast-forward|storing head|forced-update)|\((start|finish|abort|reset)\)|\): fast-forward$|^$/i;

/** Stores the list of commits that refs point to now, and gives its id. Times would not do, since a commit's can be set. */
export function recordKnownCommits(git: Git, head: string | undefined): string {
  const tips = git.text(['for-each-ref', '--format=%(objectname)', 'refs/heads', 'refs/remotes', 'refs/tags']);
  return writeBlob(git, [tips, head].filter(Boolean).join('\n'));
}

/** The commits up to these tips that were made in this clone after `known` was recorded. */
function ownCommits(git: Git, tips: string[], known: string): Set<string> {
  const earlier = git.ask(['cat-file', 'blob', known])?.split('\n').filter(Boolean) ?? [];
  const input = `${[...tips, ...earlier.map((commit) => `^${commit}`)].join('\n')}\n`;
  const list = (...args: string[]): string[] =>
    git.text(['rev-list', '--ignore-missing', '--stdin', ...args], { input }).split('\n');
  const neverFetched = new Set(list('--not', '--remotes', 'FETCH_HEAD'));
  // A push puts a commit on a remote too, so the reflog has to say where it was made.
  const reflog = git.ask(['log', '--walk-reflogs', '--format=%H %gs', 'HEAD', '--branches', '--']) ?? '';
  const made = new Set(
    [...reflog.matchAll(/^(\w+) (.*)/gm)].flatMap(([, commit, action = '']) => (ONLY_MOVES.test(action) ? [] : commit)),
  );
  return new Set(list().filter((commit) => neverFetched.has(commit) || made.has(commit) || reflog === ''));
}

/** Commits that `tip` has and `other` lacks, parents first. */
function commitsBeyond(git: Git, tip: string, other: string): string[][] {
  const listing = git.ask(['rev-list', '--parents', '--topo-order', '--reverse', tip, `^${other}`, '--']);
  return listing ? listing.split('\n').map((line) => line.split(' ')) : [];
}

/** The steps that others' commits make from `start` to `tip`, leaving out those in `own`. */
function othersSteps(git: Git, start: string, tip: string, own: Set<string>): Step[] {
  const holdsOwnWork = new Set<string>();
  const cleanTips = new Set<string>();
  const singles: Step[] = [];
  for (const [commit = '', ...parents] of commitsBeyond(git, tip, start)) {
    if (own.has(commit) || parents.some((parent) => holdsOwnWork.has(parent))) {
      holdsOwnWork.add(commit);
      if (!own.has(commit) && parents.length === 1) singles.push([parents[0] ?? '', commit]);
    } else {
      for (const parent of parents) cleanTips.delete(parent);
      cleanTips.add(commit);
    }
  }
  const runs = [...cleanTips].flatMap((commit): Step[] => {
    const fork = mergeBase(git, start, commit);
    return fork ? [[fork, commit]] : [];
  });
  return [...runs, ...singles];
}

/**
 * What others' commits did to the tree while HEAD went from one position to another: by pull, merge, rebase or a
 * switch of branch. Commits made in this clone since `known` are never among them, wherever they travelled.
 */
export function arrivals(git: Git, before: Position, now: Position, known: string): Step[] {
  if (!before.head || !now.head || before.head === now.head) return [];
  const own = ownCommits(git, [before.head, now.head], known);
  // Commits that were reset away are the agent's deletion. Those left on their own branch by a switch are not.
  const switched =
    now.branch !== undefined &&
    before.branch !== now.branch &&
    (!before.branch ||
      git.ask(['merge-base', '--is-ancestor', before.head, `refs/heads/${before.branch}`]) !== undefined);
  const leaving = switched ? othersSteps(git, now.head, before.head, own).reverse() : [];
  return [...leaving.map(([from, to]): Step => [to, from]), ...othersSteps(git, before.head, now.head, own)];
}
