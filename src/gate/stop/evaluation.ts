import { DEFAULT_SEND_BACKS } from '../../contract/merge.js';
import type { Finding } from '../../guards/rule.js';
import type { Change } from '../../repo/change.js';
import type { Git } from '../../repo/git.js';
import { withLock } from '../../state/lock.js';
import { formatDuration } from '../../system/duration.js';
import { interruptible } from '../../system/interrupt.js';
import type { LoadedContracts } from '../contracts.js';
import { evaluate } from '../evaluate.js';
import { recordVerdict } from '../history/verdicts.js';
import { writePin } from '../pin.js';
import { blockingFindings, type Report } from '../report.js';
import { sessionBase } from '../session/base.js';
import { recordOf } from '../session/record.js';
import { noteUnsettled } from '../session/unsettled.js';
import { contractStamp } from '../session/watch.js';
import { keepWatch } from '../session/watch-contracts.js';
import { awaitsPerson } from '../sources/awaited.js';
import { missingSourceFindings, readingFindings } from '../sources/findings.js';
import { planStop } from './decision.js';
import { blameOwnBreakage } from './own-breakage.js';
import type { StopRequest, StopState } from './state.js';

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
  { session, snapshot, pin, facts, message }: StopState,
  { input, deadline }: StopRequest,
  signal: AbortSignal,
): Promise<Partial<StopState> & { report: Report }> {
  const { root } = git.repository;
  const { base, turnStart } = sessionBase(git, session);
  const guardsOnly = planStop(facts) === 'guards';
  const stamp = contractStamp(root, git.store);
  let seen: Pick<StopState, 'watch' | 'contracts' | 'followed'> = {};
  const observed = async (contracts: LoadedContracts, change: Change): Promise<Finding[]> => {
    const { policy } = contracts;
    const watch = keepWatch(git, session, contracts, change, stamp);
    seen = { watch, contracts: { ...contracts, change } };
    if (policy.sources.authoritative.length + policy.sources.forbidden.length === 0) return [];
    seen.followed = (await import('../session/trail.js')).followTranscript(
      git,
      session.id,
      { ...input, message },
      policy,
    );
    const { forbidden = [], unread = [] } = seen.followed?.reading ?? {};
    const reading = { forbidden: [...new Set([...(watch.trespassed ?? []), ...forbidden])], unread };
    return [...missingSourceFindings(root, policy, change), ...readingFindings(root, policy, change, reading)];
  };
  const evaluated = await evaluate(git, {
    base,
    snapshot,
    turnStart,
    contracts: { pin, forgiving: true },
    checks: guardsOnly ? [] : 'all',
    passes: { record: recordOf('passes', session.id), reuse: true },
    observed,
    deadline,
    signal,
  });
  const report = blameOwnBreakage(git, evaluated.report);
  // Guards cannot see what only a run showed, so that stays on the agent's account until the next run.
  const proved = guardsOnly
    ? (session.last?.proved ?? [])
    : blockingFindings(report).flatMap(({ id, proof }) => (proof ? id : []));
  noteUnsettled(git, session, snapshot, report, turnStart);
  git.store.write(recordOf('reports', session.id), report);
  if (!guardsOnly) recordVerdict(git.store, report);
  if (pin && !pin.evaluated && !guardsOnly) writePin(git.store, { ...pin, evaluated: true });
  const last = {
    verdict: report.verdict,
    task: pin?.path,
    blocking: blockingFindings(report).flatMap((finding) => (awaitsPerson(finding) ? [] : finding.id)),
    proved,
    awaited: seen.watch?.awaited,
    maxSendBacks: evaluated.policy.hook.maxSendBacks ?? DEFAULT_SEND_BACKS,
  };
  // A run that was cut off by a signal, not by the deadline, has settled nothing.
  const stale = signal.aborted && typeof signal.reason !== 'string';
  return {
    report,
    snapshot: evaluated.snapshot,
    session: { ...session, last, settled: report.snapshot, stale },
    ...seen,
    facts: { ...facts, sourceAwaited: Boolean(seen.watch?.awaited?.length) },
  };
}
