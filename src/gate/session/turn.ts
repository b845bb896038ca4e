import type { Git } from '../../repo/git.js';
import { takeSnapshot } from '../../repo/snapshot.js';
import { trimActivity } from './activity.js';
import { absorbPersonsEdits, refreshPin, releasePin } from './handover.js';
import { freshRequest, hasLooseEnds, type Session } from './record.js';

/** Control passes to the agent. Only a person's own prompt starts a new request, with a new budget. */
export function beginTurn(git: Git, session: Session, byPerson: boolean): Session {
  if (!byPerson && session.idleAt === undefined) return session;
  const snapshot = takeSnapshot(git, session.baseline.tree);
  refreshPin(git, snapshot, 'agent');
  // A server that ends wakes the agent with a notification, after the person has had control.
  const current = byPerson || session.servers.length > 0 ? absorbPersonsEdits(git, session, snapshot) : session;
  trimActivity(git.store, session.id);
  return {
    ...current,
    turnStart: byPerson && !hasLooseEnds(current) ? snapshot.tree : current.turnStart,
    request: byPerson ? freshRequest() : current.request,
    turn: { at: Date.now(), tree: snapshot.tree },
    servers: byPerson ? current.background : current.servers,
    idleAt: undefined,
  };
}

/** The client is closing. Whatever the agent left is recorded, so that later edits are known to be the person's. */
export function endSession(git: Git, session: Session): Session {
  const snapshot = takeSnapshot(git, session.baseline.tree);
  const ended = absorbPersonsEdits(git, session, snapshot);
  releasePin(git, ended, snapshot);
  return ended;
}
