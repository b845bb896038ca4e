import type { Git } from '../../repo/git.js';
import { messageOf } from '../../system/errors.js';
import { mendableChecks, type Report } from '../report.js';
import { decideStop, type StopFacts } from './decision.js';
import { type Hearing, hear } from './hearing.js';
import { type Judging, judgeStop } from './judging.js';
import { oldFailureKeys, wasTold } from './news.js';
import { pointsElsewhere } from './shared-failure.js';
import type { StopRequest, StopState } from './state.js';

export interface Deliberation extends Pick<Hearing, 'claims' | 'trespassed' | 'scanned'>, Omit<Judging, 'judged'> {
  facts: StopFacts;
}

function sharing({ company }: StopState, report: Report | undefined): StopFacts['shared'] {
  if (!report || !company?.theirPaths.length) return undefined;
  return pointsElsewhere(mendableChecks(report), company) ? 'theirs' : 'unclear';
}

/** All the facts that the decision takes. A fault in weighing words must not cost the verdict on the work. */
export async function deliberate(
  git: Git,
  state: StopState,
  stop: StopRequest,
  report: Report | undefined,
  budget: number,
): Promise<Deliberation> {
  const ofWork: StopFacts = {
    ...state.facts,
    shared: sharing(state, report),
    oldFailuresRaised: oldFailureKeys(report).every((key) => wasTold(state.session, key)),
  };
  try {
    const hearing = await hear(git, state, stop.input, report);
    // A client that will ignore the answer must not use up the one time that a claim is raised.
    const objections = stop.input.lastWord
      ? []
      : hearing.claims.flatMap(({ key, sendsBack }) => (sendsBack ? key : []));
    const facts = { ...ofWork, objections };
    const whyIf = (judged: StopFacts['judged']): string => decideStop({ ...facts, judged }, report, budget).why;
    const isSentBack = decideStop(facts, report, budget).action === 'send-back';
    const sway = {
      couldSendBack: whyIf('unfinished') === 'judge',
      couldRelease: isSentBack && whyIf('waiting') === 'waiting',
    };
    const { judged, ...judging } = await judgeStop(git, state, stop, { report, hearing, sway });
    return { ...hearing, ...judging, facts: { ...facts, judged } };
  } catch (error) {
    return { facts: ofWork, claims: [], trespassed: [], outage: messageOf(error) };
  }
}
