import { DEFAULT_SEND_BACKS } from '../../contract/merge.js';
import { HARNESSES } from '../../harnesses/index.js';
import type { Change } from '../../repo/change.js';
import { openChange } from '../../repo/diff.js';
import type { Git } from '../../repo/git.js';
import type { Snapshot } from '../../repo/snapshot.js';
import { approvedIds } from '../approvals.js';
import { loadKeptContracts } from '../contract-cache.js';
import type { LoadedContracts } from '../contracts.js';
import { readPin } from '../pin.js';
import { awaitsPerson } from '../sources/awaited.js';
import { hintOf, patternsOf } from '../sources/entries.js';
import { missingSourceFindings } from '../sources/findings.js';
import { observeWorktree } from '../worktree-base.js';
import { filesWithStopHook } from './hook-presence.js';
import type { Session } from './record.js';
import { contractStamp, readWatch, type Watch, writeWatch } from './watch.js';

export type HeldContracts = LoadedContracts & { change: Change };

const isPositive = (pattern: string): boolean => !pattern.startsWith('!');

/** Leaves later hooks what they need to do without the contracts. */
export function keepWatch(
  git: Git,
  session: Session,
  { policy }: LoadedContracts,
  change: Change,
  stamp: string,
): Watch {
  const { root } = git.repository;
  const { changes, sources, turn, refusedClaims, redactEnv, guards, hook } = policy;
  const stored = readWatch(git.store, session.id);
  const harness = HARNESSES.find(({ id }) => id === session.harness);
  const unreadable = guards['source-forbidden'] === 'off' ? [] : patternsOf(sources.forbidden);
  const awaited = missingSourceFindings(root, policy, change).filter(awaitsPerson);
  const watch: Watch = {
    ...(stored ?? { hookFiles: harness ? filesWithStopHook(root, harness) : [], warned: [] }),
    stamp,
    patterns: [...changes.frozen, ...changes.forbidden].flat().filter(isPositive),
    policy: { sources, turn, refusedClaims, redactEnv, maxSendBacks: hook.maxSendBacks ?? DEFAULT_SEND_BACKS },
    unreadable: { patterns: unreadable, hints: unreadable.filter(isPositive).map(hintOf) },
    awaited: awaited.flatMap(({ id, path }) => (approvedIds(git).has(id) ? [] : path)),
  };
  if (JSON.stringify(watch) !== JSON.stringify(stored)) writeWatch(git.store, session.id, watch);
  return watch;
}

/** Reads the contracts in force: the base's and the pin's, and what has been added since. `seen` spares a second look at every file. */
export async function watchContracts(
  git: Git,
  session: Session,
  seen?: Snapshot,
): Promise<HeldContracts & { watch: Watch }> {
  const { root } = git.repository;
  const stamp = contractStamp(root, git.store);
  const { base, snapshot } = observeWorktree(git, { session, seen });
  const change = openChange(git, base.tree, snapshot.tree);
  const contracts = await loadKeptContracts(git.store, {
    root,
    change,
    pin: readPin(git.store),
    forgiving: true,
    approved: approvedIds(git),
  });
  return { ...contracts, change, watch: keepWatch(git, session, contracts, change, stamp) };
}

/** For a hook that has other work to do. A contract that cannot be read is reported once there is something to check. */
export async function renewWatch(git: Git, session: Session): Promise<Watch | undefined> {
  try {
    return (await watchContracts(git, session)).watch;
  } catch {
    return undefined;
  }
}
