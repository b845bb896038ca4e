import type { Breakage, TestCounts } from './model.js';
import type { HeardTest } from './protocol.js';

/** What one runner's process, report file or summary said. Files are absolute, and nothing is masked yet. */
export interface Run {
  runner: string;
  tests: HeardTest[];
  /** In place of the tests, where only their numbers are known. */
  counts?: TestCounts;
  broken: Breakage[];
  /** `cut`: it never said that it had finished. */
  ending: 'complete' | 'gave-up' | 'cut';
  narrowed?: boolean;
  /** Passes in the runner's own summary that are no tests. */
  padding?: number;
  /** How it was called, if a listener was there to see. Null for a worker of another run. */
  args?: string[] | null;
}

export const newRun = (runner: string, rest: Partial<Run> = {}): Run => ({
  runner,
  tests: [],
  broken: [],
  ending: 'complete',
  ...rest,
});

export function countsOf(runs: readonly Pick<Run, 'tests' | 'counts'>[]): TestCounts {
  const total = { passed: 0, failed: 0, skipped: 0 };
  for (const { tests, counts } of runs) {
    if (counts) for (const status of ['passed', 'failed', 'skipped'] as const) total[status] += counts[status];
    else for (const { status } of tests) total[status]++;
  }
  return total;
}
