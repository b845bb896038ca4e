import { redactor } from '../../system/redact.js';
import type { Watch } from './watch.js';

/** As much of each as the built-in judge reads. */
export const KEPT_LENGTHS = { request: 4000, reply: 8000 };
const GAP = '\n[…]\n';

/** A person's or an agent's words, fit to be stored. Both ends stay, as they say what is asked and what is left. */
export function keptText(text: string, kind: keyof typeof KEPT_LENGTHS, watch: Watch | undefined): string {
  const masked = redactor([process.env], watch?.policy?.redactEnv)(text);
  const half = Math.floor((KEPT_LENGTHS[kind] - GAP.length) / 2);
  return masked.length > KEPT_LENGTHS[kind] ? masked.slice(0, half) + GAP + masked.slice(-half) : masked;
}
