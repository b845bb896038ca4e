import type { Git } from '../../repo/git.js';
import { readSession, type Session } from '../session/record.js';
import { conclude, type StopOutcome } from './conclude.js';
import { planStop } from './decision.js';
import { recall } from './recall.js';
import { observeStop, type StopRequest, type StopState } from './state.js';

/** How soon after one hook entry's answer a call through another is the same stop. */
const ECHO_MS = 60_000;

function isSecondCall({ session: { answered, turn }, snapshot }: StopState, { via, calledAt }: StopRequest): boolean {
  if (!answered || snapshot.tree !== turn.tree || turn.at > answered.at) return false;
  return answered.at > calledAt || (answered.via !== via && calledAt - answered.at < ECHO_MS);
}

/**
 * Decides a stop. Undefined if another hook entry has answered this very stop.
 * What checks and guards need is loaded only if something has to run.
 */
export async function handleStop(git: Git, stored: Session, request: StopRequest): Promise<StopOutcome | undefined> {
  const needsRun = (state: StopState): boolean => planStop(state.facts) !== 'nothing' && !isSecondCall(state, request);
  const withoutRun = async (state: StopState): Promise<StopOutcome | undefined> =>
    isSecondCall(state, request) ? undefined : conclude(git, state, request, recall(git, state));
  const first = await observeStop(git, stored, request.input);
  if (!needsRun(first)) return withoutRun(first);

  const { evaluateStop, withStopLock } = await import('./evaluation.js');
  return withStopLock(git, request, async (waited, signal) => {
    const latest = readSession(git.store, stored.id) ?? stored;
    const state =
      waited || latest.updatedAt !== stored.updatedAt ? await observeStop(git, latest, request.input) : first;
    if (!needsRun(state)) return withoutRun(state);
    const { report, ...after } = await evaluateStop(git, state, request, signal);
    return conclude(git, { ...state, ...after }, request, report);
  });
}
