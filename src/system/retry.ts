import { codeOf } from './errors.js';

const BUSY = new Set(['EPERM', 'EACCES', 'EBUSY']);
const PAUSES_MS = [5, 10, 25, 50, 100, 200, 400];

export function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** Windows refuses to open or replace a file for as long as a virus scanner or another run has it open. */
export function whenFree<T>(work: () => T, platform = process.platform): T {
  for (const ms of platform === 'win32' ? PAUSES_MS : []) {
    try {
      return work();
    } catch (error) {
      if (!BUSY.has(codeOf(error) ?? '')) throw error;
      pause(ms);
    }
  }
  return work();
}
