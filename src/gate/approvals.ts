import type { Git } from '../repo/git.js';
import { Store } from '../state/store.js';

interface Approval {
  rule: string;
  path: string;
  at: string;
}

type Approvals = Record<string, Approval>;

/** An id stands for a finding's content, so one list serves every worktree of a clone. */
const sharedStore = (git: Git): Store => new Store(git.repository.commonDir);

export function approvedIds(git: Git): Set<string> {
  return new Set(Object.keys(sharedStore(git).readUnlessDamaged<Approvals>('approvals') ?? {}));
}

export function recordApprovals(git: Git, findings: readonly { id: string; rule: string; path: string }[]): void {
  const store = sharedStore(git);
  const approvals = store.readUnlessDamaged<Approvals>('approvals') ?? {};
  for (const { id, rule, path } of findings) approvals[id] = { rule, path, at: new Date().toISOString() };
  store.write('approvals', approvals);
}
