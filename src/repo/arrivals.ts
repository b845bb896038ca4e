import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Authorship, authorshipOf } from './authorship.js';
import type { Git } from './git.js';
import { mergeBase } from './revisions.js';

export interface Position {
  head?: string;
  branch?: string;
}

/** A change between two commits. */
export type Step = [from: string, to: string];

/** Commits that `tip` has and `other` lacks, parents first. */
function commitsBeyond(git: Git, tip: string, other: string): string[][] {
  const listing = git.ask(['rev-list', '--parents', '--topo-order', '--reverse', tip, `^${other}`, '--']);
  return listing ? listing.split('\n').map((line) => line.split(' ')) : [];
}

/** The steps that others' commits make from `start` to `tip`, leaving out those in `own`. */
function othersSteps(git: Git, start: string, tip: string, { own, originals }: Authorship): Step[] {
  const holdsOwnWork = new Set<string>();
  const cleanTips = new Set<string>();
  const singles: Step[] = [];
  for (const [commit = '', ...parents] of commitsBeyond(git, tip, start)) {
    if (own.has(commit) || parents.some((parent) => holdsOwnWork.has(parent))) {
      holdsOwnWork.add(commit);
      // The original's change is used, so whatever the agent altered in the copy stays its own.
      const original = originals.get(commit);
      if (original) singles.push([`${original}^`, original]);
      else if (!own.has(commit) && parents.length === 1) singles.push([parents[0] ?? '', commit]);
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
  const own = authorshipOf(git, [before.head, now.head], now.head, known);
  // Commits that were reset away are the agent's deletion. Those left on their own branch by a switch are not.
  const switched =
    before.branch !== now.branch &&
    (!before.branch ||
      git.ask(['merge-base', '--is-ancestor', before.head, `refs/heads/${before.branch}`]) !== undefined);
  const leaving = switched ? othersSteps(git, now.head, before.head, own).reverse() : [];
  return [...leaving.map(([from, to]): Step => [to, from]), ...othersSteps(git, before.head, now.head, own)];
}

/** What others' commits bring with a merge that is not committed yet. */
export function pendingMerge(git: Git, head: string | undefined, known: string): Step[] {
  if (!head || !existsSync(join(git.repository.gitDir, 'MERGE_HEAD'))) return [];
  return othersSteps(git, head, 'MERGE_HEAD', authorshipOf(git, ['MERGE_HEAD'], head, known));
}
