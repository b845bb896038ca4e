import { readFileSync, statSync } from 'node:fs';
import { codeOf, DonewhenError, messageOf } from '../system/errors.js';
import { decodeText, listSome } from '../system/text.js';
import { readDropInContract } from './drop-in.js';
import { isDropIn } from './drop-in-file.js';
import type { Contract, ReadOptions } from './model.js';
import { readPlan } from './plan.js';
import { readYamlContract } from './yaml.js';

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

export function parseContract(text: string, options: ReadOptions): Contract {
  const { file } = options;
  if (text.includes('\0')) throw new DonewhenError([{ file, line: 1, message: 'not UTF-8 text. Save it as UTF-8.' }]);
  if (isDropIn(file, text)) return readDropInContract(text, options);
  return /\.(md|markdown)$/i.test(file) ? readPlan(text, file) : readYamlContract(text, options);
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
