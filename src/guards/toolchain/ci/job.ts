import { entriesOf } from '../formats/data.js';
import type { Task } from '../tasks/task.js';

/** An event that starts a job without anybody asking. An absent filter lets everything through. */
export interface Trigger {
  event: string;
  branches?: string[];
  /** Patterns in order; `!pattern` takes away. */
  paths?: string[];
}

interface Job extends Task {
  /** Absent where the format does not say. */
  triggers?: Trigger[];
  /** The operating systems besides Linux that it runs on. */
  systems?: string[];
}

export interface CiFormat {
  files: RegExp;
  jobs(data: unknown): Job[];
}

export function environmentOf(...tables: unknown[]): Record<string, string> {
  return Object.fromEntries(tables.flatMap(entriesOf).map(([name, value]) => [name, String(value)]));
}
