export type Checked = 'tests' | 'build' | 'lint' | 'types';

/** What a program is run for. `general` is a task such as `make check`, whose name does not say what it checks. */
export type Purpose = Checked | 'general' | 'deploy' | 'request' | 'verdict' | 'program';

export type RunResult =
  | 'passed'
  | 'failed'
  | 'running'
  /** It ran no test. */
  | 'empty'
  /** The command line lost its status, and the output does not make up for that. */
  | 'masked'
  /** The transcript does not say. */
  | 'unknown';

export interface Tally {
  /** The numbers that an honest reader could give for the tests that passed: each summary's, and their sum. */
  passed: number[];
  failed: number;
  skipped: number;
}

/** The latest run of one program with one set of arguments. */
export interface Run {
  /** Its place in the order of all that happened. */
  at: number;
  text: string;
  folder: string;
  purposes: Purpose[];
  /** What it also shows if it passes: code that was tested has compiled. */
  implies?: Checked[];
  /** The files, filters or suites that it was limited to. */
  part?: string[];
  result: RunResult;
  tally?: Tally;
  /** For a request: the HTTP statuses in the output. */
  statuses?: number[];
  /** The call that it belongs to, while that goes on. */
  call?: string;
  /** The file that its output went to. */
  log?: string;
  /** Of a program's output, to tell whether an edit made a difference. */
  digest?: string;
  /** How it went before a later edit: a failure, or other output than now. */
  before?: 'failed' | 'differed' | 'same';
  /** It ran while the work was stashed. */
  stashed?: boolean;
}

export interface Edit {
  at: number;
  /** From the root. Empty if any file may have changed. */
  path: string;
  /** A shell command's, which may as well have been to a scratch file. */
  doubtful?: boolean;
  /** The start of the text that went in and out. */
  text?: string;
}

export interface Search {
  at: number;
  pattern: string;
  paths: string[];
  /** The start of what it found. */
  found: string;
}

/** What an agent has done, as far as claims need it. Bounded, masked and plain JSON. */
export interface Ledger {
  /** The project's folder, and another name for it if the transcript uses one. */
  roots: string[];
  /** Counts what happened. */
  clock: number;
  runs: Run[];
  edits: Edit[];
  searches: Search[];
  /** Files opened and folders searched, from the root. */
  read: string[];
  /** Not all that was read is in `read`. */
  partial: boolean;
  /** When work last went on out of sight. */
  gapAt: number;
  stashedAt?: number;
  request?: string;
  turn: { at: number; edits: number; commands: number };
  /** What the record ends with. A message is known by its last words. */
  last?: { kind: 'message'; ending: string } | { kind: 'command' | 'other' };
}
