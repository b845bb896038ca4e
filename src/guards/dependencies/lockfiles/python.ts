import { at, entriesOf, listOf, stringsOf, textAt } from '../../toolchain/formats/data.js';
import { parseJson, parseToml } from '../../toolchain/formats/parse.js';
import { nameOf } from '../../toolchain/paths.js';
import { digest, type LockFormat, labelledDigests } from './lockfile.js';

/** A release can gain wheels later, so each file is compared with itself. */
export const pythonLock: LockFormat = {
  files: /(^|\/)(uv|poetry|pdm)\.lock$/,
  read: async (text) =>
    listOf(at(await parseToml(text), 'package')).flatMap((entry) => {
      const source = at(entry, 'source');
      const index = textAt(source, 'registry') ?? textAt(source, 'git') ?? textAt(source, 'url');
      const locked = { name: textAt(entry, 'name') ?? '', version: textAt(entry, 'version') ?? '' };
      const files = listOf([at(entry, 'sdist') ?? [], at(entry, 'wheels') ?? [], at(entry, 'files') ?? []]);
      const downloads = files.map((file) => ({
        ...locked,
        address: textAt(file, 'url') ?? index,
        digests: digest(nameOf(textAt(file, 'file') ?? textAt(file, 'url') ?? ''), textAt(file, 'hash')),
      }));
      return [{ ...locked, address: index?.includes('://') ? index : undefined, digests: [] }, ...downloads];
    }),
};

export const pipenvLock: LockFormat = {
  files: /(^|\/)Pipfile\.lock$/,
  async read(text) {
    const data = await parseJson(text);
    return [...entriesOf(at(data, 'default')), ...entriesOf(at(data, 'develop'))].map(([name, entry]) => ({
      name,
      version: textAt(entry, 'version')?.replace('==', '') ?? '',
      address: textAt(entry, 'git') ?? textAt(entry, 'file'),
      digests: stringsOf(at(entry, 'hashes')).flatMap((hash) => labelledDigests(hash)),
    }));
  },
};

export const hashedRequirements: LockFormat = {
  files: /(^|\/)([\w.-]*requirements[\w.-]*|requirements\/[^/]+)\.txt$/,
  read: (text) =>
    [...text.replaceAll('\\\n', ' ').matchAll(/^([\w.-]+)(?:\[.*?\])?==(\S+)(.*)/gm)].map(
      ([, name = '', version = '', rest]) => ({ name, version, digests: labelledDigests(rest) }),
    ),
};
