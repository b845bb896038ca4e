// The verdicts that were really given, so that one which an agent pastes can be matched.
import type { Store } from '../../state/store.js';
import type { Report } from '../report.js';

type Given = Pick<Report, 'verdict' | 'snapshot'>;

const MOST_KEPT = 20;

/** Oldest first. */
export function readVerdicts(store: Store): Given[] {
  const stored = store.readCache<Given[]>('verdicts');
  return Array.isArray(stored) ? stored.filter((given) => typeof given?.snapshot === 'string') : [];
}

/** For a run of all the checks, made under the worktree's lock. */
export function recordVerdict(store: Store, { verdict, snapshot }: Given): void {
  const others = readVerdicts(store).filter((given) => given.snapshot !== snapshot);
  if (store.writable) store.write('verdicts', [...others, { verdict, snapshot }].slice(-MOST_KEPT));
}
