import type { Git } from '../../repo/git.js';
import { appendStop } from '../history/log.js';
import { HISTORY_VERSION } from '../history/record.js';
import { briefOf } from '../history/stop-record.js';
import { mendableChecks, type Report, reviewFindings } from '../report.js';
import { releasePin } from '../session/handover.js';
import { writeSession } from '../session/record.js';
import { decideStop, planStop, type StopDecision, type StopFacts, spend } from './decision.js';
import { hear } from './hearing.js';
import { oldFailureKeys, trespassKey, wasTold, withTold } from './news.js';
import { pointsElsewhere } from './shared-failure.js';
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
  /** Another session has edits in the tree that this verdict leaves to it. */
  inCompany: boolean;
  /** The files that another agent is editing. */
  theirPaths: string[];
  alert?: string;
  sendBacks: number;
  budget: number;
}

function sharing({ company }: StopState, report: Report | undefined): StopFacts['shared'] {
  if (!report || !company?.theirPaths.length) return undefined;
  return pointsElsewhere(mendableChecks(report), company) ? 'theirs' : 'unclear';
}

/** Decides, and writes down what later stops and `stats` need. */
export async function conclude(git: Git, state: StopState, stop: StopRequest, report?: Report): Promise<StopOutcome> {
  const { session, snapshot } = state;
  const { input, via, calledAt } = stop;
  const work = planStop(state.facts);
  const fresh = work !== 'nothing';
  const budget = stop.budget ?? session.last?.maxSendBacks ?? 0;
  const oldFailures = oldFailureKeys(report);
  const known: StopFacts = {
    ...state.facts,
    shared: sharing(state, report),
    oldFailuresRaised: oldFailures.every((key) => wasTold(session, key)),
  };
  const hearing = await hear(git, state, input, report);
  const facts = known;
  const decision = decideStop(facts, report, budget);
  const { action, why } = decision;
  const sentBack = action === 'send-back';
  const request = {
    ...spend(session.request, decision, fresh, facts.objections),
    said: input.cumulative ? (state.wholeMessage ?? session.request.said) : undefined,
  };
  const reviews = report && !sentBack && why !== 'quiet' ? reviewFindings(report).map(({ id }) => id) : undefined;
  const trespassed = sentBack ? [] : hearing.trespassed.filter((path) => !wasTold(session, trespassKey(path)));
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
    told: withTold(session, [...(why === 'old-failures' ? oldFailures : []), ...trespassed.map(trespassKey)]),
    scanned: sentBack ? session.scanned : hearing.scanned,
    alert: undefined,
  });
  if (idle) releasePin(git, session, snapshot);
  appendStop(git.repository, {
    version: HISTORY_VERSION,
    ...{ at: Date.now(), session: session.id.slice(-64), harness: session.harness, action, why },
    ...{ round: session.request.sendBacks, durationMs: Math.round(Date.now() - calledAt) },
    ...(fresh && report && briefOf(report)),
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
    trespassed: trespassed.filter((path) => !isFinding(path)),
    inCompany: state.company !== undefined,
    theirPaths: state.company?.theirPaths ?? [],
    alert: session.alert,
    sendBacks: request.sendBacks,
    budget,
  };
}
