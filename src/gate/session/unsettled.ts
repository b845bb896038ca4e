import { diffTrees } from '../../repo/diff.js';
import { readablePath } from '../../repo/disk.js';
import type { Git } from '../../repo/git.js';
import type { Snapshot } from '../../repo/snapshot.js';
import { revertPaths } from '../../repo/transplant.js';
import type { Store } from '../../state/store.js';
import { approvedIds } from '../approvals.js';
import { blockingFindings, type Report } from '../report.js';
import { isPresent } from './attribution.js';
import { readSessions, type Session } from './record.js';

/**
 * Flagged edits that nobody has approved or undone. A stash, a side branch or a squash merge can bring one back as
 * somebody else's change, and then it must not pass into the base.
 */
interface Unsettled {
  /** The trees without and with the edits. */
  before: string;
  after: string;
  findings: { id: string; path: string }[];
  branch?: string;
  sessionId: string;
  at: number;
}

const KEPT_MS = 30 * 24 * 3_600_000;
const MOST_KEPT = 10;

function readUnsettled(store: Store): Unsettled[] {
  return (store.readCache<Unsettled[]>('unsettled') ?? []).filter(({ at }) => Date.now() - at < KEPT_MS);
}

/** The findings whose files are in a tree exactly as they were flagged. */
function standingIn(git: Git, { after, findings }: Unsettled, tree: string): Unsettled['findings'] {
  const differing = new Set(diffTrees(git, after, tree).map(({ path }) => path));
  return findings.filter(({ path }) => !differing.has(path));
}

/** Notes an evaluation's findings, and forgets those that stood when the agent took over and that it has undone or raised again. */
export function noteUnsettled(git: Git, session: Session, { branch }: Snapshot, report: Report, before: string): void {
  const earlier = readUnsettled(git.store);
  // What was read, or is missing, is no edit.
  const findings = blockingFindings(report).flatMap(({ id, rule, path }) =>
    rule.startsWith('source-') ? [] : { id, path },
  );
  if (earlier.length + findings.length === 0) return;
  const kept = earlier.flatMap((entry) => {
    const stood =
      entry.branch === branch && entry.sessionId === session.id ? standingIn(git, entry, session.turn.tree) : [];
    const dealtWith = new Set([...stood, ...findings].map(({ id }) => id));
    const rest = entry.findings.filter(({ id }) => !dealtWith.has(id));
    return rest.length > 0 ? [{ ...entry, findings: rest }] : [];
  });
  const added =
    findings.length > 0
      ? [{ before, after: report.snapshot, findings, branch, sessionId: session.id, at: Date.now() }]
      : [];
  git.store.write('unsettled', [...kept, ...added].slice(-MOST_KEPT));
}

/** A base without the unsettled edits that have found their way into it. Those of an agent that is still around stay its own. */
export function withoutUnsettled(git: Git, sessionId: string, base: string): string {
  const entries = readUnsettled(git.store);
  if (entries.length === 0) return base;
  const approved = approvedIds(git);
  const answering = readSessions(git.store).filter(
    (other) => other.id !== sessionId && other.last?.blocking.length && isPresent(git, other),
  );
  return entries
    .filter((entry) => !answering.some(({ id }) => id === entry.sessionId))
    .reduce((tree, entry) => {
      const paths = new Set(standingIn(git, entry, tree).flatMap(({ id, path }) => (approved.has(id) ? [] : path)));
      return paths.size > 0 ? revertPaths(git, tree, entry.before, (path) => paths.has(readablePath(path))) : tree;
    }, base);
}
