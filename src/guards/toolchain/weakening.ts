import type { Level } from '../../contract/model.js';
import type { Concern } from './settings/option.js';

/** One way in which a change makes a check ask less. */
export interface Weakening {
  concern: Concern | 'removal' | 'tampering' | 'ci';
  level: Level;
  /** A clause without a full stop. */
  what: string;
  /** It is for review only because donewhen does not know one of the programs. */
  opaque?: boolean;
  /** Text by which its line is found, the most telling first. */
  needles: string[];
}

export interface PlacedWeakening extends Weakening {
  path: string;
  /** The task or job that it is in. */
  owner?: string;
}

export function forReview<Found extends Weakening>(found: Found): Found {
  return { ...found, level: 'review' };
}
