// The history is a row a stop, in numbered files. Hooks only append and delete whole old files, so they need no lock.
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../../repo/repository.js';
import { Store } from '../../state/store.js';
import { HISTORY_VERSION, type StopRecord } from './record.js';

export const FILE_BYTES = 256 * 1024;
export const KEPT_FILES = 8;

/** One history for all the worktrees of a clone, since an agent's own worktree soon goes. */
const folderOf = ({ commonDir }: Repository): string => join(new Store(commonDir).dir, 'history');
const fileOf = (folder: string, number: number): string => join(folder, `${number}.jsonl`);

function numbersIn(folder: string): number[] {
  const numbers = readdirSync(folder).flatMap((name) => /^([1-9]\d{0,14})\.jsonl$/.exec(name)?.[1] ?? []);
  return numbers.map(Number).sort((one, other) => one - other);
}

/** A history that cannot be written must not cost the verdict. */
export function appendStop(repository: Repository, record: StopRecord): void {
  try {
    const folder = folderOf(repository);
    mkdirSync(folder, { recursive: true });
    const numbers = numbersIn(folder);
    const last = numbers.at(-1) ?? 1;
    const isFull = (statSync(fileOf(folder, last), { throwIfNoEntry: false })?.size ?? 0) >= FILE_BYTES;
    const current = isFull ? last + 1 : last;
    // The line break comes first, so that a row cut short by a crash does not take the next one with it.
    appendFileSync(fileOf(folder, current), `\n${JSON.stringify(record)}`, { mode: 0o600 });
    for (const old of numbers.filter((number) => number <= current - KEPT_FILES))
      rmSync(fileOf(folder, old), { force: true });
  } catch {}
}

const isList = (value: unknown, key: string): boolean =>
  value === undefined || (Array.isArray(value) && value.every((item) => typeof item?.[key] === 'string'));

function parseRow(line: string): StopRecord | undefined {
  try {
    const row: StopRecord = JSON.parse(line);
    const texts = [
      row.session,
      row.harness,
      row.action,
      row.why,
      ...(row.turn ? [row.turn.request, row.turn.last_reply] : []),
    ];
    const lists = isList(row.checks, 'id') && isList(row.findings, 'rule') && isList(row.claims, 'status');
    const fits = lists && texts.every((text) => typeof text === 'string') && new Date(row.at).getTime() === row.at;
    return fits && row.version === HISTORY_VERSION ? row : undefined;
  } catch {
    return undefined;
  }
}

function orNothing<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}

/** Oldest first. `skipped` counts the rows that are damaged or from a newer donewhen. */
export function readHistory(repository: Repository): { stops: StopRecord[]; skipped: number } {
  const folder = folderOf(repository);
  const rows = orNothing(() => numbersIn(folder))
    .flatMap((number) => orNothing(() => readFileSync(fileOf(folder, number), 'utf8').split('\n')))
    .filter((line) => line.trim() !== '')
    .map(parseRow);
  const stops = rows.filter((row) => row !== undefined).sort((one, other) => one.at - other.at);
  return { stops, skipped: rows.length - stops.length };
}
