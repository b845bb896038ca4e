import { pendingMerge } from '../../repo/arrivals.js';
import type { Git } from '../../repo/git.js';
import { transplant } from '../../repo/transplant.js';
import { atBaseline, type Base } from '../base.js';
import type { Session } from './record.js';
import { withoutUnsettled } from './unsettled.js';

/** What a session's work is held against right now. Neither correction is stored, since each can be undone. */
export function sessionBase(git: Git, { id, baseline, turnStart, reason }: Session): { base: Base; turnStart: string } {
  const merging = pendingMerge(git, baseline.head, baseline.known);
  const correct = (tree: string): string =>
    withoutUnsettled(
      git,
      id,
      merging.reduce((onto, [from, to]) => transplant(git, onto, from, to), tree),
    );
  const tree = correct(baseline.tree);
  return {
    base: atBaseline({ ...baseline, tree }, reason),
    turnStart: turnStart === baseline.tree ? tree : correct(turnStart),
  };
}
