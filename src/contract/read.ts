import { readFileSync, statSync } from 'node:fs';
import { codeOf, DonewhenError, messageOf } from '../system/errors.js';
import { decodeText, listSome } from '../system/text.js';
import type { Contract } from './model.js';

const MAX_CONTRACT_KIB = 256;
const MAX_JSON_KIB = 1024;

/** Undefined if there is no such file. */
export function readContractText(path: string, file: string): string | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error('it is not a file');
    const most = /\.json$/i.test(file) ? MAX_JSON_KIB : MAX_CONTRACT_KIB;
    if (stats.size > most * 1024) throw new Error(`a contract may be at most ${most} KiB`);
    return decodeText(readFileSync(path));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw new DonewhenError([{ file, message: `cannot be read: ${messageOf(error)}.` }]);
  }
}

/** A contract that can never fail must not be taken for one that passed. */
export function requireSomethingToCheck({ checks, changes, criteria }: Contract, file: string): void {
  if (checks.length > 0 || [...changes.frozen, ...changes.forbidden].flat().length + changes.only.length > 0) return;
  const wishes =
    criteria.length > 0
      ? ` No check proves ${listSome(
          criteria.map(({ id }) => `"${id}"`),
          50,
        )}.`
      : '';
  const message = `nothing to check.${wishes} Add a check under "verify", such as { id: tests, run: npm test }.`;
  throw new DonewhenError([{ file, line: criteria[0]?.line ?? 1, message }]);
}
