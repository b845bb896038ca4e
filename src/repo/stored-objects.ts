import { join } from 'node:path';
import type { Store } from '../state/store.js';
import { namesIn } from '../system/paths.js';

/** The files of the store's own objects, by id. A file that git was killed in the middle of has some other name. */
export function storedObjects(store: Store): Map<string, string> {
  const folder = join(store.dir, 'objects');
  const prefixes = namesIn(folder).filter((name) => name.length === 2);
  return new Map(
    prefixes.flatMap((prefix) =>
      namesIn(join(folder, prefix)).map((rest) => [prefix + rest, join(folder, prefix, rest)]),
    ),
  );
}
