import { openChange } from '../repo/diff.js';
import type { Git } from '../repo/git.js';
import { resolveRevision } from '../repo/revisions.js';
import { takeSnapshot } from '../repo/snapshot.js';
import { withLock } from '../state/lock.js';
import { DonewhenError } from '../system/errors.js';
import { plural } from '../system/text.js';
import type { Obligation } from '../turn/review/obligations.js';
import { approvedIds } from './approvals.js';
import { inferredBase, namedBase } from './base.js';
import { type CheckOptions, contractPaths, fallbackPath, repositoryToCheck } from './check.js';
import { loadKeptContracts } from './contract-cache.js';
import { missingContract } from './contracts.js';
import { evaluate } from './evaluate.js';
import { type Pin, readPin } from './pin.js';
import { blockingFindings, type Report } from './report.js';
import { NOTHING_TO_REVIEW, obligationsFor, type ReviewSubject } from './review-packet.js';
import { withWorkspace } from './workspace.js';
import { callingSession, observeWorktree } from './worktree-base.js';

export interface Prepared {
  git: Git;
  subject: ReviewSubject & { obligations: Obligation[] };
  report: Pick<Report, 'base' | 'snapshot' | 'checks' | 'notes'>;
}

/** Tasks interact, so a branch is reviewed from its fork, even where a pin or a session began later. */
function observeBranch(git: Git, option: string | undefined, pin?: Pin): ReturnType<typeof observeWorktree> {
  const base = namedBase(git, option) ?? inferredBase(git);
  const hasForked = base.commit !== undefined && base.commit !== resolveRevision(git, 'HEAD', 'commit');
  if (hasForked) return { base, snapshot: takeSnapshot(git, base.tree) };
  return observeWorktree(git, { option, pin, session: callingSession(git) });
}

async function prepare(git: Git, options: CheckOptions): Promise<Prepared> {
  const { root } = git.repository;
  const pin = readPin(git.store);
  const observed = observeBranch(git, options.base, pin);
  const { note, ...base } = observed.base;
  const source = { ...contractPaths(root, options), fallback: fallbackPath(root, options), pin };
  const change = openChange(git, base.tree, observed.snapshot.tree);
  const contracts = await loadKeptContracts(git.store, { ...source, root, change, approved: approvedIds(git) });
  if (contracts.paths.length === 0) throw missingContract(root);
  const subject = { change, contracts, source };
  const obligations = obligationsFor(git, subject);
  if (obligations.length === 0)
    throw new DonewhenError(`${NOTHING_TO_REVIEW}. Name a task, as in donewhen review PLAN.md.`);

  const ids = contracts.current.checks.filter(({ kind }) => kind !== 'review').map(({ id }) => id);
  const { signal, onProgress } = options;
  const checks = ids.length > 0 ? ids : 'none';
  const { report } = await evaluate(git, { ...observed, contracts: source, checks, signal, onProgress });
  const blocking = blockingFindings(report).length;
  const notes = [
    ...(note ? [note] : []),
    ...(blocking > 0 ? [`The guards have ${plural(blocking, 'blocking finding')}: run donewhen check.`] : []),
  ];
  return {
    git,
    subject: { ...subject, obligations, change: openChange(git, base.tree, report.snapshot) },
    report: { base, snapshot: report.snapshot, checks: report.checks.filter(({ id }) => ids.includes(id)), notes },
  };
}

/** Runs every check but the reviews. The worktree is locked for that alone, and not while a model thinks. */
export function withReviewSubject<T>(options: CheckOptions, work: (prepared: Prepared) => Promise<T>): Promise<T> {
  return withWorkspace(repositoryToCheck(options), async (git) =>
    work(await withLock(git.store, options, () => prepare(git, options))),
  );
}
