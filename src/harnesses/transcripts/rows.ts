import { readSync } from 'node:fs';
import type { Payload } from '../harness.js';
import { LongRow } from './long-rows.js';

const CHUNK_BYTES = 1024 * 1024;
const NEWLINE = 0x0a;

/** Is given undefined for a row too long to read. */
type OnRow = (text: string | undefined) => void;

export function parseRow(text: string): Payload | undefined {
  try {
    const row: unknown = JSON.parse(text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);
    return typeof row === 'object' && row !== null ? (row as Payload) : undefined;
  } catch {
    return undefined;
  }
}

export function bytesAt(file: number, position: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  return bytes.subarray(0, readSync(file, bytes, 0, length, position));
}

/** Reads lines from `start`, and gives the offset after the last whole one. */
export function readLines(file: number, start: number, onRow: OnRow): { offset: number; torn: boolean } {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let long: LongRow | undefined;
  let [offset, position] = [start, start];
  for (;;) {
    const chunk = buffer.subarray(0, readSync(file, buffer, 0, CHUNK_BYTES, position));
    const inLongRow = position > offset;
    let end = chunk.indexOf(NEWLINE);
    if (inLongRow || (end < 0 && chunk.length === CHUNK_BYTES)) {
      long ??= new LongRow();
      long.feed(end < 0 ? chunk : chunk.subarray(0, end));
      position += end < 0 ? chunk.length : end + 1;
      if (end < 0 && chunk.length > 0) continue;
    }
    if (end < 0) {
      // A last line that parses lacks only its line end.
      const text = inLongRow ? long?.take() : chunk.toString();
      if (!text || !parseRow(text)) return { offset, torn: text?.trim() !== '' };
      onRow(text);
      return { offset: position + chunk.length, torn: false };
    }
    if (inLongRow) onRow(long?.take());
    else {
      for (let from = 0; end >= 0; from = end + 1, end = chunk.indexOf(NEWLINE, from)) {
        onRow(chunk.toString('utf8', from, end));
        position += end + 1 - from;
      }
    }
    offset = position;
  }
}

/** Reads one JSON document whose rows are the items of its lists. */
export function readItems(file: number, onRow: OnRow): void {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  const items = new LongRow(onRow);
  for (let position = 0, length = 1; length > 0; position += length) {
    length = readSync(file, buffer, 0, CHUNK_BYTES, position);
    items.feed(buffer.subarray(0, length));
  }
}
