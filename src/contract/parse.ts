import { DonewhenError } from '../system/errors.js';
import { readDropInContract } from './drop-in.js';
import { isDropIn } from './drop-in-file.js';
import type { Contract, ReadOptions } from './model.js';
import { readPlan } from './plan.js';
import { readYamlContract } from './yaml.js';

export function parseContract(written: string, options: ReadOptions): Contract {
  const { file } = options;
  // After a comment, a lone CR would hide the next line.
  const text = written.replaceAll(/\r\n?/g, '\n');
  if (text.includes('\0')) throw new DonewhenError([{ file, line: 1, message: 'not UTF-8 text. Save it as UTF-8.' }]);
  if (isDropIn(file, text)) return readDropInContract(text, options);
  return /\.(md|markdown)$/i.test(file) ? readPlan(text, file) : readYamlContract(text, options);
}
