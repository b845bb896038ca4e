import type { Finding } from '../guards/rule.js';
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

const PROVED = 'proved-findings';

/** Findings that only running can show are kept from the latest run, so that approving one needs no second run. */
export function keepProvedFindings(store: Store, findings: readonly Finding[]): void {
  const proved = findings.filter(({ proof }) => proof);
  if ((proved.length > 0 || store.has(PROVED)) && store.writable) store.write(PROVED, proved);
}

export const provedFindings = (store: Store): Finding[] => store.readCache<Finding[]>(PROVED) ?? [];
