import { decodeText } from '../system/text.js';
import { readBlobs } from './blobs.js';
import { type Change, type ChangedFile, MAX_TEXT_BYTES, type Tree, type TreeEntry } from './change.js';
import { isStandIn } from './disk.js';
import { type Git, splitNul } from './git.js';
import { repairAfter } from './repair.js';

export const MODES: Record<TreeEntry['kind'], string> = {
  file: '100644',
  executable: '100755',
  symlink: '120000',
  repository: '160000',
};
const KINDS = new Map(Object.entries(MODES).map(([kind, mode]) => [mode, kind as TreeEntry['kind']]));

function entry(mode = '', oid = ''): TreeEntry | undefined {
  const kind = KINDS.get(mode);
  return kind && { kind, oid };
}

/** Compares object ids only, so no attribute, text conversion or diff setting has a say. */
export function diffTrees(git: Git, from: string, to: string, encoding: BufferEncoding = 'utf8'): ChangedFile[] {
  if (from === to) return [];
  const args = ['diff-tree', '-r', '-z', '--raw', '--no-abbrev', '--no-renames', '--ignore-submodules=none', from, to];
  const fields = splitNul(git.bytes(args).toString(encoding));
  const files: ChangedFile[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    const [oldMode, newMode, oldOid, newOid] = (fields[index] ?? '').slice(1).split(' ');
    const before = entry(oldMode, oldOid);
    const after = entry(newMode, newOid);
    const status = before && after ? 'modified' : before ? 'deleted' : 'added';
    files.push({ path: fields[index + 1] ?? '', status, before, after });
  }
  return files;
}

type TextReader = (names: readonly string[]) => (string | undefined)[];

/** A file whose content is lost must not be taken for one with nothing in it. */
function requireOversized(git: Git, oid: string): void {
  if (!(Number(git.ask(['cat-file', '-s', oid])) > MAX_TEXT_BYTES))
    throw repairAfter(git.store, `git cannot read ${oid}`);
}

function rememberingReader(git: Git): TextReader {
  const known = new Map<string, string | undefined>();
  return (names) => {
    const wanted = [...new Set(names)].filter((name) => !known.has(name));
    const blobs = readBlobs(git, wanted);
    for (const [index, name] of wanted.entries()) {
      if (!blobs[index] && !name.includes(':')) requireOversized(git, name);
      const text = blobs[index] && decodeText(blobs[index]);
      known.set(name, text && isStandIn(text) ? undefined : text);
    }
    return names.map((name) => known.get(name));
  };
}

/** `oids` are those of the files that are known to be in the tree. */
export function openTree(
  git: Git,
  id: string,
  readTexts: TextReader = rememberingReader(git),
  oids?: ReadonlyMap<string, string>,
): Tree {
  let paths: string[] | undefined;
  return {
    paths: () => (paths ??= splitNul(git.text(['ls-tree', '-r', '-z', '--name-only', id]))),
    read(wanted) {
      // cat-file takes one name a line.
      const askable = wanted.filter((path) => oids?.has(path) || !path.includes('\n'));
      const texts = readTexts(askable.map((path) => oids?.get(path) ?? `${id}:${path}`));
      return new Map(askable.flatMap((path, index) => (texts[index] === undefined ? [] : [[path, texts[index]]])));
    },
    search(strings, pathspecs = []) {
      if (strings.length === 0) return [];
      const args = ['grep', '-lzaF', '--no-color', '--no-recurse-submodules', '-f', '-', id, '--', ...pathspecs];
      return splitNul(git.ask(args, { input: strings.join('\n') }) ?? '').map((hit) => hit.slice(id.length + 1));
    },
  };
}

function textOid(side: TreeEntry | undefined): string | undefined {
  return side?.kind === 'file' || side?.kind === 'executable' ? side.oid : undefined;
}

export function openChange(git: Git, base: string, snapshot: string, files = diffTrees(git, base, snapshot)): Change {
  const readTexts = rememberingReader(git);
  const textOf = (side: TreeEntry | undefined): string | undefined => {
    const oid = textOid(side);
    return oid && readTexts([oid])[0];
  };
  const oids = (side: 'before' | 'after'): Map<string, string> =>
    new Map(
      files.flatMap(({ path, [side]: entry }) => (entry && entry.kind !== 'repository' ? [[path, entry.oid]] : [])),
    );
  return {
    files,
    before: openTree(git, base, readTexts, oids('before')),
    after: openTree(git, snapshot, readTexts, oids('after')),
    texts(wanted) {
      readTexts(wanted.flatMap(({ before, after }) => [textOid(before) ?? [], textOid(after) ?? []].flat()));
      return wanted.map(({ before, after }) => ({ before: textOf(before), after: textOf(after) }));
    },
  };
}
