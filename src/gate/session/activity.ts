import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileNameFor, type Store } from '../../state/store.js';

/** One end of a tool call that may write files. */
export interface Activity {
  at: number;
  ended: boolean;
  /** Absent for a command, whose writes are not known. */
  paths?: string[];
}

/** File times are coarser than the clock. */
export const CLOCK_SLACK_MS = 50;
const MOST_BYTES = 512 * 1024;

// A log and not a record, because an agent's parallel tool calls append to it at the same moment.
const logOf = (store: Store, sessionId: string): string => join(store.dir, 'activity', `${fileNameFor(sessionId)}.log`);

export function logActivity(store: Store, sessionId: string, activity: Activity): void {
  const log = logOf(store, sessionId);
  mkdirSync(dirname(log), { recursive: true });
  appendFileSync(log, `${JSON.stringify(activity)}\n`);
}

/** Undefined for a session whose tool hooks have never fired, where silence proves nothing. */
export function readActivity(store: Store, sessionId: string, since: number): Activity[] | undefined {
  const log = logOf(store, sessionId);
  if (!existsSync(log)) return undefined;
  const lines = readFileSync(log, 'utf8').match(/^\{"at".*\}$/gm) ?? [];
  return lines.map((line): Activity => JSON.parse(line)).filter(({ at }) => at >= since);
}

export function lastActiveAt(store: Store, sessionId: string): number {
  return statSync(logOf(store, sessionId), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** For the start of a turn, when nothing is appending. */
export function trimActivity(store: Store, sessionId: string): void {
  const log = logOf(store, sessionId);
  if ((statSync(log, { throwIfNoEntry: false })?.size ?? 0) > MOST_BYTES) writeFileSync(log, '');
}

export function removeActivity(store: Store, sessionId: string): void {
  rmSync(logOf(store, sessionId), { force: true });
}
