import { DEFAULT_SEND_BACKS } from '../../contract/merge.js';
import type { Git } from '../../repo/git.js';
import type { Snapshot } from '../../repo/snapshot.js';
import { withLock } from '../../state/lock.js';
import { formatDuration } from '../../system/duration.js';
import { interruptible } from '../../system/interrupt.js';
import { evaluate } from '../evaluate.js';
import { writePin } from '../pin.js';
import { blockingFindings, type Report } from '../report.js';
import { sessionBase } from '../session/base.js';
import { recordOf, type Session } from '../session/record.js';
import { noteUnsettled } from '../session/unsettled.js';
import { planStop } from './decision.js';
import { blameOwnBreakage } from './own-breakage.js';
import type { StopState } from './state.js';

/** A client that reaches its own time-out lets the agent stop and says nothing, so ours comes first. */
export function withStopLock<T>(
  git: Git,
  { calledAt, deadline }: { calledAt: number; deadline: number },
  work: (waited: boolean, signal: AbortSignal) => Promise<T>,
): Promise<T> {
  return interruptible(async (controller) => {
    const reason = `not finished within the hook's ${formatDuration(deadline - calledAt)}; run donewhen check`;
    const timer = setTimeout(() => controller.abort(reason), deadline - Date.now());
    const { signal } = controller;
    return withLock(git.store, { signal }, (waited) => work(waited, signal)).finally(() => clearTimeout(timer));
  });
}

export async function evaluateStop(
  git: Git,
  { session, snapshot, pin, facts }: StopState,
  signal: AbortSignal,
): Promise<{ report: Report; snapshot: Snapshot; session: Session }> {
  const { base, turnStart } = sessionBase(git, session);
  const guardsOnly = planStop(facts) === 'guards';
  const evaluated = await evaluate(git, {
    base,
    snapshot,
    turnStart,
    contracts: { pin, forgiving: true },
    checks: guardsOnly ? [] : 'all',
    passes: { record: recordOf('passes', session.id), reuse: true },
    signal,
  });
  const report = blameOwnBreakage(git, evaluated.report);
  noteUnsettled(git, session, snapshot, report, turnStart);
  git.store.write(recordOf('reports', session.id), report);
  if (pin && !pin.evaluated && !guardsOnly) writePin(git.store, { ...pin, evaluated: true });
  const last = {
    verdict: report.verdict,
    task: pin?.path,
    blocking: blockingFindings(report).map(({ id }) => id),
    maxSendBacks: evaluated.policy.hook.maxSendBacks ?? DEFAULT_SEND_BACKS,
  };
  // A run that was cut off by a signal, not by the deadline, has settled nothing.
  const stale = signal.aborted && typeof signal.reason !== 'string';
  return { report, snapshot: evaluated.snapshot, session: { ...session, last, settled: report.snapshot, stale } };
}
