import { DonewhenError } from '../system/errors.js';
import { MAX_TEXT_BYTES } from './change.js';
import type { Git } from './git.js';

const USUAL_BATCH_BYTES = 16 * 1024 * 1024;
const MOST_BATCH_MIB = 256;

function parseBatch(output: Buffer, count: number): (Buffer | undefined)[] {
  let at = 0;
  return Array.from({ length: count }, () => {
    const end = output.indexOf('\n', at);
    const [, type, size] = /^[0-9a-f]+ (\w+) (\d+)$/.exec(output.toString('latin1', at, end)) ?? [];
    at = end + 1;
    if (size === undefined) return undefined;
    const content = output.subarray(at, at + Number(size));
    at += content.length + 1;
    return type === 'blob' ? content : undefined;
  });
}

const asLines = (names: readonly string[]): string => `${names.join('\n')}\n`;

/** Blobs by id or `tree:path`, in order. One that is missing or oversized is undefined. */
export function readBlobs(git: Git, names: readonly string[]): (Buffer | undefined)[] {
  if (names.length === 0) return [];
  // Sizes cost a second process, so they are asked for only when a batch proves large.
  const first = git.run(['cat-file', '--batch', '--buffer'], { input: asLines(names), maxBytes: USUAL_BATCH_BYTES });
  if (first.status === 0 && !first.overflowed) return parseBatch(first.stdout, names.length);

  const sizes = git.text(['cat-file', '--batch-check=%(objectsize)'], { input: asLines(names) }).split('\n');
  const wanted = names.filter((_, index) => Number(sizes[index]) <= MAX_TEXT_BYTES);
  const total = sizes.map(Number).reduce((sum, size) => (size <= MAX_TEXT_BYTES ? sum + size : sum), 0);
  if (total > MOST_BATCH_MIB * 2 ** 20)
    throw new DonewhenError(
      `the changed source files hold more than ${MOST_BATCH_MIB} MiB, too much to read. Keep generated ones out of git with .gitignore.`,
    );
  const blobs = parseBatch(git.bytes(['cat-file', '--batch', '--buffer'], { input: asLines(wanted) }), wanted.length);
  const byName = new Map(wanted.map((name, index) => [name, blobs[index]]));
  return names.map((name) => byName.get(name));
}
