import type { TurnSettings } from '../../contract/model.js';
import type { Redact } from '../../system/redact.js';
import type { KnownClaimKind } from '../claims/claim.js';
import type { Action, Band, Outcome } from './spec.js';

export interface JudgeSettings extends TurnSettings {
  /** Where the path of `spec` starts. */
  root?: string;
  /** Masks text before a model sees it. By default, the secrets of this process's environment. */
  redact?: Redact;
  signal?: AbortSignal;
  /** A base URL from the person rather than from a contract. It may be sent the key. */
  chosenUrl?: string;
}

export interface Judgement {
  /** Null in an outage. A spec of your own may have other options. */
  outcome: Outcome | (string & {}) | null;
  confidence: number;
  band: Band;
  route: string | null;
  /** As in `controlled`, unless the mode is set to something else: then `fallback`. */
  overallAction: Action;
  claims: KnownClaimKind[];
  /** Whether `controlled` would send the agent back. */
  wouldContinue: boolean;
  /** The judge is sure that the agent asks a needed question or waits on an event. */
  validStop: boolean;
  /** What to tell an agent that is sent back. */
  reason?: string;
  probabilities: Record<string, number>;
  backend: NonNullable<TurnSettings['backend']>;
  /** Why there is no answer. */
  outage?: string;
}
