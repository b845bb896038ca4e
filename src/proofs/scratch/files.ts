import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { statOf } from '../../repo/disk.js';
import { namesIn } from '../../system/paths.js';
import { decodeText } from '../../system/text.js';

/** Empty for what is no file, or cannot be read. */
export function textOf(file: string): string {
  try {
    return decodeText(readFileSync(file));
  } catch {
    return '';
  }
}

/** The plain files at or under a path. No link is followed. */
export function* filesUnder(path: string): Generator<{ file: string; size: number }> {
  const stats = statOf(path);
  if (stats?.isFile()) yield { file: path, size: stats.size };
  else if (stats?.isDirectory()) for (const name of namesIn(path)) yield* filesUnder(join(path, name));
}

export interface PackageJson {
  name?: string;
  scripts?: Record<string, string>;
  dependencies?: object;
  devDependencies?: object;
  peerDependencies?: object;
}

export function parsePackage(text = ''): PackageJson {
  try {
    return Object(JSON.parse(text));
  } catch {
    return {};
  }
}

export const dependenciesOf = ({ dependencies, devDependencies, peerDependencies }: PackageJson): string[] =>
  Object.keys({ ...dependencies, ...devDependencies, ...peerDependencies });
