/** A string goes to the shell; a list is argv. */
export type Command = string | string[];

export interface CheckBase {
  id: string;
  timeoutMs: number;
  parallel: boolean;
  /** Paths that cannot affect the check. */
  ignores: string[];
  /** Paths that the check generates. */
  outputs: string[];
  failsBefore: boolean;
  /** Text is compared byte for byte, and nothing is read into an exit code or a silence. */
  literal?: boolean;
  /** Expected values are treated as secrets: left out of messages, and masked in output. */
  discreet?: boolean;
  line?: number;
}

/** Where a check's processes start. */
export interface Launch {
  cwd?: string;
  env: Record<string, string>;
}

export interface CommandCheck extends CheckBase, Launch {
  kind: 'command';
  run: Command;
  stdin?: string;
  /** How much of the end of each stream is kept as evidence. A literal check sees no more than that. */
  maxOutputBytes?: number;
  expect: CommandExpectation;
  /** JUnit XML or TAP files that the command writes, from its folder. Globs are allowed. */
  report?: string[];
  /** How often a failure is run again, a pass then counting as one. */
  retries?: number;
}

export interface CommandExpectation {
  exit: number[];
  output: OutputExpectation[];
  /** How many tests the output must report as passed. */
  passed?: number;
}

export interface OutputExpectation {
  stream: 'stdout' | 'stderr';
  test: 'contains' | 'equals' | 'matches';
  value: string;
}

/** Something that a file or a response body must satisfy. */
export type ContentAssertion =
  | { test: 'contains' | 'equals' | 'sha256'; value: string }
  | { test: 'jsonPointerEquals'; pointer: string; value: unknown }
  | { test: 'jsonPointerExists'; pointer: string };

export interface FileCheck extends CheckBase {
  kind: 'file';
  path: string;
  maxBytes: number;
  /** Empty if the file need only exist. */
  content: ContentAssertion[];
}

/** A check of a running app. */
export interface AppCheck extends CheckBase, Launch {
  /** May hold `$PORT` if the check has `serve`. */
  url: string;
  serve?: Command;
  /** A path that answers with 2xx once the served app is ready. */
  ready?: string;
  /** Whether the app must be shown to be the snapshot's: by `serve`, or by naming its commit. */
  bind: boolean;
}

export interface HttpCheck extends AppCheck {
  kind: 'http';
  method: string;
  headers: Record<string, string>;
  body?: string;
  commitHeader: string;
  maxBytes: number;
  statuses: number[];
  /** Names are in lower case, here and in `requiredHeaders`. */
  expectedHeaders: Record<string, string>;
  requiredHeaders: string[];
  contentType?: string;
  content: ContentAssertion[];
}

export type Action =
  | 'click'
  | 'fill'
  | 'check'
  | 'uncheck'
  | 'selectOption'
  | 'press'
  | 'expectVisible'
  | 'expectHidden'
  | 'expectText'
  | 'expectValue'
  | 'expectAccessibleName'
  | 'expectAccessibleDescription'
  | 'expectClass'
  | 'expectAttribute'
  | 'expectAttributeExists'
  | 'expectAttributeMissing'
  | 'expectCount'
  | 'expectTitle'
  | 'expectEnabled'
  | 'expectDisabled'
  | 'expectChecked'
  | 'expectUnchecked'
  | 'expectFocused'
  | 'expectUrl';

export interface BrowserStep {
  action: Action;
  selector?: string;
  value?: string;
  exact?: boolean;
  attribute?: string;
  count?: number;
  className?: string;
  present?: boolean;
  role?: string;
}

export type Diagnostic = 'pageErrors' | 'consoleErrors' | 'requestFailures' | 'httpErrors';

export interface BrowserCheck extends AppCheck {
  kind: 'browser';
  engine: 'chromium' | 'firefox' | 'webkit';
  setup?: Command;
  commitMarker?: { selector: string; attribute?: string };
  waitUntil: 'load' | 'domcontentloaded' | 'networkidle' | 'commit';
  viewport: { width: number; height: number };
  screenshot: boolean;
  failOn: Diagnostic[];
  stepTimeoutMs: number;
  steps: BrowserStep[];
}

/** An isolated agent's reading of the change. */
export interface ReviewCheck extends CheckBase {
  kind: 'review';
  /** A client's id, or a command. Absent for the first client that is installed. */
  agent?: string;
  model?: string;
}

export type Check = CommandCheck | FileCheck | HttpCheck | BrowserCheck | ReviewCheck;
