import { clip, oneLine } from '../../system/text.js';
import { judgeTurn } from '../../turn/judge/index.js';
import { answerOf, type StopRecord, type TurnAnswer, type TurnRecord } from './record.js';
import { countBy } from './tallies.js';

type Action = StopRecord['action'];

export interface JudgedTurn {
  at: string;
  session: string;
  harness: string;
  mode: TurnRecord['mode'];
  /** The start of each. */
  request: string;
  reply: string;
  /** Null if the back end gave no answer. */
  outcome: string | null;
  confidence: number;
  band: string;
  /** What happened at the stop, and what `controlled` makes of it. */
  did: Action;
  would: Action;
}

export interface JudgeStats {
  outcomes: Record<string, number>;
  /** The stops in `shadow` that `controlled` would have decided the other way. */
  wouldSendBack: number;
  wouldAllow: number;
  outages: number;
  /** Oldest first. */
  turns: JudgedTurn[];
}

function inControl(
  { action }: StopRecord,
  { mode, couldSendBack, couldRelease }: TurnRecord,
  { sure }: TurnAnswer,
): Action {
  if (mode !== 'shadow') return action;
  if (couldSendBack && sure === 'unfinished') return 'send-back';
  return couldRelease && sure === 'waiting' ? 'allow' : action;
}

/** Asks the offline judge about the stops that left it for later. Nothing here calls a model. */
export async function judgeStats(stops: StopRecord[], root: string): Promise<JudgeStats> {
  const turns: JudgedTurn[] = [];
  for (const stop of stops) {
    const { at, session, harness, action, turn } = stop;
    if (!turn) continue;
    const answer = turn.answer ?? answerOf(await judgeTurn(turn, { backend: 'offline', spec: turn.spec, root }));
    turns.push({
      ...{ at: new Date(at).toISOString(), session, harness, mode: turn.mode },
      ...{ request: clip(oneLine(turn.request), 200), reply: clip(oneLine(turn.last_reply), 400) },
      ...{ outcome: answer.outcome ?? null, confidence: answer.confidence ?? 0, band: answer.band ?? 'low' },
      ...{ did: action, would: inControl(stop, turn, answer) },
    });
  }
  const turnedTo = (action: Action): number =>
    turns.filter(({ did, would }) => would === action && did !== action).length;
  return {
    outcomes: countBy(turns.flatMap(({ outcome }) => outcome ?? [])),
    wouldSendBack: turnedTo('send-back'),
    wouldAllow: turnedTo('allow'),
    outages: turns.filter(({ outcome }) => outcome === null).length,
    turns,
  };
}
