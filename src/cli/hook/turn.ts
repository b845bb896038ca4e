import { recordApprovals } from '../../gate/approvals.js';
import { findingsApprovedBy, mayHoldApproval } from '../../gate/session/chat-approval.js';
import { hasContract } from '../../gate/session/gated-repository.js';
import { keepRequest, keptText } from '../../gate/session/kept-text.js';
import { lastReport, readSession, recordOf, type Session, writeSession } from '../../gate/session/record.js';
import { writeResponse } from '../../gate/session/response.js';
import { beginSession } from '../../gate/session/start.js';
import { beginTurn, endSession } from '../../gate/session/turn.js';
import { currentWatch, readWatch } from '../../gate/session/watch.js';
import { exitLineOf } from '../../gate/stop/exit-line.js';
import { withWorkspace } from '../../gate/workspace.js';
import { type Answer, SIGNATURE } from '../../harnesses/harness.js';
import type { Git } from '../../repo/git.js';
import type { Repository } from '../../repo/repository.js';
import { listSome } from '../../system/text.js';
import { type HookCall, identityOf } from './call.js';

/** The session's record, begun now if there is none and a contract applies. */
function openSession(git: Git, call: HookCall): { session: Session; isNew: boolean } | undefined {
  const identity = identityOf(call);
  const known = readSession(git.store, identity.id);
  if (known) return { session: known, isNew: false };
  return hasContract(git.repository)
    ? { session: beginSession(git, identity, call.input.continues), isNew: true }
    : undefined;
}

async function brief(git: Git, session: Session, call: HookCall): Promise<Answer> {
  return (await import('./early-word.js')).briefAgent(git, session, call.harness);
}

export function onStart(repository: Repository, call: HookCall): Promise<Answer> {
  return withWorkspace(repository, (git) => {
    const opened = openSession(git, call);
    if (!opened) return {};
    // Cursor does not wait for this hook, so the first prompt may have overtaken it.
    if (!git.store.has(recordOf('sessions', opened.session.id))) writeSession(git.store, opened.session);
    return brief(git, opened.session, call);
  });
}

function approveFromChat(git: Git, session: Session, prompt: string): Answer | undefined {
  const open = mayHoldApproval(prompt) ? (lastReport(git.store, session)?.findings ?? []) : [];
  const approved = findingsApprovedBy(prompt, open);
  if (approved.length === 0) return undefined;
  recordApprovals(git, approved);
  const ids = listSome(
    approved.map(({ id }) => id),
    10,
  );
  return {
    toAgent: `${SIGNATURE} The person accepted ${ids}. Keep those edits as they are.`,
    toPerson: `donewhen: approved ${ids}.`,
  };
}

async function sourcesMayDiffer({ repository: { root }, store }: Git, { id }: Session): Promise<boolean> {
  const sources = currentWatch(root, store, id)?.policy?.sources;
  if (sources?.onMissing !== 'stop_and_ask') return !sources;
  return (await import('../../gate/sources/missing.js')).missingSources(root, sources).length > 0;
}

async function remindOfSources(git: Git, session: Session, { harness }: HookCall): Promise<Answer> {
  if (!(await sourcesMayDiffer(git, session))) return {};
  return (await import('./early-word.js')).remindOfSources(git, session, harness);
}

export function onPrompt(repository: Repository, call: HookCall): Promise<Answer> {
  return withWorkspace(repository, async (git) => {
    const opened = openSession(git, call);
    if (!opened) return {};
    const { session, isNew } = opened;
    const { prompt = '', automatic, repeats } = call.input;
    const start = repeats ? prompt.slice(0, 200) : undefined;
    if (repeats && session.idleAt === undefined && start === session.prompt) return {};
    // Several clients pass a send-back through the prompt hook as if the person had typed it.
    const byPerson = !automatic && !prompt.slice(0, 200).includes(SIGNATURE);
    const unheard = byPerson && call.harness.hidesReceipts ? session.alert : undefined;
    const current = { ...beginTurn(git, session, byPerson), prompt: start, ...(unheard && { alert: undefined }) };
    writeSession(git.store, current);
    const approval = byPerson && approveFromChat(git, session, prompt);
    const told = isNew ? await brief(git, current, call) : byPerson && (await remindOfSources(git, current, call));
    if (byPerson && prompt) keepRequest(git.store, session.id, prompt);
    if (approval) return approval;
    if (unheard) return { toAgent: `${SIGNATURE} The person has not seen this, so pass it on first. ${unheard}` };
    return told || {};
  });
}

export function onResponse(repository: Repository, call: HookCall): Promise<Answer> {
  return withWorkspace(repository, async (git) => {
    const { id } = identityOf(call);
    if (!git.store.has(recordOf('sessions', id))) return {};
    const text = (await call.input.finalMessage?.(0, true)) ?? '';
    const message = keptText(text, 'reply', readWatch(git.store, id));
    const { transcript } = call.input;
    writeResponse(git.store, id, { exitLine: exitLineOf(text), message, transcript });
    return {};
  });
}

export function onEnd(repository: Repository, call: HookCall): Promise<Answer> {
  return withWorkspace(repository, (git) => {
    const session = readSession(git.store, identityOf(call).id);
    if (session) writeSession(git.store, { ...(session.idleAt ? session : endSession(git, session)), ended: true });
    return {};
  });
}
