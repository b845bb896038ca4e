import type { Redact } from '../../system/redact.js';
import { plural } from '../../system/text.js';
import type { Obligation } from './obligations.js';
import { type Brief, fileLabel, opening, promptOf } from './prompt.js';
import type { ShownFile } from './shown-files.js';

/** All that a reviewer is given, and what its answer is held against. */
export interface Packet {
  /** One whole prompt each. */
  parts: string[];
  obligations: Obligation[];
  files: ShownFile[];
}

/** About 45,000 tokens, which every current model reads whole. */
const PART_BYTES = 160_000;
const MOST_PARTS = 20;
export const MOST_FILES = 2000;
/** Less room than this beside the plan leaves a reviewer nothing to go on. */
const LEAST_ROOM = 5000;

const sizeOf = (rows: readonly string[]): number => rows.reduce((sum, row) => sum + Buffer.byteLength(row) + 1, 0);

export const tooLarge = (what: string): { problem: string } => ({
  problem: `the change is too large to review: ${what}. Review it in pieces, each with a nearer base`,
});

/** A file is divided only if no part could hold it whole. */
function split(files: readonly ShownFile[], room: number): string[][] {
  let [part, used] = [[] as string[], 0];
  const parts = [part];
  const add = (rows: string[]): void => {
    part.push(...rows);
    used += sizeOf(rows);
  };
  const begin = (): void => {
    [part, used] = [[], 0];
    parts.push(part);
  };
  for (const file of files.filter(({ rows }) => rows.length > 0)) {
    const heading = ['', `### ${fileLabel(file)}`];
    const whole = sizeOf(heading) + sizeOf(file.rows);
    if (used > 0 && used + (whole <= room ? whole : sizeOf([...heading, ...file.rows.slice(0, 1)])) > room) begin();
    add(heading);
    for (const row of file.rows) {
      if (used + sizeOf([row]) > room) {
        begin();
        add(['', `### ${fileLabel(file)}, continued`]);
      }
      add([row]);
    }
  }
  return parts;
}

/** `limit` is the most bytes that can reach the reviewer at once. */
export function buildPacket(
  brief: Brief,
  shown: Iterable<ShownFile>,
  redact: Redact,
  limit = Infinity,
): Packet | { problem: string } {
  const partBytes = Math.min(limit, PART_BYTES);
  const overLimit = tooLarge(`its diff does not fit in ${MOST_PARTS} parts of ${plural(partBytes, 'byte')}`);
  const files: ShownFile[] = [];
  let size = 0;
  for (const file of shown) {
    files.push(file);
    size += sizeOf(file.rows);
    if (size > partBytes * MOST_PARTS || file.withheld === 'too large to read') return overLimit;
  }
  const start = redact(opening(brief, files));
  const room = partBytes - Buffer.byteLength(promptOf(start, [], MOST_PARTS, MOST_PARTS));
  if (room < Math.min(size, LEAST_ROOM)) return tooLarge('the plan and the list of files leave no room for the diff');
  const parts = split(files, room);
  if (parts.length > MOST_PARTS) return overLimit;
  const prompts = parts.map((rows, index) => promptOf(start, rows, index + 1, parts.length));
  return { parts: prompts, obligations: brief.obligations, files };
}
