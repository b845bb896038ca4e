// The JUnit and TAP files that a check names as its `report`.
import { readFileSync, type Stats, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { isWithin } from '../../system/paths.js';
import { decodeText } from '../../system/text.js';
import { type Locate, readJunit } from './formats/junit.js';
import { readTap } from './formats/tap.js';
import type { Run } from './run.js';
import { filesUnder } from './walk.js';

const LARGEST_REPORT = 64 * 1024 * 1024;
const DEEPEST_REPORT = 12;

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

function filesOf(pattern: string, cwd: string): string[] {
  const { base, glob } = picomatch.scan(pattern.replaceAll('\\', '/'));
  const start = resolve(cwd, base);
  if (!glob && !statsOf(start)?.isDirectory()) return [start];
  const matches = picomatch(glob || '**/*.{xml,tap}', { dot: true });
  const depth = !glob || glob.includes('**') ? DEEPEST_REPORT : glob.split('/').length - 1;
  return filesUnder(start, depth).filter((file) => matches(relative(start, file).replaceAll(sep, '/')));
}

/** Each file with a stamp that any write alters. */
function stampsOf(patterns: readonly string[], cwd: string): Map<string, string> {
  const files = patterns.flatMap((pattern) => filesOf(pattern, cwd)).sort();
  return new Map(
    files.flatMap((file) => {
      const stats = statsOf(file);
      const isReadable = stats?.isFile() && stats.size <= LARGEST_REPORT;
      return isReadable ? [[file, `${stats?.ino} ${stats?.ctimeMs} ${stats?.size}`] as const] : [];
    }),
  );
}

/** Reports give a path or a class, from the folder of the check or of the module that the report lies in. */
function locator(report: string, cwd: string, root: string): Locate {
  const folders = [cwd];
  for (let folder = dirname(report); isWithin(folder, root) && folder !== dirname(folder); folder = dirname(folder))
    folders.push(folder);
  const known = new Map<string, string | undefined>();
  return (hint) => {
    if (known.has(hint)) return known.get(hint);
    const path = hint.replace(/\$.*/, '').replaceAll('.', '/');
    const spellings = [
      hint,
      `${path}.py`,
      `${dirname(path)}.py`,
      join('src/test/java', `${path}.java`),
      join('src/test/kotlin', `${path}.kt`),
    ];
    const candidates = folders.flatMap((folder) => spellings.map((spelling) => resolve(folder, spelling)));
    known.set(
      hint,
      candidates.find((file) => statsOf(file)?.isFile()),
    );
    return known.get(hint);
  };
}

/** Call it before the command runs. What it returns reads the reports that were written since. */
export function watchReports(patterns: readonly string[], cwd: string, root: string): () => Run[] {
  const before = stampsOf(patterns, cwd);
  return () =>
    [...stampsOf(patterns, cwd)]
      .filter(([file, stamp]) => before.get(file) !== stamp)
      .flatMap(([file]) => {
        const text = decodeText(readFileSync(file));
        return (/^\s*</.test(text) ? readJunit(text, locator(file, cwd, root)) : readTap(text)) ?? [];
      });
}
