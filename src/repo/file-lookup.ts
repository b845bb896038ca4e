import { type Git, splitNul } from './git.js';

export type FileLookup =
  | { kind: 'absent' }
  /** The path, or a part of it, is not what it would have to be. */
  | { kind: 'other'; path: string; what: string }
  /** A file over the limit has no bytes. */
  | { kind: 'file'; size: number; bytes?: Buffer };

const NAMES: Record<string, string> = { 120000: 'a symbolic link', 160000: 'a submodule', '040000': 'a folder' };

/** A file as git stores it, untouched by filters and line-end rules. No link is followed. */
export function lookUpFile(git: Git, tree: string, path: string, maxBytes: number): FileLookup {
  const parts = path.split('/');
  for (let depth = parts.length; depth > 0; depth--) {
    const prefix = parts.slice(0, depth).join('/');
    const [entry] = splitNul(git.text(['--literal-pathspecs', 'ls-tree', '-z', '--long', tree, '--', prefix]));
    if (!entry) continue;
    const [mode = '', type, oid = '', size] = entry.split(/\s+/);
    if (prefix !== path && type === 'tree') break;
    const what = NAMES[mode] ?? (prefix === path ? undefined : 'not a folder');
    if (what) return { kind: 'other', path: prefix, what };
    const bytes = Number(size) > maxBytes ? undefined : git.bytes(['cat-file', 'blob', oid]);
    return { kind: 'file', size: Number(size), bytes };
  }
  return { kind: 'absent' };
}
