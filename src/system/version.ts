import { readFileSync } from 'node:fs';

/** This module is two folders below the package root, in the source and in every bundle. */
export function packageVersion(): string {
  return JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8')).version;
}
