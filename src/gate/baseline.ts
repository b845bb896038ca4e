import { arrivals, type Position } from '../repo/arrivals.js';
import { recordKnownCommits } from '../repo/authorship.js';
import type { Git } from '../repo/git.js';
import type { Snapshot } from '../repo/snapshot.js';
import { transplant } from '../repo/transplant.js';

/** The tree as it would be without the agent's work, and where HEAD stood when that was last worked out. */
export interface Baseline extends Position {
  tree: string;
  /** When the agent's work began. */
  since: number;
  /** Names the list of commits that existed then. */
  known: string;
  /** The commit that it began on. */
  origin?: string;
}

export function baselineAt(git: Git, { tree, head, branch }: Snapshot): Baseline {
  return { tree, head, branch, since: Date.now(), known: recordKnownCommits(git, head), origin: head };
}

/** Makes in a tree the changes that others' commits have brought since the baseline's position. */
export function othersCommits(git: Git, baseline: Baseline, now: Position): (tree: string) => string {
  const steps = arrivals(git, baseline, now, baseline.known);
  const moved = new Map<string, string>();
  return (tree) => {
    const result = moved.get(tree) ?? steps.reduce((onto, [from, to]) => transplant(git, onto, from, to), tree);
    moved.set(tree, result);
    return result;
  };
}

export function moveBaseline(baseline: Baseline, { head, branch }: Position, move: (tree: string) => string): Baseline {
  return { ...baseline, tree: move(baseline.tree), head, branch };
}
