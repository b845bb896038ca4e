import type { Status } from '../../checks/result.js';
import type { Level } from '../../contract/model.js';
import type { Judgement } from '../../turn/judge/judgement.js';
import type { TurnState } from '../../turn/judge/state.js';
import type { Report } from '../report.js';
import type { StopDecision } from '../stop/decision.js';

export const HISTORY_VERSION = 1;

/** What the judge said of a turn. */
export interface TurnAnswer {
  /** Absent if its back end gave no answer. */
  outcome?: string;
  confidence?: number;
  band?: string;
  sure?: 'unfinished' | 'waiting';
}

export function answerOf({ outcome, confidence, band, wouldContinue, validStop }: Judgement): TurnAnswer {
  const sure = wouldContinue ? 'unfinished' : validStop ? 'waiting' : undefined;
  return { outcome: outcome ?? undefined, confidence, band, sure };
}

export interface TurnRecord extends TurnState {
  mode: 'shadow' | 'controlled';
  /** What a sure judge would have changed at this stop, had it been in control. */
  couldSendBack?: boolean;
  couldRelease?: boolean;
  /** Absent where the offline judge was left for `stats` to ask, which spares the hook from loading it. */
  answer?: TurnAnswer;
  /** The spec file that it is to be asked with, from the root. */
  spec?: string;
}

/** One stop. Every text in it is masked and cut. */
export interface StopRecord extends Pick<StopDecision, 'action' | 'why'> {
  version: typeof HISTORY_VERSION;
  at: number;
  session: string;
  harness: string;
  /** How often the agent had been sent back in this request already. */
  round: number;
  durationMs: number;
  /** The next three are there only if the work was evaluated at this stop. */
  verdict?: Report['verdict'];
  checks?: { id: string; status: Status; durationMs: number; reused?: boolean; flaky?: boolean }[];
  findings?: { id: string; rule: string; level: Level; approved?: boolean }[];
  claims?: { kind: string; status: string; sendsBack?: boolean }[];
  turn?: TurnRecord;
}
