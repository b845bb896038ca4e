import type { Git } from '../repo/git.js';
import { defaultBranch, emptyTree, firstParent, isShallow, mergeBase, resolveRevision } from '../repo/revisions.js';
import { DonewhenError } from '../system/errors.js';
import type { Baseline } from './baseline.js';
import { ciBase } from './ci-base.js';

/** What the work is compared with. */
export interface Base {
  tree: string;
  /** The commit that it is, or began as. */
  commit?: string;
  reason: string;
  /** Says what this base cannot show, and how to mend that. */
  note?: string;
}

const DEEPEN = 'This clone is shallow: run git fetch --unshallow, or in CI check out with fetch-depth: 0.';

function atCommit(git: Git, commit: string, reason: string, note?: string): Base {
  const tree = resolveRevision(git, commit, 'tree');
  if (!tree) throw new DonewhenError(`the base, ${commit.slice(0, 7)} (${reason}), is not in this clone. ${DEEPEN}`);
  return { tree, commit, reason, note };
}

export function atBaseline({ tree, origin }: Baseline, reason: string): Base {
  return { tree, commit: origin, reason };
}

/** The base that `--base` or DONE_BASE names. A branch that has moved on counts from where `tip` left it. */
export function namedBase(git: Git, option: string | undefined, tip = 'HEAD'): Base | undefined {
  const revision = option ?? (process.env.DONE_BASE?.trim() || undefined);
  if (revision === undefined) return undefined;
  const reason = option === undefined ? 'DONE_BASE' : '--base';
  const commit = resolveRevision(git, revision, 'commit');
  if (commit) return atCommit(git, mergeBase(git, commit, tip) ?? commit, reason);
  const tree = resolveRevision(git, revision, 'tree');
  if (tree) return { tree, reason };
  throw new DonewhenError(
    `${reason} names "${revision}", which is no commit in this repository. ${isShallow(git) ? DEEPEN : ''}`.trim(),
  );
}

function baseInCi(git: Git, tip: string): Base | undefined {
  const wanted = ciBase(process.env);
  if (!wanted) return undefined;
  const reason = wanted.kind === 'push' ? 'the commit before the push' : "the pull request's merge base";
  for (const revision of wanted.revisions) {
    const commit = resolveRevision(git, revision, 'commit');
    const fork = commit && mergeBase(git, commit, tip);
    if (fork) return atCommit(git, fork, reason);
  }
  // CI has no uncommitted work, so falling back to HEAD would pass anything.
  if (isShallow(git)) throw new DonewhenError(`cannot find ${reason} (${wanted.revisions[0]}). ${DEEPEN}`);
  return undefined;
}

function baseOnBranch(git: Git, tip: string): Base | undefined {
  const branch = defaultBranch(git);
  const fork = branch && mergeBase(git, branch.ref, tip);
  return fork ? atCommit(git, fork, `merge base with ${branch.name}`) : undefined;
}

/** The base of the working tree when nothing names one. */
export function inferredBase(git: Git): Base {
  const head = resolveRevision(git, 'HEAD', 'commit');
  if (!head) return { tree: emptyTree(git), reason: 'no commit yet' };
  const base = baseInCi(git, head) ?? baseOnBranch(git, head);
  if (base && base.commit !== head) return base;
  return atCommit(
    git,
    head,
    `${base?.reason ?? 'HEAD'}; only uncommitted work is seen`,
    isShallow(git) ? DEEPEN : undefined,
  );
}

/** The base of a commit, which is never the commit itself. */
export function baseOfCommit(git: Git, commit: string, option: string | undefined): Base {
  const base = namedBase(git, option, commit) ?? baseInCi(git, commit) ?? baseOnBranch(git, commit);
  if (base && base.commit !== commit) return base;
  const parent = firstParent(git, commit);
  return parent ? atCommit(git, parent, 'its parent') : { tree: emptyTree(git), reason: 'this is the first commit' };
}
