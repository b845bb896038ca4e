import { at, entriesOf, stringsOf, textAt } from '../../toolchain/formats/data.js';
import { parseJson } from '../../toolchain/formats/parse.js';
import { digest, type LockedPackage, type LockFormat, labelledDigests } from './lockfile.js';

function splitDescriptor(descriptor: string): [name: string, version: string] {
  const divider = descriptor.indexOf('@', 1);
  return divider < 0 ? [descriptor, ''] : [descriptor.slice(0, divider), descriptor.slice(divider + 1)];
}

function remote(text = ''): string | undefined {
  return /(?<![\w+])[\w+]+:\/\/[^\s"',}]+|github:[^\s"']+/.exec(text)?.[0];
}

function npmEntries(table: unknown, nested: boolean): LockedPackage[] {
  return entriesOf(table).flatMap(([key, entry]) => {
    if (at(entry, 'link') || !(nested || key.includes('node_modules/'))) return [];
    const locked = {
      name: key.replace(/^.*node_modules\//, ''),
      version: textAt(entry, 'version') ?? '',
      address: remote(textAt(entry, 'resolved')),
      digests: labelledDigests(textAt(entry, 'integrity')),
    };
    return nested ? [locked, ...npmEntries(at(entry, 'dependencies'), true)] : [locked];
  });
}

export const npmLock: LockFormat = {
  files: /(^|\/)(package-lock|npm-shrinkwrap)\.json$/,
  async read(text) {
    const data = await parseJson(text);
    const packages = at(data, 'packages');
    return packages ? npmEntries(packages, false) : npmEntries(at(data, 'dependencies'), true);
  },
};

/** Read by pattern: the file is machine-written, and a YAML parser needs a second for each megabyte. */
export const pnpmLock: LockFormat = {
  files: /(^|\/)pnpm-lock\.yaml$/,
  read: (text) =>
    text.split(/\n(?= {2}\S)/).flatMap((block) => {
      const resolution = /^ {4}resolution:(.*(?:\n {6}.*)*)/m.exec(block)?.[1];
      if (resolution === undefined) return [];
      const key = block.slice(0, block.indexOf('\n')).replace(/^[\s'"/]+|\(.*|['":]+$/g, '');
      const [name, version] = splitDescriptor(key.replace(/^((?:@[^/]+\/)?[^/@]+)\/(\d[^_]*).*/, '$1@$2'));
      return [{ name, version, address: remote(resolution), digests: labelledDigests(resolution) }];
    }),
};

export const yarnLock: LockFormat = {
  files: /(^|\/)yarn\.lock$/,
  read(text) {
    // Yarn 2 and later hash their own archive of a package, which differs with the cache's format.
    const cache = /^ {2}cacheKey: (\S+)/m.exec(text)?.[1];
    return text.split(/\n(?=[^\s#])/).flatMap((block) => {
      const field = (key: string): string | undefined => new RegExp(`^ {2}${key}:? "?([^"\\n]+)`, 'm').exec(block)?.[1];
      const [name] = splitDescriptor(/^"?([^",\s]+)/.exec(block)?.[1] ?? '');
      const [version, resolution] = [field('version'), field('resol(?:ved|ution)')];
      if (!version || !resolution || /@(workspace|patch|file|link|portal):/.test(resolution)) return [];
      const digests = [...labelledDigests(field('integrity')), ...digest(`cache-${cache}`, field('checksum'))];
      return [{ name, version, address: remote(resolution.replace(/%3A/gi, ':').replace(/%2F/gi, '/')), digests }];
    });
  },
};

export const bunLock: LockFormat = {
  files: /(^|\/)bun\.lock$/,
  read: async (text) =>
    entriesOf(at(await parseJson(text), 'packages')).map(([, entry]) => {
      const [descriptor = '', ...rest] = stringsOf(entry);
      const [name, version] = splitDescriptor(descriptor);
      return { name, version, address: remote(version) ?? remote(rest[0]), digests: labelledDigests(rest.at(-1)) };
    }),
};
