import type { Subject } from '../checks/context.js';
import { lookUpFile } from '../repo/file-lookup.js';
import type { Git } from '../repo/git.js';
import { resolveRevision } from '../repo/revisions.js';
import type { Snapshot } from '../repo/snapshot.js';

export function subjectOf(git: Git, { tree, head }: Snapshot): Subject {
  return {
    lookUp: (path, maxBytes) => lookUpFile(git, tree, path, maxBytes),
    commit: () => (head && resolveRevision(git, head, 'tree') === tree ? head : undefined),
  };
}
