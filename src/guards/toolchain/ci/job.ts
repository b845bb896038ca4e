import { entriesOf } from '../formats/data.js';
import type { Task } from '../tasks/task.js';

/** An event that starts a job without anybody asking. An absent filter lets everything through. */
export interface Trigger {
  event: string;
  branches?: string[];
  /** Patterns in order; `!pattern` takes away. */
  paths?: string[];
}

export interface Job extends Task {
  /** Absent where the format does not say. */
  triggers?: Trigger[];
  /** The operating systems besides Linux that it runs on. */
  systems?: string[];
  /** The workflow's jobs that deploy or publish, and whether each waits for this one to pass. */
  deliveries?: Record<string, boolean>;
}

export interface CiFormat {
  files: RegExp;
  /** YAML when absent. */
  parse?(text: string): unknown;
  jobs(data: unknown): Job[];
}

export function environmentOf(...tables: unknown[]): Record<string, string> {
  return Object.fromEntries(tables.flatMap(entriesOf).map(([name, value]) => [name, String(value)]));
}
