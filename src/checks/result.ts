import type { Check } from '../contract/model.js';
import type { Details } from './details.js';
import type { TestCounts } from './roll/model.js';

export type Status = 'passed' | 'failed' | 'unverified';

/** Why a check did not pass. */
export type Cause =
  | 'exit-code'
  | 'output'
  | 'timed-out'
  | 'watch-mode'
  | 'tree-changed'
  | 'missing-file'
  | 'missing-program'
  | 'unreadable-output'
  | 'content'
  | 'unreadable-content'
  | 'response'
  | 'redirected'
  | 'page'
  | 'no-answer'
  | 'unreachable'
  | 'unbound'
  | 'port-busy'
  | 'missing-browser'
  | 'missing-variable'
  | 'setup-failed'
  | 'source-changed'
  | 'no-tests'
  | 'flaky'
  | 'not-red'
  | 'unproven'
  | 'review'
  | 'interrupted'
  | 'not-run';

export interface Outcome {
  status: Status;
  cause?: Cause;
  /** The cause in a few words. */
  message?: string;
}

interface FailedTest {
  file?: string;
  /** With the suites around it. */
  name: string;
  line?: number;
}

/** What is known of the tests that a command ran. */
export interface Tally {
  tests?: TestCounts & { runners: string[] };
  /** The first twenty. */
  failedTests?: FailedTest[];
  /** It evidently runs tests, but gave nothing to count them by. */
  uncounted?: true;
}

/** What running a check found out. Nothing in it but the tally is masked yet. */
export interface Ran extends Outcome, Details, Tally {
  exitCode?: number;
  signal?: string;
  /** Lines that explain the outcome, besides those of the output. */
  explanation?: string[];
  screenshot?: Buffer;
}

export interface CheckResult extends Omit<Ran, 'explanation' | 'screenshot'> {
  id: string;
  kind: Check['kind'];
  command: string;
  /** The pass was earned earlier in this session, on the same content. */
  reused: boolean;
  /** Absent if the check did not run. */
  startedAt?: string;
  durationMs: number;
  /** The lines of the output that say what went wrong. */
  excerpt?: string[];
  /** The file that holds the output. */
  log?: string;
}

export const PASSED: Outcome = { status: 'passed' };
export const failed = (cause: Cause, message: string): Outcome => ({ status: 'failed', cause, message });
export const unverified = (cause: Cause, message: string): Outcome => ({ status: 'unverified', cause, message });

/** One failure fails the whole, and an empty list proves nothing. */
export function worstOf(statuses: readonly Status[]): Status {
  if (statuses.includes('failed')) return 'failed';
  return statuses.length === 0 || statuses.includes('unverified') ? 'unverified' : 'passed';
}

/** The first failure, or else the first outcome that is not a pass. */
export function worstOutcome(outcomes: readonly Outcome[]): Outcome {
  const first = (status: Status): Outcome | undefined => outcomes.find((outcome) => outcome.status === status);
  return first('failed') ?? first('unverified') ?? PASSED;
}
