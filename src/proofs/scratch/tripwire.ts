import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { statOf } from '../../repo/disk.js';
import { filesUnder } from './files.js';

export type Use = 'none' | 'read' | 'rewritten';

/** Even a file system that is sparing with access times renews one that is this old. */
const LONG_AGO = 400_000_000;

/** Not on Windows, which may note a read an hour late, nor on a `noatime` mount. */
export function notesReads(folder: string): boolean {
  const file = join(folder, 'probe');
  writeFileSync(file, 'probe');
  const used = setTripwire([file]);
  readFileSync(file);
  return process.platform !== 'win32' && used() === 'read';
}

/** Gives a way to tell later whether any program, in whatever language, has used these files. To make, they look stale. */
export function setTripwire(paths: string[]): () => Use {
  const files = paths
    .flatMap((path) => [...filesUnder(path)])
    .map(({ file }) => {
      utimesSync(file, LONG_AGO, LONG_AGO);
      return { file, before: statOf(file) };
    });
  return () => {
    const pairs = files.map(({ file, before }) => [before, statOf(file)] as const);
    if (pairs.some(([before, now]) => now?.ctimeMs !== before?.ctimeMs)) return 'rewritten';
    return pairs.some(([before, now]) => now?.atimeMs !== before?.atimeMs) ? 'read' : 'none';
  };
}
