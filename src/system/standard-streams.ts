// Not through process.stdin and process.stdout, whose streams take several milliseconds to load.
import { readSync, writeSync } from 'node:fs';
import { codeOf, DonewhenError } from './errors.js';
import { pause } from './retry.js';

const MOST_INPUT_MIB = 64;

/** A caller may hand over a pipe that does not block, which refuses when the other end is not ready. */
function patiently(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      // Windows reports the end of a pipe as an error.
      if (codeOf(error) === 'EOF') return 0;
      if (codeOf(error) !== 'EAGAIN') throw error;
      pause(2);
    }
  }
}

/** All of standard input. */
export function readInput(): string {
  const chunks: Buffer[] = [];
  const buffer = Buffer.allocUnsafe(65_536);
  for (let total = 0; total <= MOST_INPUT_MIB * 2 ** 20; ) {
    const size = patiently(() => readSync(0, buffer));
    if (size === 0) return Buffer.concat(chunks).toString();
    chunks.push(Buffer.from(buffer.subarray(0, size)));
    total += size;
  }
  throw new DonewhenError(`the input is larger than ${MOST_INPUT_MIB} MiB.`);
}

/** Writes a line to standard output (1) or error (2). A reader that has gone is no error. */
export function writeLine(stream: 1 | 2, text: string): void {
  const bytes = Buffer.from(`${text}\n`);
  try {
    for (let done = 0; done < bytes.length; ) done += patiently(() => writeSync(stream, bytes, done)) || bytes.length;
  } catch (error) {
    if (codeOf(error) !== 'EPIPE') throw error;
  }
}
