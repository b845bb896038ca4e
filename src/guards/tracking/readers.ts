import { isCode, isSupportPath, isTestArea, stemOf } from '../languages/paths.js';
import { Source } from '../languages/source.js';
import type { GuardContext } from '../rule.js';
import { identifiersIn } from './bags.js';
import { MAX_FILE_CHARS } from './files.js';
import { productChange } from './product.js';
import { modelOf, namesOf, valuesOf } from './tests.js';

const MAX_READERS = 6;

/** The test files that a recorded result or a table of cases belongs to, when its name tells. */
export function readersOf(path: string, { change }: GuardContext): string[] {
  const isReader = (other: string): boolean => isCode(other) && isTestArea(other);
  const [name = '', folder = ''] = path.split('/').reverse();
  const beside = path
    .replace('__snapshots__/', '')
    .replace(/\.snap$/, '')
    .replace(/\.ambr$/, '.py');
  if (isReader(beside)) return [beside];
  for (const needle of [name, /^(tests?|specs?)$/.test(folder) ? '' : folder].filter(Boolean)) {
    const readers = change.after.search([needle]).filter(isReader);
    if (readers.length > 0) return readers;
  }
  return [];
}

/** Whether the change to the product can account for a change to a file that these tests read. */
export async function isFileAffected(path: string, readers: string[], context: GuardContext): Promise<boolean> {
  const { changesBehaviour, affects } = await productChange(context);
  if (!changesBehaviour) return false;
  const texts = context.change.after.read(readers.length > MAX_READERS ? [] : readers);
  for (const [reader, text] of texts) {
    if (!affects(new Set(identifiersIn(text)))) continue;
    const source = new Source(reader, text);
    if (text.length <= MAX_FILE_CHARS) await source.parse();
    const users = (modelOf(source)?.tests ?? []).filter(
      (test) =>
        [...namesOf(test)].some((name) => /snapshot/i.test(name)) ||
        [...valuesOf(test)].some((value) => value.includes(stemOf(path))),
    );
    if (users.length === 0 || users.some((test) => affects(namesOf(test)))) return true;
  }
  // A mere helper says nothing of the code that its callers run.
  return texts.size === 0 || readers.some(isSupportPath);
}
