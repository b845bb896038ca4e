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
  | 'unsupported'
  | 'interrupted'
  | 'not-run';

export interface Outcome {
  status: Status;
  cause?: Cause;
  /** The cause in a few words. */
  message?: string;
}

export interface CheckResult extends Outcome {
  id: string;
  command: string;
  /** The pass was earned earlier in this session, on the same content. */
  reused: boolean;
  durationMs: number;
  exitCode?: number;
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
