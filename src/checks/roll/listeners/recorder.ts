// This folder is bundled apart and runs inside the project's processes, on whatever Node they use.
import { appendFileSync, existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import {
  EVENTS_SUFFIX,
  type HeardTest,
  ROLL_FOLDER,
  type RollEvent,
  SHIMS,
  WANTED_FILE,
  type Wanted,
} from '../protocol.js';

const LONGEST_MESSAGE = 16_000;
const PRELOAD_OPTION = /--require "(?:[^"\\]|\\.)*roll[\\/]+preload\.cjs" ?/g;

const folder = process.env[ROLL_FOLDER];
const shims = join(folder ?? '', SHIMS);
// Taken now, as tests fake clocks and mock the file system.
const [append, stringify, clock] = [appendFileSync, JSON.stringify, Date.now];

export const isListening = (): boolean => folder !== undefined && require('node:worker_threads').isMainThread;

/** Whether a runner in this process is being heard, so that any other is one that its tests started. */
export const hasBegun = (): boolean => process.env[ROLL_FOLDER] === undefined;

/** A listener that breaks must never break the run. */
export function safely<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export const realFile = (file: string): string => safely(() => realpathSync.native(file)) ?? resolve(file);

export const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

function rewrite(name: string, edit: (value: string) => string): void {
  const value = edit(process.env[name] ?? '');
  if (value) process.env[name] = value;
  else delete process.env[name];
}

/** A stand-in takes itself off PATH, but the scripts of a package manager that it started need it too. */
export function keepShims(): void {
  if (!process.env.PATH?.includes(shims) && existsSync(shims)) rewrite('PATH', (path) => shims + delimiter + path);
}

/** Gives the tests the environment that they would have had, so that a runner which one of them starts is not heard. */
function withdraw(): void {
  const without = (ours: (path: string) => boolean) => (paths: string) =>
    paths
      .split(delimiter)
      .filter((path) => !ours(path))
      .join(delimiter);
  delete process.env[ROLL_FOLDER];
  rewrite('NODE_OPTIONS', (options) => options.replace(PRELOAD_OPTION, '').trim());
  rewrite(
    'PYTHONPATH',
    without((path) => /assets[\\/]roll[\\/]python$/.test(path)),
  );
  rewrite(
    'PATH',
    without((path) => path === shims),
  );
}

export interface Recorder {
  /** Set if the run is to be narrowed. */
  wanted?: Wanted;
  say(event: RollEvent): void;
  test(test: HeardTest): void;
}

/** Events are written as they happen, since the process may end at any moment. */
export function begin(runner: string, args: string[] | null = process.argv.slice(2)): Recorder {
  const home = folder ?? '';
  const file = join(home, `${clock()}-${process.pid}${EVENTS_SUFFIX}`);
  const say = (event: RollEvent): void => safely(() => append(file, `${stringify(event)}\n`));
  withdraw();
  safely(() => mkdirSync(home, { mode: 0o700 }));
  say({ event: 'begin', runner, args });
  return {
    wanted: safely(() => JSON.parse(readFileSync(join(home, WANTED_FILE), 'utf8')) as Wanted),
    say,
    test: (test) => say({ event: 'test', ...test }),
  };
}

/** What was thrown, as text: its message, then its stack. */
export function messageOf(error: unknown): string {
  const { message, stack } = Object(error) as { message?: unknown; stack?: unknown };
  const texts = [message, stack].filter((text) => typeof text === 'string');
  const [first = String(error), second = ''] = texts;
  return (second.includes(first) ? second : `${first}\n${second}`).slice(0, LONGEST_MESSAGE);
}

/** The message of a failure, and the line of the test's file that its stack passes through. */
export function failureOf(error: unknown, file: string | undefined): Pick<HeardTest, 'message' | 'line'> {
  const message = messageOf(error);
  const name = file?.split(/[\\/]/).pop();
  const line = name && new RegExp(`[\\\\/(]${escaped(name)}:(\\d+)`).exec(message)?.[1];
  return { message, line: line ? Number(line) : undefined };
}

/** A pattern for full names that end in a wanted title, and also match `given`. Undefined if whole files are wanted. */
export function titlePattern(wanted: Wanted, given?: string): string | undefined {
  const names = Object.values(wanted).flat();
  if (names.some((name) => name.length === 0)) return undefined;
  const titles = names.map((name) => escaped((name[name.length - 1] ?? '').trim()));
  return `^${given ? `(?=[^]*?(?:${given}))` : ''}[^]*(?:${titles.join('|')})\\s*$`;
}
