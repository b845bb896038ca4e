import type { Git } from '../../repo/git.js';
import { appendStop } from '../history/log.js';
import { HISTORY_VERSION } from '../history/record.js';
import { briefOf } from '../history/stop-record.js';
import { type Report, reviewFindings } from '../report.js';
import { releasePin } from '../session/handover.js';
import { writeSession } from '../session/record.js';
import type { HeardClaim } from './claims.js';
import { decideStop, planStop, type StopDecision, spend } from './decision.js';
import { deliberate } from './deliberate.js';
import { NO_NEWS, newsOf, oldFailureKeys, withTold } from './news.js';
import type { StopRequest, StopState } from './state.js';

export interface StopOutcome {
  decision: StopDecision;
  report?: Report;
  /** Whether the report was made for this stop. */
  fresh: boolean;
  /** There are edits that nothing has looked at. */
  unevaluated: boolean;
  /** Ids of the findings for review that the person has not been shown before. */
  unshown: string[];
  /** The forbidden files that were read, and that the person has not heard of. */
  trespassed: string[];
  /** The claims that the agent is sent back for, or else those that the person should hear of. */
  claims: HeardClaim[];
  /** The judge's words for the agent. */
  reason?: string;
  /** Why the message was not judged. */
  outage?: string;
  /** Another session has edits in the tree that this verdict leaves to it. */
  inCompany: boolean;
  /** The files that another agent is editing. */
  theirPaths: string[];
  alert?: string;
  sendBacks: number;
  budget: number;
}

/** Decides, and writes down what later stops and `stats` need. */
export async function conclude(git: Git, state: StopState, stop: StopRequest, report?: Report): Promise<StopOutcome> {
  const { session, snapshot } = state;
  const { input, via, calledAt } = stop;
  const work = planStop(state.facts);
  const fresh = work !== 'nothing';
  const budget = stop.budget ?? state.watch?.policy?.maxSendBacks ?? session.last?.maxSendBacks ?? 0;
  const { facts, claims, turn, reason, ...heard } = await deliberate(git, state, stop, report, budget);
  const decision = decideStop(facts, report, budget);
  const { action, why } = decision;
  const sentBack = action === 'send-back';
  const request = {
    ...spend(session.request, decision, fresh, facts.objections),
    said: input.cumulative && sentBack ? (state.wholeMessage ?? session.request.said) : undefined,
  };
  const reviews = report && !sentBack && why !== 'quiet' ? reviewFindings(report).map(({ id }) => id) : undefined;
  const news = sentBack ? NO_NEWS : newsOf(session, snapshot.tree, { ...heard, claims });
  const idle = (!sentBack || input.lastWord) && !state.waiting;
  writeSession(git.store, {
    ...session,
    request,
    idleAt: idle ? snapshot.tree : undefined,
    turn: { ...session.turn, tree: snapshot.tree },
    background: (input.background ?? []).map(({ id }) => id),
    answered: { at: Date.now(), via },
    // An agent that takes back its NOT DONE is owed a real run, and so is one whose wait is over.
    stale: session.stale || (facts.exitLine !== undefined && fresh && sentBack) || why === 'waiting',
    shown: reviews ?? session.shown,
    told: withTold(session, why === 'old-failures' ? oldFailureKeys(report) : news.keys),
    scanned: sentBack ? session.scanned : heard.scanned,
    alert: undefined,
  });
  if (idle) releasePin(git, session, snapshot);
  appendStop(git.repository, {
    version: HISTORY_VERSION,
    ...{ at: Date.now(), session: session.id.slice(-64), harness: session.harness, action, why },
    ...{ round: session.request.sendBacks, durationMs: Math.round(Date.now() - calledAt) },
    ...(fresh && report && briefOf(report)),
    claims:
      claims.length > 0
        ? claims.slice(0, 20).map(({ kind, standing, sendsBack }) => ({ kind, status: standing, sendsBack }))
        : undefined,
    turn,
  });
  const shown = new Set(session.shown);
  const isFinding = (path: string): boolean =>
    report?.findings.some((finding) => finding.rule === 'source-forbidden' && finding.path === path) ?? false;
  return {
    decision,
    report,
    fresh,
    unevaluated: facts.changed && !fresh,
    unshown: (reviews ?? []).filter((id) => !shown.has(id)),
    trespassed: news.trespassed.filter((path) => !isFinding(path)),
    claims: sentBack ? claims.filter(({ sendsBack }) => sendsBack) : news.claims,
    reason,
    outage: news.outage,
    inCompany: state.company !== undefined,
    theirPaths: state.company?.theirPaths ?? [],
    alert: session.alert,
    sendBacks: request.sendBacks,
    budget,
  };
}
