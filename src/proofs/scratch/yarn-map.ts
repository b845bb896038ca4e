import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, posix, relative, resolve, sep } from 'node:path';

const LOCATION = /("packageLocation": ")([^"]+)/g;
/** Yarn's name for a path so many folders above `.yarn`, as one of several instances of a package. */
const VIRTUAL = /^(\.\/\.yarn\/__virtual__\/[^/]+)\/(\d+)\/(.*)/;

/** Plug'n'Play finds Yarn's shared cache by a relative path, which from a copy of the map leads nowhere. */
export function reanchorYarnMap(original: string, copy: string): void {
  const [from, to] = [dirname(original), dirname(copy)];
  const reanchor = (location: string): string => {
    const [, instance, depth = '0', rest = ''] = VIRTUAL.exec(location) ?? [];
    const way = instance ? posix.join('.yarn', '../'.repeat(Number(depth)), rest) : location;
    if (!way.startsWith('../')) return location;
    const parts = relative(instance ? join(to, '.yarn') : to, resolve(from, way)).split(sep);
    const ups = parts.lastIndexOf('..') + 1;
    return `${(instance ? [instance, ups, ...parts.slice(ups)] : parts).join('/')}/`;
  };
  writeFileSync(
    copy,
    readFileSync(copy, 'utf8').replace(LOCATION, (_, key, location) => key + reanchor(location)),
  );
}
