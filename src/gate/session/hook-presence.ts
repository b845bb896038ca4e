import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Harness } from '../../harnesses/harness.js';

export function settingsText(root: string, file: string): string {
  const path = resolve(root, file);
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}

/** The project's own files that declare the stop hook. */
export function filesWithStopHook(root: string, { hooks }: Harness): string[] {
  const files = hooks.format === 'json' ? [hooks.file, hooks.localFile ?? []].flat() : [];
  return files.filter((file) => /donewhen.*\bhook +\w+ +stop\b/.test(settingsText(root, file)));
}
