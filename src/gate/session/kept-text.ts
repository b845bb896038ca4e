import type { Store } from '../../state/store.js';
import { redactor } from '../../system/redact.js';
import { recordOf } from './record.js';
import { readWatch, type Watch } from './watch.js';

/** As much of each as the built-in judge reads. */
const KEPT_LENGTHS = { request: 4000, reply: 8000 };
const GAP = '\n[…]\n';

/** A person's or an agent's words, fit to be stored. Both ends stay, as they say what is asked and what is left. */
export function keptText(text: string, kind: keyof typeof KEPT_LENGTHS, watch: Watch | undefined): string {
  const masked = redactor([process.env], watch?.policy?.redactEnv)(text);
  const half = Math.floor((KEPT_LENGTHS[kind] - GAP.length) / 2);
  return masked.length > KEPT_LENGTHS[kind] ? masked.slice(0, half) + GAP + masked.slice(-half) : masked;
}

/** The person's latest prompt, which no client repeats at the stop. It is kept only for the judge. */
export function keepRequest(store: Store, sessionId: string, prompt: string): void {
  const watch = readWatch(store, sessionId);
  if (!watch?.policy || watch.policy.turn.mode === 'off') store.remove(recordOf('requests', sessionId));
  else store.write(recordOf('requests', sessionId), keptText(prompt, 'request', watch));
}

export function readRequest(store: Store, sessionId: string): string | undefined {
  const text = store.readCache<unknown>(recordOf('requests', sessionId));
  return typeof text === 'string' ? text : undefined;
}
