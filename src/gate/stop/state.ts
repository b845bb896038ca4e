import type { HookInput } from '../../harnesses/harness.js';
import type { Git } from '../../repo/git.js';
import { type Snapshot, takeSnapshot } from '../../repo/snapshot.js';
import { approvedIds } from '../approvals.js';
import { type Pin, readPin } from '../pin.js';
import { type Company, companyOf } from '../session/attribution.js';
import { absorbCommits, absorbEdits } from '../session/handover.js';
import { recordOf, type Session } from '../session/record.js';
import { exitLineOf, planStop, type StopFacts } from './decision.js';

/** All that is known at a stop before anything has run. */
export interface StopState {
  session: Session;
  snapshot: Snapshot;
  pin?: Pin;
  company?: Company;
  /** Work that the agent is waiting for still runs. */
  waiting: boolean;
  message?: string;
  facts: StopFacts;
}

/** For a client that reports the final message in an event of its own. */
export function recordResponse(git: Git, sessionId: string, message: string): void {
  git.store.write(recordOf('responses', sessionId), { at: Date.now(), exitLine: exitLineOf(message) });
}

async function finalMessage(git: Git, { id, updatedAt }: Session, input: HookInput): Promise<string | undefined> {
  if (input.finalMessage) return input.finalMessage(updatedAt);
  const response = git.store.readCache<{ at: number; exitLine?: string }>(recordOf('responses', id));
  return response && response.at >= updatedAt ? response.exitLine : undefined;
}

function isOutdated(git: Git, { stale, last }: Session): boolean {
  const approved = last?.blocking.length ? approvedIds(git) : undefined;
  return Boolean(stale || last?.blocking.some((id) => approved?.has(id)));
}

export async function observeStop(git: Git, stored: Session, input: HookInput): Promise<StopState> {
  const snapshot = takeSnapshot(git, stored.baseline.tree);
  const pulled = absorbCommits(git, stored, snapshot);
  const company = snapshot.tree === pulled.settled ? undefined : companyOf(git, pulled, snapshot.tree);
  const session = company ? absorbEdits(git, pulled, company.ownTree, snapshot) : pulled;
  const pin = readPin(git.store);
  const waiting = (input.background ?? []).some(({ id, shell }) => !shell || !session.servers.includes(id));
  const facts: StopFacts = {
    pausing: waiting || Boolean(input.aborted),
    changed: snapshot.tree !== session.settled || isOutdated(git, session),
    task: !pin ? 'none' : pin.evaluated ? 'evaluated' : 'unevaluated',
    request: session.request,
  };
  const state = { session, snapshot, pin, company, waiting, facts };
  const { sendBacks, released, said } = session.request;
  if (planStop(facts) === 'nothing' && (sendBacks === 0 || released)) return state;
  if (facts.pausing || input.planning?.()) return { ...state, facts: { ...facts, pausing: true } };

  const message = await finalMessage(git, session, input);
  const latest = input.cumulative && said && message?.startsWith(`${said}\n`) ? message.slice(said.length) : message;
  return { ...state, message, facts: { ...facts, exitLine: latest ? exitLineOf(latest) : undefined } };
}
