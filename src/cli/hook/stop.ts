import { CLOCK_SLACK_MS, lastActiveAt } from '../../gate/session/activity.js';
import { readSession, removeSession, type Session, writeSession } from '../../gate/session/record.js';
import type { StopOutcome } from '../../gate/stop/conclude.js';
import type { StopDecision } from '../../gate/stop/decision.js';
import { handleStop } from '../../gate/stop/handle.js';
import { withWorkspace } from '../../gate/workspace.js';
import type { Answer } from '../../harnesses/harness.js';
import type { Git } from '../../repo/git.js';
import type { Repository } from '../../repo/repository.js';
import { isWhole } from '../../repo/revisions.js';
import { siblingsOf } from '../../repo/worktrees.js';
import { receiptOf } from '../../report/to-person.js';
import { DamagedRecord, Store } from '../../state/store.js';
import { DonewhenError } from '../../system/errors.js';
import { type HookCall, identityOf } from './call.js';

const joined = (...parts: (string | undefined)[]): string | undefined => parts.filter(Boolean).join(' ') || undefined;

async function missedStart(git: Git, call: HookCall): Promise<Session | undefined> {
  return (await import('../../gate/session/start.js')).lateSession(git, identityOf(call));
}

/** Begins again from the base that is left. That may hold the agent's commits, so it can fail this stop but not pass it. */
async function afterDamage(git: Git, call: HookCall): Promise<StopOutcome> {
  removeSession(git.store, identityOf(call).id);
  const fresh = await missedStart(git, call);
  const cause = `this session's record was damaged${fresh ? `, so the base is now: ${fresh.reason}` : ''}.`;
  const outcome = fresh && (await handleStop(git, { ...fresh, alert: `donewhen: ${cause}` }, call));
  if (outcome?.decision.action === 'send-back') return outcome;
  throw new DonewhenError(cause);
}

async function outcomeOf(git: Git, call: HookCall): Promise<StopOutcome | undefined> {
  let stored: Session | undefined;
  try {
    stored = readSession(git.store, identityOf(call).id);
  } catch (error) {
    if (error instanceof DamagedRecord) return afterDamage(git, call);
    throw error;
  }
  const session = stored ?? (await missedStart(git, call));
  try {
    return session && (await handleStop(git, session, call));
  } catch (error) {
    const fresh =
      session &&
      !isWhole(git, [session.baseline.tree, session.turnStart, session.turn.tree, session.settled]) &&
      (await missedStart(git, call));
    if (!fresh) throw error;
    const alert = `donewhen: git has pruned this session's base, so the base is now: ${fresh.reason}.`;
    const restarted = { ...fresh, request: session.request, stale: true, alert };
    writeSession(git.store, restarted);
    return handleStop(git, readSession(git.store, fresh.id) ?? restarted, call);
  }
}

/** Keeps bad news for the next prompt, in a client that shows none at a stop. */
function keepUnheard(git: Git, call: HookCall, outcome: StopOutcome): void {
  const { fresh, report, decision, trespassed, claims } = outcome;
  const isBad = (fresh && report?.verdict === 'NOT_DONE') || trespassed.length + claims.length > 0;
  const session = isBad ? readSession(git.store, identityOf(call).id) : undefined;
  // The client ignores a send-back that it was not going to obey.
  const heard: StopDecision = decision.action === 'allow' ? decision : { action: 'allow', why: 'recalled' };
  if (session?.idleAt) writeSession(git.store, { ...session, alert: receiptOf({ ...outcome, decision: heard }) });
}

function answerStop(repository: Repository, call: HookCall): Promise<Answer> {
  return withWorkspace(repository, async (git) => {
    const outcome = await outcomeOf(git, call);
    if (!outcome) return {};
    const toPerson = joined(outcome.alert, receiptOf(outcome));
    if (call.harness.hidesReceipts) keepUnheard(git, call, outcome);
    if (outcome.decision.action === 'allow') return { toPerson };
    const { sendBackText } = await import('../../report/to-agent.js');
    return { refuse: true, toAgent: sendBackText(outcome), toPerson };
  });
}

function wroteInThisTurn({ gitDir }: Repository, id: string): boolean {
  const store = new Store(gitDir);
  const session = lastActiveAt(store, id) > 0 ? readSession(store, id) : undefined;
  return (
    session !== undefined && session.idleAt === undefined && lastActiveAt(store, id) >= session.turn.at - CLOCK_SLACK_MS
  );
}

/** The worktree that the agent stops in, then any other that it wrote to on the way. */
export async function onStop(repository: Repository, call: HookCall): Promise<Answer> {
  let answer = await answerStop(repository, call);
  // The judge has had its one say of the turn.
  const later = { ...call, input: { ...call.input, resumed: true } };
  for (const other of siblingsOf(repository)) {
    if (answer.refuse || !wroteInThisTurn(other, identityOf(call).id)) continue;
    const { refuse, toAgent, toPerson } = await answerStop(other, later);
    const place = `That is in the worktree ${other.root}.`;
    answer = {
      refuse,
      toAgent: toAgent && `${toAgent}\n${place}`,
      toPerson: joined(answer.toPerson, toPerson, toPerson && place),
    };
  }
  return answer;
}
