// The reviewer's latest answers. The same packet is not paid for twice, nor can it be sent until an answer suits.
import { statSync } from 'node:fs';
import { filesOfAgent } from '../harnesses/one-shot.js';
import type { Store } from '../state/store.js';
import { fingerprint } from '../system/hash.js';
import type { Reviewer } from '../turn/review/ask.js';
import type { Packet } from '../turn/review/packet.js';
import type { ReviewOutcome } from '../turn/review/result.js';

const RECORD = 'reviews';
const MOST_KEPT = 20;

/** The program counts too, so that a stand-in put on PATH earns nothing for the real one. */
export function answerKey({ parts }: Packet, { agent, model, cwd }: Reviewer): string {
  const programs = filesOfAgent(agent, cwd).map((file) => [file, statSync(file).mtimeMs]);
  return fingerprint([agent, model, programs, parts]);
}

function keptIn(store: Store): [string, ReviewOutcome][] {
  const kept = store.readCache<[string, ReviewOutcome][]>(RECORD);
  return Array.isArray(kept) ? kept : [];
}

export const keptAnswer = (store: Store, key: string): ReviewOutcome | undefined =>
  keptIn(store).find(([other]) => other === key)?.[1];

/** An outage is not kept, so that the next run asks again. */
export function keepAnswer(store: Store, key: string, outcome: ReviewOutcome): void {
  if (outcome.status === 'unverified' || !store.writable) return;
  store.write(RECORD, [...keptIn(store).filter(([other]) => other !== key), [key, outcome]].slice(-MOST_KEPT));
}
