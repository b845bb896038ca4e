// What an agent is told before it stops: the contract, a refused edit, a weakened test.

import { approvedIds } from '../../gate/approvals.js';
import { loadKeptContracts } from '../../gate/contract-cache.js';
import type { LoadedContracts } from '../../gate/contracts.js';
import { evaluate } from '../../gate/evaluate.js';
import { readPin } from '../../gate/pin.js';
import { blockingFindings } from '../../gate/report.js';
import { readSession, type Session } from '../../gate/session/record.js';
import { contractStamp, readWatch, writeWatch } from '../../gate/session/watch.js';
import { withWorkspace } from '../../gate/workspace.js';
import { observeWorktree } from '../../gate/worktree-base.js';
import type { Answer, Harness } from '../../harnesses/harness.js';
import type { Change } from '../../repo/change.js';
import { openChange } from '../../repo/diff.js';
import type { Git } from '../../repo/git.js';
import type { Repository } from '../../repo/repository.js';
import { briefText, denialText, warningText } from '../../report/to-agent.js';
import { pathMatcher } from '../../system/globs.js';
import { type HookCall, identityOf } from './call.js';
import { filesWithStopHook } from './hook-presence.js';

/** Reads the contracts in force, and leaves the tool hooks what they need to do without. */
async function watchContracts(
  git: Git,
  session: Session,
  harness: Harness,
): Promise<LoadedContracts & { change: Change }> {
  const { root } = git.repository;
  const stamp = contractStamp(root, git.store);
  const { base, snapshot } = observeWorktree(git, { session });
  const change = openChange(git, base.tree, snapshot.tree);
  const contracts = await loadKeptContracts(git.store, {
    root,
    change,
    pin: readPin(git.store),
    forgiving: true,
    approved: approvedIds(git),
  });
  const { frozen, forbidden } = contracts.policy.changes;
  const patterns = [...frozen, ...forbidden].flat().filter((pattern) => !pattern.startsWith('!'));
  const earlier = readWatch(git.store, session.id) ?? { hookFiles: filesWithStopHook(root, harness), warned: [] };
  writeWatch(git.store, session.id, { ...earlier, stamp, patterns });
  return { ...contracts, change };
}

export async function briefAgent(git: Git, session: Session, harness: Harness): Promise<Answer> {
  const { current, paths } = await watchContracts(git, session, harness);
  return paths.length > 0 ? { toAgent: briefText(current, harness.sandboxed) } : {};
}

export function denyLimitedEdit(repository: Repository, call: HookCall, paths: string[]): Promise<Answer> {
  return withWorkspace(repository, async (git) => {
    const session = readSession(git.store, identityOf(call).id);
    if (!session) return {};
    const { policy, change } = await watchContracts(git, session, call.harness);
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
