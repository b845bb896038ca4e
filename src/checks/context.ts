import type { Check } from '../contract/model.js';
import type { FileLookup } from '../repo/file-lookup.js';
import type { StreamName } from '../system/process.js';
import type { Redact } from '../system/redact.js';
import type { CheckResult } from './result.js';
import type { Roll, Selection } from './roll/model.js';

export type Progress = { type: 'started'; id: string } | { type: 'finished'; result: CheckResult };

/** What a check leaves for the bundle. The text is masked, and cut to the check's limit. */
export interface Evidence extends Record<StreamName, string> {
  outputTruncated: Record<StreamName, boolean>;
  screenshot?: Buffer;
}

/** The snapshot that the checks are about. */
export interface Subject {
  lookUp(path: string, maxBytes: number): FileLookup;
  /** Undefined while the snapshot holds uncommitted work. */
  commit(): string | undefined;
}

export interface CheckContext {
  /** The top of the tree that processes run in. */
  root: string;
  /** The top of the user's own working tree. */
  project: string;
  /** What processes inherit. */
  environment: NodeJS.ProcessEnv;
  subject: Subject;
  redact: Redact;
  /** Its reason, if that is text, is shown as the reason for the interruption. */
  signal?: AbortSignal;
  /** Keeps a check's output, and says where. */
  saveLog(id: string, text: string): string | undefined;
  /** Without it, no evidence is gathered. */
  onEvidence?(id: string, evidence: Evidence): void;
  /** Called once a run, if there is any telling which tests it ran. */
  onRoll?(id: string, roll: Roll): void;
  /** Narrows a command to some of its tests, where the runner allows. Only its exit code is then judged. */
  selection?: Selection;
  onProgress?(event: Progress): void;
  /** Gives a check a place of its own to run in. */
  isolate?(check: Check, run: (place: Place) => Promise<CheckResult>): Promise<CheckResult>;
}

export type Place = Pick<CheckContext, 'root' | 'environment'>;
