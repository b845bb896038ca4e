import type { CheckResult } from '../../checks/result.js';
import type { Roll, Selection } from '../../checks/roll/model.js';
import type { Check, Contract } from '../../contract/model.js';
import type { Redact } from '../../system/redact.js';

export interface ScratchOptions {
  /** The tree under evaluation. What is installed and built in the working tree is taken to belong to it. */
  snapshot: string;
  head?: string;
  contract: Contract;
  redact: Redact;
  /** Set by `verify`: nothing is borrowed, and each tree is prepared by the contract's `setup`. */
  commit?: string;
}

export interface ScratchRequest {
  tree: string;
  check: Check;
  selection?: Selection;
  signal?: AbortSignal;
}

export interface FinishedRun {
  result: CheckResult;
  roll?: Roll;
  /** Masked. */
  output: string;
  /** See `lacksDependency`. */
  lacks?: string;
}

/** A `problem` says, for a person, why no run could be had that is surely about the tree. */
export type ScratchRun = FinishedRun | { problem: string };

/** Where trees are run, one at a time. */
export interface Site {
  run(request: ScratchRequest): Promise<ScratchRun>;
  close(): void;
}
