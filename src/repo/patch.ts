import { decodeText } from '../system/text.js';
import type { Git } from './git.js';

export interface PatchLine {
  mark: ' ' | '+' | '-';
  /** In the old text for a removed line, and in the new text otherwise. */
  number: number;
  text: string;
}

const FLAGS = ['--text', '--no-ext-diff', '--no-textconv', '--no-color', '--ignore-cr-at-eol', '--histogram'];

/** The hunks between two blobs. Blobs have no path, so no attribute can hide or rewrite them. */
export function hunksBetween(git: Git, before: string, after: string, context: number): PatchLine[][] {
  const config = ['diff.suppressBlankEmpty=false'];
  const patch = decodeText(git.bytes(['diff', ...FLAGS, `--unified=${context}`, before, after], { config }));
  const hunks: PatchLine[][] = [];
  let [oldLine, newLine] = [0, 0];
  for (const row of patch.split('\n')) {
    const [header, from, to] = /^@@ -(\d+)\S* \+(\d+)/.exec(row) ?? [];
    const [hunk, mark] = [hunks.at(-1), row[0]];
    if (header) {
      [oldLine, newLine] = [Number(from), Number(to)];
      hunks.push([]);
    } else if (hunk && (mark === ' ' || mark === '+' || mark === '-')) {
      hunk.push({ mark, number: mark === '-' ? oldLine : newLine, text: row.slice(1) });
      if (mark !== '+') oldLine++;
      if (mark !== '-') newLine++;
    }
  }
  return hunks;
}
