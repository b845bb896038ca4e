import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileNameFor, type Store } from './store.js';

/** Keeps the latest output of a check. Undefined if it could not be written, which must not cost the verdict. */
export function saveLog(store: Store, id: string, text: string): string | undefined {
  try {
    const folder = store.writable ? join(store.dir, 'logs') : mkdtempSync(join(tmpdir(), 'donewhen-log-'));
    const file = join(folder, `${fileNameFor(id)}.log`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, text, { mode: 0o600 });
    return file;
  } catch {
    return undefined;
  }
}
