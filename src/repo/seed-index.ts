import { join } from 'node:path';
import { presenceTest, type RawPath, readablePath } from './disk.js';
import { type Git, splitNul } from './git.js';
import { type IndexEntry, IndexFile } from './index-file.js';

export interface SeededIndex {
  index: IndexFile;
  /** Submodules, with the commit that the user's index records. */
  submodules: Map<RawPath, string>;
}

/** Filters that tools install for one clone, with no trace in the committed attributes. */
const KNOWN_FILTERS = new Set(['lfs', 'annex', 'git-crypt', 'crypt', 'nbstripout']);
/** Every `ls-files -v --stage` record but a plain file or link that git looks at. */
const SPECIAL_ENTRY = /(?:^|\0)(?!H 1[02])(\S) (\d+) ([0-9a-f]+) (\d)\t([^\0]+)/g;

function readSettings(git: Git): Map<string, string> {
  const wanted = '^(core\\.sparsecheckout(cone)?|filter\\..*\\.(clean|process))$';
  const records = splitNul(git.ask(['config', '-z', '--type=bool-or-str', '--get-regexp', wanted]) ?? '');
  return new Map(records.map((record) => record.split('\n', 2) as [string, string]));
}

/** A clean filter decides what git sees of a file, so one that the base does not name is switched off. */
function strangeFilters(git: Git, settings: Map<string, string>, base: string): string[] {
  const names = new Set([...settings.keys()].flatMap((key) => /^filter\.(.+)\.\w+$/.exec(key)?.[1] ?? []));
  const isCommitted = (name: string): boolean =>
    git.ask(['grep', '-qF', `filter=${name}`, base, '--', ':(glob)**/.gitattributes']) !== undefined;
  return [...names].filter((name) => !KNOWN_FILTERS.has(name) && !isCommitted(name));
}

/** Tells whether a sparse checkout explains that a file is not on disk. */
function sparseTest(git: Git, settings: Map<string, string>): (path: RawPath) => boolean {
  if (settings.get('core.sparsecheckout') !== 'true') return () => false;
  if (settings.get('core.sparsecheckoutcone') !== 'true') return () => true;
  const listed = git.ask(['sparse-checkout', 'list'], { config: ['core.quotePath=false'] }) ?? '';
  const cones = listed.split('\n').flatMap((folder) => (folder ? [`${folder}/`] : []));
  return (path) => {
    const folder = readablePath(path.slice(0, path.lastIndexOf('/') + 1));
    return folder !== '' && !cones.some((cone) => folder.startsWith(cone) || cone.startsWith(folder));
  };
}

/** A copy of the user's index, for its record of unchanged files, less everything that tells git not to look. */
export function seedIndex(git: Git, base = 'HEAD'): SeededIndex {
  const settings = readSettings(git);
  const filters = strangeFilters(git, settings, base);
  const index = new IndexFile(
    git,
    filters.flatMap((name) => [`filter.${name}.clean=`, `filter.${name}.process=`, `filter.${name}.required=false`]),
  );
  index.copyFrom(join(git.repository.gitDir, 'index'));

  const isOnDisk = presenceTest(git.repository.root);
  const isLeftOut = sparseTest(git, settings);
  const distrusted = new Map<RawPath, IndexEntry>();
  const submodules = new Map<RawPath, string>();
  const listing = index.run(['ls-files', '-z', '-v', '--stage']);
  for (const [, tag = '', mode = '', oid = '', stage, path = ''] of listing.matchAll(SPECIAL_ENTRY)) {
    if (tag.toUpperCase() === 'S' && isLeftOut(path) && !isOnDisk(path)) continue;
    if (mode === '160000') submodules.set(path, oid);
    if (tag !== 'H' && stage === '0') distrusted.set(path, { mode, oid });
  }
  for (const name of filters) {
    const filtered = index.run(['ls-files', '-z', '--stage', '--', `:(attr:filter=${name})`]);
    for (const [, mode = '', oid = '', path = ''] of filtered.matchAll(/(\d+) ([0-9a-f]+) 0\t([^\0]+)/g)) {
      if (isOnDisk(path)) distrusted.set(path, { mode, oid });
    }
  }
  index.set(distrusted);
  return { index, submodules };
}
