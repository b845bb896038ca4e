import type { Git } from '../repo/git.js';
import { pruneStore } from '../repo/prune.js';
import { resolveRevision } from '../repo/revisions.js';
import { type Snapshot, takeSnapshot } from '../repo/snapshot.js';
import { readActivity } from './activity.js';
import { isAtWork } from './attribution.js';
import { inferredBase, namedBase } from './base.js';
import { type Baseline, baselineAt, moveBaseline, othersCommits } from './baseline.js';
import { absorbPersonsEdits, refreshPin } from './handover.js';
import { readPin } from './pin.js';
import {
  freshRequest,
  hasLooseEnds,
  lastReport,
  readSessions,
  recordOf,
  removeSession,
  type Session,
  writeSession,
} from './session.js';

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
    answered: undefined,
    stale: predecessor.stale || (predecessor.last !== undefined && !report),
    reason: 'start of an earlier session that left work open',
    request: freshRequest(),
  };
}

/** A session that is still making tool calls answers for its own work. */
function worksAlongside(git: Git, other: Session): boolean {
  return isAtWork(git, other) && (readActivity(git.store, other.id, other.turn.at)?.length ?? 0) > 0;
}

function tidy(git: Git, sessions: Session[]): void {
  const byAge = sessions.toSorted((one, other) => other.updatedAt - one.updatedAt);
  for (const { id } of byAge.slice(KEPT_SESSIONS)) removeSession(git.store, id);
  pruneStore(git, () => {
    const pin = readPin(git.store);
    const trees = sessions.flatMap(({ baseline, turnStart, settled, idleAt, turn }) => [
      baseline.tree,
      baseline.known,
      turnStart,
      settled,
      idleAt,
      turn.tree,
    ]);
    return [...trees, pin?.baseline.tree, pin?.baseline.known, pin?.idle?.tree].filter((tree) => tree !== undefined);
  });
}

/** A session that begins now, before the agent has touched anything. */
export function beginSession(git: Git, identity: Identity, continues = false): Session {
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
  const from = (baseline: Baseline, reason: string): Session => ({
    ...newSession(identity, baseline, reason, idleAt),
    idleAt,
  });

  if (named) return from({ ...here, tree: named.tree, origin: named.commit }, named.reason);
  if (predecessor) return succeed(git, identity, predecessor, snapshot, continues);
  if (!pin) return from(here, 'start of the session');
  return from(moveBaseline(pin.baseline, snapshot, othersCommits(git, pin.baseline, snapshot)), 'start of the task');
}

/** A session first seen at a stop: the hooks were installed, or the worktree entered, after the work began. */
export function lateSession(git: Git, identity: Identity): Session {
  const pin = readPin(git.store);
  const named = namedBase(git, undefined);
  if (pin && !named) return newSession(identity, pin.baseline, 'start of the task', pin.baseline.tree);
  const { tree, commit, reason } = named ?? inferredBase(git);
  const baseline = { ...baselineAt(git, { tree, head: resolveRevision(git, 'HEAD', 'commit') }), origin: commit };
  return newSession(identity, baseline, reason, tree);
}
