import { callingAgent } from '../harnesses/index.js';
import type { Git } from '../repo/git.js';
import { type Snapshot, takeSnapshot } from '../repo/snapshot.js';
import { atBaseline, type Base, inferredBase, namedBase } from './base.js';
import { moveBaseline, othersCommits } from './baseline.js';
import type { Pin } from './pin.js';
import { sessionBase } from './session/base.js';
import { absorbCommits, othersAtWork } from './session/handover.js';
import { readSession, type Session } from './session/record.js';

/** The session of the agent whose shell this is. Some clients do not name it there; it is then the one at work. */
export function callingSession(git: Git): Session | undefined {
  const agent = callingAgent();
  if (!agent) return undefined;
  if (agent.sessionId) return readSession(git.store, agent.sessionId);
  const [working, another] = othersAtWork(git, '').filter(({ harness }) => harness === agent.id);
  return another ? undefined : working;
}

/** The working tree, and the first base that applies to it. */
export function observeWorktree(
  git: Git,
  { option, pin, session, seen }: { option?: string; pin?: Pin; session?: Session; seen?: Snapshot },
): { base: Base; snapshot: Snapshot; turnStart?: string } {
  const named = namedBase(git, option);
  if (!named && session) {
    // A session that began under a pin began at the pin's base, so its own is always the earlier of the two.
    const snapshot = seen ?? takeSnapshot(git, session.baseline.tree);
    return { ...sessionBase(git, absorbCommits(git, session, snapshot)), snapshot };
  }
  if (!named && pin) {
    const snapshot = takeSnapshot(git, pin.baseline.tree);
    const baseline = moveBaseline(pin.baseline, snapshot, othersCommits(git, pin.baseline, snapshot));
    return { base: atBaseline(baseline, 'start of the task'), snapshot };
  }
  const base = named ?? inferredBase(git);
  return { base, snapshot: takeSnapshot(git, base.tree) };
}
