import { STANDING_CONTRACT } from '../../contract/model.js';
import { openTree } from '../../repo/diff.js';
import type { Git } from '../../repo/git.js';
import { pruneStore } from '../../repo/prune.js';
import { resolveRevision } from '../../repo/revisions.js';
import { type Snapshot, takeSnapshot } from '../../repo/snapshot.js';
import { birthOf, siblingsOf } from '../../repo/worktrees.js';
import { Store } from '../../state/store.js';
import { type Base, inferredBase, namedBase } from '../base.js';
import { type Baseline, baselineAt, moveBaseline, othersCommits } from '../baseline.js';
import { readPin } from '../pin.js';
import { readActivity } from './activity.js';
import { isAtWork } from './attribution.js';
import { hasContract } from './gated-repository.js';
import { absorbPersonsEdits, refreshPin } from './handover.js';
import {
  freshRequest,
  hasLooseEnds,
  lastReport,
  readSession,
  readSessions,
  recordOf,
  removeSession,
  type Session,
  writeSession,
} from './record.js';

type Identity = Pick<Session, 'id' | 'harness'>;

const KEPT_SESSIONS = 50;

function newSession(identity: Identity, baseline: Baseline, reason: string, tree: string): Session {
  const now = Date.now();
  const trees = { turnStart: tree, settled: tree, turn: { at: now, tree } };
  return {
    ...identity,
    ...trees,
    updatedAt: now,
    baseline,
    reason,
    request: freshRequest(),
    shown: [],
    background: [],
    servers: [],
  };
}

/** A session whose work began at an earlier commit, with no snapshot taken then. */
function sessionSince(git: Git, identity: Identity, { tree, commit, reason }: Base): Session {
  const baseline = { ...baselineAt(git, { tree, head: resolveRevision(git, 'HEAD', 'commit') }), origin: commit };
  return newSession(identity, baseline, reason, tree);
}

/** Open findings and unevaluated edits belong to the worktree, so a new session takes them over. */
function succeed(git: Git, identity: Identity, predecessor: Session, snapshot: Snapshot, continues: boolean): Session {
  // A chat approval needs the report. Without it, an agent cannot start a second one in mid-turn and hand it the words.
  const report = predecessor.idleAt !== undefined || continues ? lastReport(git.store, predecessor) : undefined;
  if (report) git.store.write(recordOf('reports', identity.id), report);
  writeSession(git.store, { ...predecessor, succeeded: true });
  return {
    ...absorbPersonsEdits(git, predecessor, snapshot),
    ...identity,
    succeeded: undefined,
    ended: undefined,
    answered: undefined,
    scanned: undefined,
    stale: predecessor.stale || (predecessor.last !== undefined && !report),
    reason: 'start of an earlier session that left work open',
    request: freshRequest(),
  };
}

/** A session that is still making tool calls answers for its own work. */
function worksAlongside(git: Git, other: Session): boolean {
  return isAtWork(git, other) && (readActivity(git.store, other.id, other.turn.at)?.length ?? 0) > 0;
}

/** Checks that the latest session left failing on this very tree are still recalled to the person. */
function withOpenVerdict(git: Git, session: Session, sessions: Session[]): Session {
  const [latest] = sessions.filter(({ last }) => last).sort((one, other) => other.updatedAt - one.updatedAt);
  const report =
    latest?.last?.verdict === 'NOT_DONE' && latest.last.blocking.length === 0
      ? lastReport(git.store, latest)
      : undefined;
  if (report?.snapshot !== session.settled) return session;
  git.store.write(recordOf('reports', session.id), report);
  return { ...session, last: latest?.last, shown: latest?.shown ?? [] };
}

/** In a worktree that was made during the session, all since its first commit is the agent's. */
function sessionInNewWorktree(git: Git, identity: Identity): Session | undefined {
  const birth = birthOf(git.repository);
  const homes = birth
    ? siblingsOf(git.repository).flatMap(({ gitDir }) => readSession(new Store(gitDir), identity.id) ?? [])
    : [];
  const tree =
    birth && homes.some(({ turn }) => turn.at < birth.at) ? resolveRevision(git, birth.commit, 'tree') : undefined;
  if (!tree) return undefined;
  return sessionSince(git, identity, { tree, commit: birth?.commit, reason: 'start of the worktree' });
}

function tidy(git: Git, sessions: Session[]): void {
  const byAge = sessions.toSorted((one, other) => other.updatedAt - one.updatedAt);
  for (const { id } of byAge.slice(KEPT_SESSIONS)) removeSession(git.store, id);
  pruneStore(git);
}

/** A session that begins now, before the agent has touched anything. */
export function beginSession(git: Git, identity: Identity, continues = false): Session {
  const entered = sessionInNewWorktree(git, identity);
  if (entered) return entered;
  const sessions = readSessions(git.store);
  tidy(git, sessions);
  const [predecessor] = sessions
    .filter((session) => !session.succeeded && hasLooseEnds(session) && (continues || !worksAlongside(git, session)))
    .sort((one, other) => one.baseline.since - other.baseline.since);
  const named = namedBase(git, undefined);
  const snapshot = takeSnapshot(git, named?.tree ?? predecessor?.baseline.tree ?? readPin(git.store)?.baseline.tree);
  const pin = refreshPin(git, snapshot, 'person');
  const here = baselineAt(git, snapshot);
  const idleAt = snapshot.tree;
  const from = (baseline: Baseline, reason: string): Session =>
    withOpenVerdict(git, { ...newSession(identity, baseline, reason, idleAt), idleAt }, sessions);

  if (named) return from({ ...here, tree: named.tree, origin: named.commit }, named.reason);
  if (predecessor) return succeed(git, identity, predecessor, snapshot, continues);
  if (!pin) return from(here, 'start of the session');
  return from(moveBaseline(pin.baseline, snapshot, othersCommits(git, pin.baseline, snapshot)), 'start of the task');
}

/**
 * A session first seen at a stop: the hooks were installed, or the worktree entered, after the work began.
 * Undefined where there is no contract, and the base has none that was deleted.
 */
export function lateSession(git: Git, identity: Identity): Session | undefined {
  const baseHasContract = (): boolean => openTree(git, inferredBase(git).tree).read([STANDING_CONTRACT]).size > 0;
  if (!hasContract(git.repository) && !baseHasContract()) return undefined;
  const entered = sessionInNewWorktree(git, identity);
  if (entered) return entered;
  const pin = readPin(git.store);
  const named = namedBase(git, undefined);
  if (pin && !named) return newSession(identity, pin.baseline, 'start of the task', pin.baseline.tree);
  return sessionSince(git, identity, named ?? inferredBase(git));
}
