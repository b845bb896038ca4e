import type { HookInput } from '../../harnesses/harness.js';
import { lastMessage } from '../../harnesses/transcripts/last-message.js';
import type { Git } from '../../repo/git.js';
import { type Snapshot, takeSnapshot } from '../../repo/snapshot.js';
import { approvedIds } from '../approvals.js';
import { type Pin, readPin } from '../pin.js';
import { type Company, companyOf } from '../session/attribution.js';
import { absorbCommits, absorbEdits } from '../session/handover.js';
import { lastReport, type Session } from '../session/record.js';
import { readResponse } from '../session/response.js';
import type { Followed } from '../session/trail.js';
import { currentWatch, type Watch } from '../session/watch.js';
import type { HeldContracts } from '../session/watch-contracts.js';
import { planStop, type StopFacts } from './decision.js';
import { exitLineOf } from './exit-line.js';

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

/** All that is known at a stop before anything has run. */
export interface StopState {
  session: Session;
  snapshot: Snapshot;
  pin?: Pin;
  company?: Company;
  /** Work that the agent is waiting for still runs. */
  waiting: boolean;
  watch?: Watch;
  /** These two are there once an evaluation has read them. */
  contracts?: HeldContracts;
  followed?: Followed;
  message?: string;
  /** With the earlier messages that a client puts before it. */
  wholeMessage?: string;
  facts: StopFacts;
}

async function finalMessage(
  git: Git,
  { id, updatedAt }: Session,
  input: HookInput,
  patient: boolean,
): Promise<string | undefined> {
  if (input.finalMessage)
    return (
      (await input.finalMessage(updatedAt, patient)) ?? (input.transcript ? lastMessage(input.transcript) : undefined)
    );
  const response = readResponse(git.store, id);
  if (!response || response.at < updatedAt) return undefined;
  const { message = '', exitLine = '' } = response;
  return exitLineOf(message) || !exitLine ? message : `${message}\n${exitLine}`;
}

function isOutdated(git: Git, { stale, last }: Session, awaited: string[] = []): boolean {
  const approved = last?.blocking.length ? approvedIds(git) : undefined;
  return Boolean(stale || last?.blocking.some((id) => approved?.has(id)) || `${last?.awaited ?? ''}` !== `${awaited}`);
}

/** An agent that was sent back must not go in silence because the report is lost, or was about a task since cleared. */
function lacksReport(git: Git, session: Session, pin: Pin | undefined): boolean {
  const { last, request } = session;
  if (!last || request.sendBacks === 0 || request.released) return false;
  return last.task !== pin?.path || !lastReport(git.store, session);
}

/** A source that was missing may have come since, and nothing but a look can tell. */
async function watchOf(git: Git, session: Session): Promise<Watch | undefined> {
  const watch = currentWatch(git.repository.root, git.store, session.id);
  if (watch && !watch.awaited?.length) return watch;
  return (await import('../session/watch-contracts.js')).renewWatch(git, session);
}

export async function observeStop(git: Git, stored: Session, input: HookInput): Promise<StopState> {
  const snapshot = takeSnapshot(git, stored.baseline.tree);
  const pulled = absorbCommits(git, stored, snapshot);
  const company = snapshot.tree === pulled.settled ? undefined : companyOf(git, pulled, snapshot.tree);
  const session = company ? absorbEdits(git, pulled, company.ownTree, snapshot) : pulled;
  const pin = readPin(git.store);
  const watch = await watchOf(git, session);
  const waiting = (input.background ?? []).some(({ id, shell }) => !shell || !session.servers.includes(id));
  const facts: StopFacts = {
    pausing: waiting || Boolean(input.aborted),
    changed:
      snapshot.tree !== session.settled || isOutdated(git, session, watch?.awaited) || lacksReport(git, session, pin),
    task: !pin ? 'none' : pin.evaluated ? 'evaluated' : 'unevaluated',
    sourceAwaited: Boolean(watch?.awaited?.length),
    resumed: input.resumed,
    request: session.request,
  };
  const state = { session, snapshot, pin, watch, company, waiting, facts };
  if (facts.pausing) return state;
  const { sendBacks, released, said } = session.request;
  const isOpen = planStop(facts) !== 'nothing' || (sendBacks > 0 && !released);
  // Where only the words are at stake, a transcript is not waited for unless they could send the agent back.
  const policy = watch?.policy;
  const patient =
    isOpen || sendBacks > 0 || policy?.turn.mode === 'controlled' || Boolean(policy?.refusedClaims.length);
  if (input.planning?.(patient)) return { ...state, facts: { ...facts, pausing: isOpen } };

  const wholeMessage = await finalMessage(git, session, input, patient);
  const repeats = input.cumulative && said && wholeMessage?.startsWith(`${said}\n`);
  const message = repeats ? wholeMessage?.slice(said.length + 1) : wholeMessage;
  return { ...state, message, wholeMessage, facts: { ...facts, exitLine: message ? exitLineOf(message) : undefined } };
}
