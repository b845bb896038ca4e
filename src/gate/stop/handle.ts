import type { HookInput } from '../../harnesses/harness.js';
import type { Git } from '../../repo/git.js';
import { mendableChecks, type Report, reviewFindings } from '../report.js';
import { releasePin } from '../session/handover.js';
import { readSession, type Session, writeSession } from '../session/record.js';
import { decideStop, planStop, type StopDecision, type StopFacts, spend } from './decision.js';
import { recall } from './recall.js';
import { pointsElsewhere } from './shared-failure.js';
import { observeStop, type StopState } from './state.js';

export interface StopRequest {
  input: HookInput;
  /** The client whose hook entry was called, which may not be the caller. */
  via: string;
  /** Times from Date.now(). */
  calledAt: number;
  deadline: number;
  /** In place of the contract's. */
  budget?: number;
}

export interface StopOutcome {
  decision: StopDecision;
  report?: Report;
  /** Whether the report was made for this stop. */
  fresh: boolean;
  /** There are edits that nothing has looked at. */
  unevaluated: boolean;
  /** Ids of the findings for review that the person has not been shown before. */
  unshown: string[];
  /** Another session has edits in the tree that this verdict leaves to it. */
  inCompany: boolean;
  /** The files that another agent is editing. */
  theirPaths: string[];
  alert?: string;
  sendBacks: number;
  budget: number;
}

/** How soon after one hook entry's answer a call through another is the same stop. */
const ECHO_MS = 60_000;

function isSecondCall({ session: { answered, turn }, snapshot }: StopState, { via, calledAt }: StopRequest): boolean {
  if (!answered || snapshot.tree !== turn.tree || turn.at > answered.at) return false;
  return answered.at > calledAt || (answered.via !== via && calledAt - answered.at < ECHO_MS);
}

function sharing({ company }: StopState, report: Report | undefined): StopFacts['shared'] {
  if (!report || !company?.theirPaths.length) return undefined;
  return pointsElsewhere(mendableChecks(report), company) ? 'theirs' : 'unclear';
}

function conclude(git: Git, state: StopState, { input, via, ...limits }: StopRequest, report?: Report): StopOutcome {
  const { session, snapshot, facts } = state;
  const work = planStop(facts);
  const fresh = work !== 'nothing';
  const budget = limits.budget ?? session.last?.maxSendBacks ?? 0;
  const decision = decideStop({ ...facts, shared: sharing(state, report) }, report, budget);
  const sentBack = decision.action === 'send-back';
  const request = { ...spend(session.request, decision, fresh), said: input.cumulative ? state.message : undefined };
  const reviews =
    report && !sentBack && decision.why !== 'quiet' ? reviewFindings(report).map(({ id }) => id) : undefined;
  const idle = (!sentBack || input.lastWord) && !state.waiting;
  writeSession(git.store, {
    ...session,
    request,
    idleAt: idle ? snapshot.tree : undefined,
    turn: { ...session.turn, tree: snapshot.tree },
    background: (input.background ?? []).map(({ id }) => id),
    answered: { at: Date.now(), via },
    // An agent that takes back its NOT DONE is owed a real run.
    stale: session.stale || (work === 'guards' && sentBack),
    shown: reviews ?? session.shown,
    alert: undefined,
  });
  if (idle) releasePin(git, session, snapshot);
  const shown = new Set(session.shown);
  return {
    decision,
    report,
    fresh,
    unevaluated: facts.changed && !fresh,
    unshown: (reviews ?? []).filter((id) => !shown.has(id)),
    inCompany: state.company !== undefined,
    theirPaths: state.company?.theirPaths ?? [],
    alert: session.alert,
    sendBacks: request.sendBacks,
    budget,
  };
}

/**
 * Decides a stop. Undefined if another hook entry has answered this very stop.
 * What checks and guards need is loaded only if something has to run.
 */
export async function handleStop(git: Git, stored: Session, request: StopRequest): Promise<StopOutcome | undefined> {
  const needsRun = (state: StopState): boolean => planStop(state.facts) !== 'nothing' && !isSecondCall(state, request);
  const withoutRun = (state: StopState): StopOutcome | undefined =>
    isSecondCall(state, request) ? undefined : conclude(git, state, request, recall(git, state));
  const first = await observeStop(git, stored, request.input);
  if (!needsRun(first)) return withoutRun(first);

  const { evaluateStop, withStopLock } = await import('./evaluation.js');
  return withStopLock(git, request, async (waited, signal) => {
    const latest = readSession(git.store, stored.id) ?? stored;
    const state =
      waited || latest.updatedAt !== stored.updatedAt ? await observeStop(git, latest, request.input) : first;
    if (!needsRun(state)) return withoutRun(state);
    const { report, ...after } = await evaluateStop(git, state, signal);
    return conclude(git, { ...state, ...after }, request, report);
  });
}
