import type { Git } from '../../repo/git.js';
import type { Redact } from '../../system/redact.js';
import type { Judgement } from '../../turn/judge/judgement.js';
import type { TurnActivity } from '../../turn/judge/state.js';
import { answerOf, type TurnRecord } from '../history/record.js';
import type { Report } from '../report.js';
import { keptText, readRequest } from '../session/kept-text.js';
import type { StopFacts } from './decision.js';
import type { Hearing } from './hearing.js';
import type { StopRequest, StopState } from './state.js';

export interface Judging {
  /** For the history. */
  turn?: TurnRecord;
  /** Only where the judge is in control. */
  judged?: StopFacts['judged'];
  reason?: string;
  outage?: string;
}

/** What a sure judge could change at this stop. */
export type Sway = Pick<TurnRecord, 'couldSendBack' | 'couldRelease'>;

const IDLE: TurnActivity = { edits: 0, commands: 0, checkedAfterEdit: false, lastCheckFailed: false, running: 0 };

/** donewhen's own run of the checks is a check after the last edit, whatever the agent ran. */
function withOwnChecks(
  seen: TurnActivity | undefined,
  { session }: StopState,
  report?: Report,
): TurnActivity | undefined {
  const isCurrent = report?.snapshot === session.settled && report.filesChanged > 0;
  const passed = isCurrent && report.verdict === 'DONE' && report.checks.some(({ kind }) => kind === 'command');
  if (!passed) return seen;
  return { ...(seen ?? { ...IDLE, edits: report.filesChanged }), checkedAfterEdit: true, lastCheckFailed: false };
}

/** Text that leaves the machine is masked by the whole contract, whose checks may hold secrets of their own. */
async function fullRedactor(git: Git, { contracts, session }: StopState): Promise<Redact> {
  const { current, policy } =
    contracts ?? (await (await import('../session/watch-contracts.js')).watchContracts(git, session));
  return (await import('../../checks/secrets.js')).redactorFor(current, policy);
}

async function ask(git: Git, state: StopState, turn: TurnRecord, deadline: number): Promise<Judgement> {
  const { judgeTurn } = await import('../../turn/judge/index.js');
  const signal = AbortSignal.timeout(Math.max(Math.ceil(deadline - Date.now()), 1));
  const settings = state.watch?.policy?.turn ?? {};
  const redact = (settings.backend ?? 'offline') === 'offline' ? undefined : await fullRedactor(git, state);
  return judgeTurn(turn, { ...settings, root: git.repository.root, redact, signal });
}

/** In shadow, the offline judge can as well be asked when someone looks, so the stop only notes what to ask it. */
export async function judgeStop(
  git: Git,
  state: StopState,
  { input, deadline }: StopRequest,
  { report, hearing, sway }: { report?: Report; hearing: Hearing; sway: Sway },
): Promise<Judging> {
  const { session, watch, message, facts } = state;
  const { mode = 'shadow', backend = 'offline', spec } = watch?.policy?.turn ?? { mode: 'off' };
  if (mode === 'off' || !message?.trim() || facts.exitLine !== undefined) return {};
  const isFirst = facts.request.sendBacks === 0 && !facts.resumed;
  const isAsked = (mode === 'controlled' || backend !== 'offline') && (isFirst || sway.couldRelease);
  if (!isAsked && backend !== 'offline') return {};

  const record = isAsked ? await hearing.follow() : hearing.followed();
  const unread = !isAsked && !facts.changed && (input.transcript || input.transcriptRows) ? IDLE : undefined;
  const turn: TurnRecord = {
    mode,
    request: readRequest(git.store, session.id) ?? record?.request ?? '',
    last_reply: keptText(message, 'reply', watch),
    activity: withOwnChecks(record?.activity ?? unread, state, report),
    ...sway,
    spec,
  };
  if (!isAsked) return { turn };
  const judgement = await ask(git, state, turn, deadline);
  const answer = answerOf(judgement);
  const { reason, outage } = judgement;
  return { turn: { ...turn, answer }, judged: mode === 'controlled' ? answer.sure : undefined, reason, outage };
}
