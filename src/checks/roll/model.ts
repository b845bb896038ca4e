export type TestStatus = 'passed' | 'failed' | 'skipped';

export type TestCounts = Record<TestStatus, number>;

/** One test in one run. Its runner, file and name are the same in any checkout of the same code. */
export interface TestRun {
  runner: string;
  /** From the top of the tree, with forward slashes. Absent if there is no telling. */
  file?: string;
  /** The suites around it, then its own title. */
  name: string[];
  status: TestStatus;
  line?: number;
  /** For a failure: its first lines, masked. */
  message?: string;
}

/** A file or package whose tests never began, as it did not load or compile. */
export interface Breakage {
  file?: string;
  message: string;
}

/** Which tests one run of a check ran. */
export interface Roll {
  runners: string[];
  counts: TestCounts;
  /** Absent if the runner gives counts only. */
  tests?: TestRun[];
  broken: Breakage[];
  /** False if a runner gave up early, after a first failure for instance, so that a test's absence says nothing. */
  complete: boolean;
  /** Tests outside the selection were left out. */
  narrowed: boolean;
}

/** The part of a check's tests that is wanted. It never adds to what the command would run. */
export type Selection = { files: string[] } | { tests: TestRun[] };
