import { resolve } from 'node:path';
import { type Contract, STANDING_CONTRACT } from '../../contract/model.js';
import { stampOf, statOf } from '../../repo/disk.js';
import type { Store } from '../../state/store.js';
import { readPin } from '../pin.js';
import { recordOf } from './record.js';

/** What a hook needs in order to say nothing quickly, without reading the contract. */
export interface Watch {
  stamp: string;
  /** The frozen and forbidden paths. */
  patterns: string[];
  /** The files that declared the stop hook when the session began. */
  hookFiles: string[];
  /** Findings that the agent has been warned of. */
  warned: string[];
  /** Absent from the record of an earlier version, whose stamp then differs too. */
  policy?: Pick<Contract, 'sources' | 'turn' | 'refusedClaims' | 'redactEnv'> & { maxSendBacks: number };
  /** The patterns that may not be read, and what the name of a file that they cover must hold. */
  unreadable?: { patterns: string[]; hints: string[] };
  /** The missing sources that stop the task until a person answers. */
  awaited?: string[];
  /** The forbidden files that a hook learnt of only after they were read. */
  trespassed?: string[];
}

/** Changes when the standing contract or the pinned task does. */
export function contractStamp(root: string, store: Store): string {
  const pin = readPin(store);
  const files = [STANDING_CONTRACT, ...(pin ? [pin.path] : [])].map((file) => stampOf(statOf(resolve(root, file))));
  return JSON.stringify([pin?.text, ...files]);
}

export const readWatch = (store: Store, sessionId: string): Watch | undefined =>
  store.readCache<Watch>(recordOf('watch', sessionId));
export const writeWatch = (store: Store, sessionId: string, watch: Watch): void =>
  store.write(recordOf('watch', sessionId), watch);

/** Undefined if the contract has changed since the record was made. */
export function currentWatch(root: string, store: Store, sessionId: string): Watch | undefined {
  const watch = readWatch(store, sessionId);
  return watch?.stamp === contractStamp(root, store) ? watch : undefined;
}
