import type { Roll } from '../checks/roll/model.js';
import type { RerunResult } from '../checks/second-run.js';
import type { Check } from '../contract/model.js';
import type { GuardContext } from '../guards/rule.js';
import type { Git } from '../repo/git.js';
import type { Trials } from './trials.js';

/** A check's result, with what running it on other trees showed. Tests are named by file and title. */
export interface ProvenCheck extends RerunResult {
  /** Every failure is one that the base has too, and the check is not the task's own. */
  failedBefore?: boolean;
  /** The first few of each. */
  newFailures?: string[];
  oldFailures?: string[];
  /** How many tests it ran on the base, where all of them are known. */
  ranBefore?: number;
  /** For `fails_before`: it was seen to fail on the base. */
  redBefore?: boolean;
}

/** A check as it went on the snapshot. */
export interface Witness {
  check: Check;
  result: ProvenCheck;
  roll?: Roll;
  /** It is the work that was asked for, so no failure of it is excused. */
  isTask: boolean;
}

/** What the proofs are about. */
export interface Scene {
  git: Git;
  base: string;
  snapshot: string;
  /** The guards' own, so that what they parsed is not parsed again. */
  guards: GuardContext;
  trials: Trials;
  note(text: string): void;
}
