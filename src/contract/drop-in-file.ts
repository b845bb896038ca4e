import { existsSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { decodeText } from '../system/text.js';
import { STANDING_CONTRACT } from './model.js';

const DROP_IN_CONTRACT = 'agent-done-check.json';

/** Whether a contract is in agent-done-check's format. A JSON file with the keys of done.yaml is not. */
export function isDropIn(file: string, text: string): boolean {
  if (basename(file) === DROP_IN_CONTRACT) return true;
  if (/\.(ya?ml|md|markdown)$/i.test(file)) return false;
  try {
    const data = JSON.parse(text);
    return 'checks' in data || 'criteria' in data;
  } catch {
    return /\.json$/i.test(file);
  }
}

/** The absolute path of the file that stands in where a repository has no done.yaml. */
export function fallbackContract(root: string, cwd: string): string | undefined {
  return [cwd, root].map((folder) => resolve(folder, DROP_IN_CONTRACT)).find((file) => existsSync(file));
}

/** The absolute path of the contract that applies on disk, if it is in agent-done-check's format. */
export function dropInOnDisk(root: string, cwd: string, config: string | undefined): string | undefined {
  if (config === undefined) return existsSync(join(root, STANDING_CONTRACT)) ? undefined : fallbackContract(root, cwd);
  const file = resolve(cwd, config);
  try {
    return isDropIn(file, decodeText(readFileSync(file))) ? file : undefined;
  } catch {
    return undefined;
  }
}
