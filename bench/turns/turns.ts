import { readFileSync } from 'node:fs';
import { findClaims } from '../../src/turn/claims/find.js';
import { type Features, featuresOf } from '../../src/turn/judge/offline/features.js';
import type { Outcome } from '../../src/turn/judge/spec.js';

/** The project's own cases. They always take part in fitting, and are never scored together with real turns. */
export const WRITTEN = 'bench/turns/written.jsonl';

export interface Turn {
  id?: string;
  /** The repository that it comes from. */
  source?: string;
  request: string;
  last_reply: string;
  label: Outcome;
  claims: string[];
  found: string[];
  features: Features;
}

export function readTurns(file: string): Turn[] {
  const lines = readFileSync(file, 'utf8').split('\n').filter(Boolean);
  return lines.map((line) => {
    const turn = JSON.parse(line);
    const claims = findClaims(turn.last_reply);
    return { ...turn, found: [...new Set(claims.map(({ kind }) => kind))], features: featuresOf(turn, claims) };
  });
}
