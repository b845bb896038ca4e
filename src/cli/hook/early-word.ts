// What an agent is told before it stops: the contract, a refused edit, a weakened test.

import { evaluate } from '../../gate/evaluate.js';
import { readPin } from '../../gate/pin.js';
import { blockingFindings } from '../../gate/report.js';
import { readSession, type Session } from '../../gate/session/record.js';
import { readWatch, type Watch, writeWatch } from '../../gate/session/watch.js';
import { renewWatch, watchContracts } from '../../gate/session/watch-contracts.js';
import { missingSources } from '../../gate/sources/missing.js';
import { withWorkspace } from '../../gate/workspace.js';
import { observeWorktree } from '../../gate/worktree-base.js';
import type { Answer, Harness } from '../../harnesses/harness.js';
import type { Git } from '../../repo/git.js';
import type { Repository } from '../../repo/repository.js';
import { sourceLines } from '../../report/contract-text.js';
import { briefText, denialText, warningText } from '../../report/to-agent.js';
import { sourceQuestion } from '../../report/to-person.js';
import { pathMatcher } from '../../system/globs.js';
import { type HookCall, identityOf } from './call.js';

export async function briefAgent(git: Git, session: Session, harness: Harness): Promise<Answer> {
  const { current, policy, paths, watch } = await watchContracts(git, session);
  if (paths.length === 0) return {};
  const missing = { paths: missingSources(git.repository.root, policy.sources), awaited: watch.awaited ?? [] };
  return {
    toAgent: briefText({ ...current, sources: policy.sources }, harness.sandboxed, missing),
    toPerson: missing.awaited.length > 0 ? `donewhen: ${sourceQuestion(missing.awaited)}` : undefined,
  };
}

/** At a later prompt the agent hears of the sources again only if they have changed, or one is still awaited. */
export async function remindOfSources(git: Git, session: Session, harness: Harness): Promise<Answer> {
  const earlier = readWatch(git.store, session.id);
  const watch = await renewWatch(git, session);
  const sourcesOf = (each?: Watch): string =>
    JSON.stringify(sourceLines(each?.policy?.sources, Number.POSITIVE_INFINITY));
  const news = watch && (watch.awaited?.length || sourcesOf(watch) !== sourcesOf(earlier));
  return news ? { toAgent: (await briefAgent(git, session, harness)).toAgent } : {};
}

export function freshWatch(repository: Repository, call: HookCall): Promise<Watch | undefined> {
  return withWorkspace(repository, (git) => {
    const session = readSession(git.store, identityOf(call).id);
    return session && renewWatch(git, session);
  });
}

export function denyLimitedEdit(repository: Repository, call: HookCall, paths: string[]): Promise<Answer> {
  return withWorkspace(repository, async (git) => {
    const session = readSession(git.store, identityOf(call).id);
    if (!session) return {};
    const { policy, change } = await watchContracts(git, session);
    const covered = (path: string, limits: string[][], rule: string): boolean =>
      (policy.guards[rule] ?? 'block') === 'block' && limits.some((patterns) => pathMatcher(patterns)(path));
    // A file that differs already has to stay editable, or the agent could not put it back.
    for (const path of paths.filter((edited) => !change.files.some((file) => file.path === edited))) {
      if (covered(path, policy.changes.forbidden, 'forbidden-changed'))
        return { refuse: true, toAgent: denialText(path, 'forbidden') };
      if (covered(path, policy.changes.frozen, 'frozen-changed') && change.before.paths().includes(path))
        return { refuse: true, toAgent: denialText(path, 'frozen') };
    }
    return {};
  });
}

export function warnOfWeakening(repository: Repository, call: HookCall, paths: string[]): Promise<Answer> {
  return withWorkspace(repository, async (git) => {
    const session = readSession(git.store, identityOf(call).id);
    if (!session) return {};
    const contracts = { pin: readPin(git.store), forgiving: true };
    const { report } = await evaluate(git, { ...observeWorktree(git, { session }), contracts, checks: 'none' });
    const watch = readWatch(git.store, session.id);
    const news = blockingFindings(report).filter(({ id, path }) => paths.includes(path) && !watch?.warned.includes(id));
    if (news.length === 0) return {};
    if (watch)
      writeWatch(git.store, session.id, {
        ...watch,
        warned: [...watch.warned, ...news.map(({ id }) => id)].slice(-500),
      });
    return { toAgent: warningText(news) };
  });
}
