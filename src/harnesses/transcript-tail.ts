import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { Payload } from './harness.js';

const TAIL_BYTES = 4 * 1024 * 1024;

function readTail(path: string): string {
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
    return tail.toString('utf8', 0, readSync(file, tail, 0, tail.length, size - tail.length));
  } finally {
    closeSync(file);
  }
}

/** The last row of a JSON Lines transcript that matches. A transcript that is missing or ends mid-line is no error. */
export function lastRow(path: string | undefined, matching: RegExp): Payload | undefined {
  try {
    const line =
      path &&
      readTail(path)
        .split('\n')
        .findLast((row) => matching.test(row));
    return line ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}
