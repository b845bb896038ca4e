import type { Status } from '../../checks/result.js';

export interface Violation {
  /** `step-1`, `anti-goal-2`, `criterion-1` */
  obligation: string;
  kind: 'step' | 'anti-goal' | 'criterion';
  /** The obligation's own words. */
  text: string;
  path: string;
  line: number;
  /** The change leaves it out, so `path` and `line` are where the plan asks for it. */
  omitted: boolean;
  /** The reviewer's words. */
  message: string;
}

export interface ReviewOutcome {
  status: Status;
  violations: Violation[];
  /** How many findings pointed at no such obligation, file or line. */
  dropped: number;
  /** Why the change, or a part of it, was not reviewed. */
  problem?: string;
}

export const notReviewed = (problem: string): ReviewOutcome => ({
  status: 'unverified',
  violations: [],
  dropped: 0,
  problem,
});
