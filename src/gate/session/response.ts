import type { Store } from '../../state/store.js';
import { recordOf } from './record.js';

/** What a stop needs and is not told itself: Cursor reports the final message apart, and `run` sees no payload. */
export interface Response {
  at: number;
  exitLine?: string;
  /** Masked and cut. */
  message?: string;
  transcript?: string;
}

export const readResponse = (store: Store, sessionId: string): Response | undefined =>
  store.readCache<Response>(recordOf('responses', sessionId));

export const writeResponse = (store: Store, sessionId: string, response: Omit<Response, 'at'>): void =>
  store.write(recordOf('responses', sessionId), { at: Date.now(), ...response });
