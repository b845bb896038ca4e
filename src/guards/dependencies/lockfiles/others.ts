import { at, entriesOf, listOf, textAt, valuesOf } from '../../toolchain/formats/data.js';
import { parseJson, parseToml } from '../../toolchain/formats/parse.js';
import { digest, type LockFormat, labelledDigests } from './lockfile.js';

export const cargoLock: LockFormat = {
  files: /(^|\/)Cargo\.lock$/,
  read: async (text) =>
    listOf(at(await parseToml(text), 'package'))
      .filter((entry) => at(entry, 'source'))
      .map((entry) => ({
        name: textAt(entry, 'name') ?? '',
        version: textAt(entry, 'version') ?? '',
        address: textAt(entry, 'source'),
        digests: digest('sha256', textAt(entry, 'checksum')),
      })),
};

export const goSum: LockFormat = {
  files: /(^|\/)go\.(work\.)?sum$/,
  read: (text) =>
    [...text.matchAll(/^(\S+) (\S+) (h\d+):(\S+)/gm)].map(([, name = '', version = '', kind = '', value]) => ({
      name,
      version,
      digests: digest(kind, value),
    })),
};

export const bundlerLock: LockFormat = {
  files: /(^|\/)(Gemfile\.lock|gems\.locked)$/,
  read(text) {
    const checksums = new Map([...text.matchAll(/^ {2}(\S+ \(\S+\)) (sha.*)/gm)].map(([, gem, sums]) => [gem, sums]));
    return text.split(/\n(?=[A-Z])/).flatMap((section) => {
      const address = /^ {2}remote: (\S+[:@]\S+)/m.exec(section)?.[1];
      if (!address) return [];
      return [...section.matchAll(/^ {4}((\S+) \((\S+)\))/gm)].map(([, gem, name = '', version = '']) => ({
        name,
        version,
        address: section.startsWith('GIT') ? `git+${address}` : address,
        digests: labelledDigests(checksums.get(gem)),
      }));
    });
  },
};

export const composerLock: LockFormat = {
  files: /(^|\/)composer\.lock$/,
  async read(text) {
    const data = await parseJson(text);
    return listOf([at(data, 'packages') ?? [], at(data, 'packages-dev') ?? []])
      .filter((entry) => at(entry, 'dist', 'type') !== 'path')
      .map((entry) => {
        const version = textAt(entry, 'version') ?? '';
        const commit = textAt(entry, 'dist', 'reference') ?? textAt(entry, 'source', 'reference');
        return {
          name: textAt(entry, 'name') ?? '',
          // A branch keeps its name as it moves.
          version: /^dev-|-dev$/.test(version) ? `${version}#${commit}` : version,
          address: textAt(entry, 'dist', 'url') ?? textAt(entry, 'source', 'url'),
          digests: [...digest('commit', commit), ...digest('sha1', textAt(entry, 'dist', 'shasum'))],
        };
      });
  },
};

export const nugetLock: LockFormat = {
  files: /(^|\/)packages\.lock\.json$/,
  read: async (text) =>
    valuesOf(at(await parseJson(text), 'dependencies'))
      .flatMap(entriesOf)
      .map(([name, entry]) => ({
        name,
        version: textAt(entry, 'resolved') ?? '',
        digests: digest('sha512', textAt(entry, 'contentHash')),
      })),
};
