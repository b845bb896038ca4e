import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { pathMatcher } from '../../system/globs.js';
import { pathFrom } from '../../system/paths.js';

/** Those of the files, named from a folder, that the patterns forbid. A link is as forbidden as what it leads to. */
export function forbiddenAmong(root: string, folder: string, files: string[], patterns: string[]): string[] {
  const isForbidden = pathMatcher(patterns);
  const names = files.flatMap((file) => {
    const path = resolve(folder, file);
    return [path, existsSync(path) ? realpathSync.native(path) : path].map((each) => pathFrom(root, each));
  });
  return [...new Set(names)].filter((path) => path !== '' && !isAbsolute(path) && isForbidden(path));
}
