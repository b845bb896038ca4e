import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import type { Payload } from './harness.js';

const [GLANCE_BYTES, TAIL_BYTES] = [64 * 1024, 4 * 1024 * 1024];

/** The end of a transcript, from where `startOf` says. One that cannot be read is empty. */
function readEnd(path: string | undefined, startOf: (size: number) => number): { text: string; size: number } {
  let file: number | undefined;
  try {
    // Without blocking, in case the name is a pipe's.
    file = openSync(path ?? '', constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
    const { size } = fstatSync(file);
    const end = Buffer.alloc(size - Math.max(startOf(size), 0));
    return { text: end.toString('utf8', 0, readSync(file, end, 0, end.length, size - end.length)), size };
  } catch {
    return { text: '', size: 0 };
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** What a transcript has gained since it had `known` bytes. No text if that is much, or if it has shrunk. */
export function grownPart(path: string | undefined, known: number): { text?: string; size: number } {
  const isSmall = (size: number): boolean => size >= known && size - known <= TAIL_BYTES;
  const { text, size } = readEnd(path, (whole) => (isSmall(whole) ? known : whole));
  return { text: size === 0 || isSmall(size) ? text : undefined, size };
}

/** The last row of a JSON Lines transcript that matches. A transcript that is missing or ends mid-line is no error. */
export function lastRow(path: string | undefined, matching: RegExp, patient: boolean): Payload | undefined {
  const { text } = readEnd(path, (size) => size - (patient ? TAIL_BYTES : GLANCE_BYTES));
  try {
    const line = text.split('\n').findLast((row) => matching.test(row));
    return line ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}
