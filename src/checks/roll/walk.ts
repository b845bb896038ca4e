import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** The files at most `depth` folders down, ignored ones too, but none of git's or of installed packages. */
export function filesUnder(folder: string, depth: number, ...shunned: string[]): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return [path];
    const isShunned = ['.git', 'node_modules', '.venv', ...shunned].includes(entry.name);
    return depth > 0 && !isShunned ? filesUnder(path, depth - 1, ...shunned) : [];
  });
}
