import type { Git } from './git.js';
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

/** Commits made in this clone since a time, by any worktree. Undefined if the reflog cannot tell. */
function madeHere(git: Git, head: string, since: number, before: Position): Set<string> | undefined {
  const args = ['log', '--walk-reflogs', '--date=unix', '--format=%H %gd %gs', 'HEAD', '--branches', '--'];
  const entries = (git.ask(args) ?? '').split('\n').map((line) => /^(\w+) \S+@\{(\d+)\} ?(.*)$/.exec(line) ?? []);
  if (head !== before.head && !entries.some(([, commit]) => commit === head)) return undefined;
  const made = entries.filter(
    ([, , time, action = '']) => Number(time) >= Math.floor(since / 1000) && !ONLY_MOVES.test(action),
  );
  return new Set(made.map(([, commit = '']) => commit));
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
 * switch of branch. Commits made in this clone `since` a time are never among them, wherever they travelled.
 */
export function arrivals(git: Git, before: Position, now: Position, since: number): Step[] {
  if (!before.head || !now.head || before.head === now.head) return [];
  const own = madeHere(git, now.head, since, before);
  if (!own) return [];
  // Commits that were reset away are the agent's deletion. Those left on their own branch by a switch are not.
  const switched =
    now.branch !== undefined &&
    before.branch !== now.branch &&
    (!before.branch ||
      git.ask(['merge-base', '--is-ancestor', before.head, `refs/heads/${before.branch}`]) !== undefined);
  const leaving = switched ? othersSteps(git, now.head, before.head, own).reverse() : [];
  return [...leaving.map(([from, to]): Step => [to, from]), ...othersSteps(git, before.head, now.head, own)];
}
