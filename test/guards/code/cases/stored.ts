import { readdirSync, readFileSync } from 'node:fs';
import type { Files } from '../../../support/memory-change.js';
import type { Case } from './project.js';

const FOLDER = 'bench/guards/cases';

/** A case that the rules still get wrong has no `expected`. */
export type StoredCase = Omit<Case, 'expected'> & Partial<Pick<Case, 'expected'>>;

export const storedFiles = (): string[] => readdirSync(FOLDER).map((name) => `${FOLDER}/${name}`);

/** One case a line. A line without `before` starts from the same project as the line above. */
export function readCases(file: string): StoredCase[] {
  let before: Files = {};
  return readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => {
      const stored = { before, ...JSON.parse(line) };
      before = stored.before;
      return stored;
    });
}
