import type { Store } from '../state/store.js';
import type { Baseline } from './baseline.js';

/** A task contract that applies to a worktree until a person clears it. */
export interface Pin {
  /** From the repository root, or absolute for a file outside it. */
  path: string;
  /** The contract as it was pinned, which later versions of the file are held against. */
  text: string;
  baseline: Baseline;
  evaluated: boolean;
  /** The person has taken the file away, by a stash for instance. The task applies again when it is back. */
  suspended?: boolean;
  /** Set while no agent is at work: the tree as it was left, and whether the file then still read as pinned. */
  idle?: { tree: string; intact: boolean };
}

export const readStoredPin = (store: Store): Pin | undefined => store.read<Pin>('task');

export function readPin(store: Store): Pin | undefined {
  const pin = readStoredPin(store);
  return pin?.suspended ? undefined : pin;
}

export const writePin = (store: Store, pin: Pin): void => store.write('task', pin);
export const removePin = (store: Store): void => store.remove('task');
