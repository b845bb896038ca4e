import { createHash } from 'node:crypto';
import picomatch from 'picomatch';
import { type Contract, emptyContract } from '../../src/contract/model.js';
import { runGuards } from '../../src/guards/run.js';
import type { Change, Tree } from '../../src/repo/change.js';
import { decodeText } from '../../src/system/text.js';

export type Files = Record<string, string>;
/** The changed paths only; null deletes. */
export type Edits = Record<string, string | null>;

const asRead = (text?: string) => (text === undefined ? undefined : decodeText(Buffer.from(text)));

function memoryTree(files: Files): Tree {
  return {
    paths: () => Object.keys(files).sort(),
    read: (paths) => new Map(paths.filter((path) => path in files).map((path) => [path, asRead(files[path])])),
    search: (strings, pathspecs = []) =>
      Object.keys(files)
        .filter((path) => pathspecs.length === 0 || picomatch.isMatch(path, [...pathspecs], { bash: true, dot: true }))
        .filter((path) => strings.some((string) => files[path].includes(string))),
  };
}

/** A change without git, for rule tables with hundreds of rows. */
export function memoryChange(before: Files, edits: Edits): Change {
  const after = Object.fromEntries(Object.entries({ ...before, ...edits }).filter(([, text]) => text !== null));
  const entry = (text?: string) =>
    text === undefined ? undefined : { kind: 'file' as const, oid: createHash('sha1').update(text).digest('hex') };
  return {
    files: Object.keys(edits)
      .sort()
      .filter((path) => before[path] !== after[path])
      .map((path) => ({
        path,
        status: !(path in before) ? 'added' : path in after ? 'modified' : 'deleted',
        before: entry(before[path]),
        after: entry(after[path]),
      })),
    before: memoryTree(before),
    after: memoryTree(after),
    texts: (files) => files.map(({ path }) => ({ before: asRead(before[path]), after: asRead(after[path]) })),
  };
}

export function guard(before: Files, edits: Edits, policy: Partial<Contract> = {}) {
  return runGuards({
    change: memoryChange(before, edits),
    policy: { ...emptyContract(), ...policy },
    contractPaths: ['done.yaml'],
  });
}
