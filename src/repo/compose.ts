import type { TreeEntry } from './change.js';
import type { Git } from './git.js';
import { writeBlob } from './index-file.js';
import { withEntries } from './transplant.js';

/** What a path is to hold: something that git has, new text, or nothing. */
export type Content = TreeEntry | string | undefined;

export function composeTree(git: Git, tree: string, contents: ReadonlyMap<string, Content>): string {
  const entries = [...contents].map(([path, content]): [string, TreeEntry | undefined] => [
    Buffer.from(path).toString('latin1'),
    typeof content === 'string' ? { kind: 'file', oid: writeBlob(git, content) } : content,
  ]);
  return withEntries(git, tree, new Map(entries));
}
