import { STANDING_CONTRACT } from '../../contract/model.js';
import { hasContract } from '../../gate/gated-repository.js';
import { readSession, type Session, writeSession } from '../../gate/session.js';
import { handleStop } from '../../gate/stop.js';
import { withWorkspace } from '../../gate/workspace.js';
import type { Answer } from '../../harnesses/harness.js';
import { openTree } from '../../repo/diff.js';
import type { Git } from '../../repo/git.js';
import type { Repository } from '../../repo/repository.js';
import { receiptOf } from '../../report/to-person.js';
import { type HookCall, identityOf } from './call.js';

/** Undefined where there is no contract, and the base has none that was deleted. */
async function missedStart(git: Git, call: HookCall): Promise<Session | undefined> {
  const { lateSession } = await import('../../gate/session-start.js');
  const session = lateSession(git, identityOf(call));
  const gated = hasContract(git.repository) || openTree(git, session.baseline.tree).read([STANDING_CONTRACT]).size > 0;
  return gated ? session : undefined;
}

async function answerStop(git: Git, call: HookCall): Promise<Answer> {
  const session = readSession(git.store, identityOf(call).id) ?? (await missedStart(git, call));
  if (!session) return {};
  const outcome = await handleStop(git, session, call);
  if (!outcome) return {};
  const { decision, report } = outcome;
  const toPerson = [outcome.alert, receiptOf(outcome)].filter(Boolean).join(' ') || undefined;
  const unheard = call.harness.hidesReceipts && outcome.fresh && report?.verdict === 'NOT_DONE';
  const latest = unheard ? readSession(git.store, session.id) : undefined;
  if (latest?.idleAt)
    writeSession(git.store, {
      ...latest,
      alert: receiptOf({ ...outcome, decision: { action: 'allow', why: 'recalled' } }),
    });
  if (decision.action === 'allow' || !report) return { toPerson };
  const { sendBackText } = await import('../../report/to-agent.js');
  return { refuse: true, toAgent: sendBackText(report, decision.why, outcome.theirPaths), toPerson };
}

export function onStop(repository: Repository, call: HookCall): Promise<Answer> {
  return withWorkspace(repository, (git) => answerStop(git, call));
}
