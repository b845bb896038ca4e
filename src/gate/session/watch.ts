import { join } from 'node:path';
import { STANDING_CONTRACT } from '../../contract/model.js';
import { stampOf, statOf } from '../../repo/disk.js';
import type { Store } from '../../state/store.js';
import { recordOf } from './record.js';

/** What a tool hook needs in order to say nothing quickly, without reading the contract. */
export interface Watch {
  stamp: string;
  /** The frozen and forbidden paths. */
  patterns: string[];
  /** The files that declared the stop hook when the session began. */
  hookFiles: string[];
  /** Findings that the agent has been warned of. */
  warned: string[];
}

/** Changes when the standing contract or the pin does. */
export function contractStamp(root: string, store: Store): string {
  return [join(root, STANDING_CONTRACT), join(store.dir, 'task.json')].map((file) => stampOf(statOf(file))).join(' ');
}

export const readWatch = (store: Store, sessionId: string): Watch | undefined =>
  store.readCache<Watch>(recordOf('watch', sessionId));
export const writeWatch = (store: Store, sessionId: string, watch: Watch): void =>
  store.write(recordOf('watch', sessionId), watch);
