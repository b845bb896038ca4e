import { closeSync, constants, fstatSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprint } from '../../system/hash.js';
import { type Redact, redactor } from '../../system/redact.js';
import { clip } from '../../system/text.js';
import { antigravity } from './antigravity.js';
import { claude } from './claude.js';
import { codex } from './codex.js';
import { copilot } from './copilot.js';
import { cursor as cursorFormat } from './cursor.js';
import type { Cursor, OpenCall, TurnEvent } from './events.js';
import { gemini } from './gemini.js';
import { kimi } from './kimi.js';
import { opencode } from './opencode.js';
import { Recorder, type TranscriptFormat } from './recorder.js';
import { bytesAt, parseRow, readItems, readLines } from './rows.js';

const FORMATS: readonly TranscriptFormat[] = [
  claude,
  codex,
  copilot,
  cursorFormat,
  antigravity,
  kimi,
  gemini,
  opencode,
];
const MARK_BYTES = 256;
const MAX_KEPT_COMMAND = 2000;
/** One JSON document in place of a row a line: printed over many lines, or OpenCode's export on one. */
const DOCUMENT = /^\uFEFF?\s*\{(\s*\n\s*"|"info":\{"id":"ses_)/;

export interface ReadOptions {
  /** Detected from the rows if absent. */
  harness?: string;
  /** Where the last reading left off. */
  cursor?: Cursor;
  /** Masks what the cursor keeps. Events are not masked. */
  redact?: Redact;
  onEvent(event: TurnEvent): void;
}

const start = (): Cursor => ({ offset: 0, line: 0, mark: '', calls: [] });

function markAt(file: number, offset: number): string {
  const length = Math.min(offset, MARK_BYTES);
  return fingerprint([0, offset - length].map((position) => bytesAt(file, position, length).toString('latin1')));
}

function masked(call: OpenCall, redact: Redact): OpenCall {
  const { event } = call;
  if (event?.kind === 'search') return { ...call, event: { ...event, pattern: clip(redact(event.pattern), 200) } };
  if (event?.kind === 'edit') return { ...call, event: { ...event, text: event.text && redact(event.text) } };
  if (event?.kind !== 'command') return call;
  return { ...call, event: { ...event, command: clip(redact(event.command), MAX_KEPT_COMMAND) } };
}

/** Claude Code keeps each subagent's transcript in a folder named after the session's. */
function readSubagent(path: string, id: string, onEvent: ReadOptions['onEvent']): boolean {
  if (!/^[\w-]+$/.test(id)) return false;
  const { harness } = readTranscript(join(path.replace(/\.jsonl$/, ''), 'subagents', `agent-${id}.jsonl`), {
    onEvent(event) {
      if (event.kind === 'unfinished') onEvent({ kind: 'gap' });
      else if (!/^(request|nudge|message)$/.test(event.kind)) onEvent(event);
    },
  });
  return harness !== undefined;
}

function readOpenFile(file: number, path: string, { harness, cursor, redact, onEvent }: ReadOptions): Cursor {
  const { size } = fstatSync(file);
  const isDocument = DOCUMENT.test(bytesAt(file, 0, MARK_BYTES).toString());
  const fits = cursor && (isDocument ? cursor.offset === size : cursor.offset <= size);
  const resumes = fits && cursor.mark === markAt(file, cursor.offset);
  if (resumes && cursor.offset === size) return cursor;
  if (!resumes && cursor?.offset) onEvent({ kind: 'restart' });

  const state = resumes ? structuredClone(cursor) : start();
  const record = new Recorder(state, onEvent, (id) => readSubagent(path, id, onEvent));
  record.line = state.line;
  let format = FORMATS.find(({ id }) => id === (state.harness ?? harness));
  const onRow = (text: string | undefined): void => {
    record.line++;
    if (text !== undefined && (format ? !format.wanted.test(text) : !text.includes('{'))) return;
    const row = text === undefined ? undefined : parseRow(text);
    if (row) format ??= FORMATS.find(({ recognises }) => recognises(row));
    if (row) format?.read(row, record);
    else if (format) onEvent({ kind: 'gap' });
  };
  if (isDocument) readItems(file, onRow);
  const { offset, torn } = isDocument ? { offset: size, torn: false } : readLines(file, state.offset, onRow);
  if (torn || state.calls.some(({ task }) => task === undefined)) onEvent({ kind: 'unfinished' });
  const calls = state.calls.map((call) => masked(call, redact ?? redactor([process.env])));
  return { ...state, calls, harness: format?.id, offset, line: record.line, mark: markAt(file, offset) };
}

/** Reports what has been added since `cursor`. A file that is missing, late or cut short is no error. */
export function readTranscript(path: string, options: ReadOptions): Cursor {
  let file: number;
  try {
    // Without blocking, in case the name is a pipe's.
    file = openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
  } catch {
    return options.cursor ?? start();
  }
  try {
    return fstatSync(file).isFile() ? readOpenFile(file, path, options) : (options.cursor ?? start());
  } finally {
    closeSync(file);
  }
}
