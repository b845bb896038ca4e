// What passes between a check and the listeners inside its runners. The Python listeners speak it too.
import type { TestStatus } from './model.js';

/** Names the folder where each runner's process leaves a file of events, one JSON object a line. */
export const ROLL_FOLDER = 'DONEWHEN_ROLL';
/** Holds NODE_OPTIONS while a stand-in starts. */
export const PARKED_OPTIONS = 'DONEWHEN_NODE_OPTIONS';
export const EVENTS_SUFFIX = '.jsonl';
/** In that folder, if the run is to be narrowed. */
export const WANTED_FILE = 'wanted.json';

/** In that folder, and first on PATH, if any program has a stand-in. */
export const SHIMS = 'bin';

/** The names of the wanted tests by absolute file. An empty name stands for the whole file. */
export type Wanted = Record<string, string[][]>;

/** Files are absolute here, and nothing is masked yet. */
export interface HeardTest {
  file?: string;
  name: string[];
  status: TestStatus;
  line?: number;
  message?: string;
}

export type RollEvent =
  /** A worker has no `args` of its own. */
  | { event: 'begin'; runner: string; args: string[] | null }
  | ({ event: 'test' } & HeardTest)
  | { event: 'broken'; file?: string; message: string }
  /** The runner's own summary counts a pass that is no test. */
  | { event: 'padding' }
  | { event: 'narrowed' }
  | { event: 'end'; complete: boolean };

/** A test is wanted along with the tests around it and those inside it. */
export function isWanted(wanted: Wanted, file: string | undefined, name: readonly string[] = []): boolean {
  const names = file === undefined ? undefined : wanted[file];
  return names?.some((each) => each.every((part, depth) => depth >= name.length || part === name[depth])) ?? false;
}
