import { type Dirent, lstatSync, readdirSync, type Stats } from 'node:fs';

/**
 * A path from the repository root, one character a byte. File names need not be UTF-8, and a name that came back
 * from decoding with a replacement character would drop out of the snapshot.
 */
export type RawPath = string;

export const readablePath = (path: RawPath): string => Buffer.from(path, 'latin1').toString();

export function diskPath(root: string, path: RawPath): Buffer {
  return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);
}

export function statOf(file: Buffer | string): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Changes whenever the file does. */
export function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : '';
}

/** What a snapshot holds in place of a file that it does not copy. */
export const standInFor = (stats: Stats): string => `\0${stampOf(stats)}`;
export const isStandIn = (text: string): boolean =>
  text[0] === '\0' && /^(-?[\d.]+:){3}[\d.]+$/.test(text.slice(1, 100));

/** Tells whether a path exists as git would see it: in this very letter case, and not behind a link. */
export function presenceTest(root: string): (path: RawPath) => boolean {
  const folders = new Map<RawPath, Map<string, Dirent>>();
  const list = (folder: RawPath): Map<string, Dirent> => {
    if (folder !== '' && !entryAt(folder)?.isDirectory()) return new Map();
    const entries = readdirSync(diskPath(root, folder), { withFileTypes: true, encoding: 'latin1' });
    return new Map(entries.map((entry) => [entry.name, entry]));
  };
  const entryAt = (path: RawPath): Dirent | undefined => {
    const cut = path.lastIndexOf('/');
    const folder = path.slice(0, Math.max(cut, 0));
    if (!folders.has(folder)) folders.set(folder, list(folder));
    return folders.get(folder)?.get(path.slice(cut + 1));
  };
  return (path) => entryAt(path) !== undefined;
}
