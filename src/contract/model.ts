import type { Check, Command } from './check-model.js';

export type * from './check-model.js';

/** The one model that every contract reader produces. Nothing after a reader knows which format it was. */
export interface Contract {
  goal?: string;
  criteria: Criterion[];
  checks: Check[];
  setup?: Command;
  /** Variables for `setup`. Each check holds them too, among its own. */
  env: Record<string, string>;
  /** The variables that reach a clean checkout from outside, besides a small baseline. */
  inheritEnv: string[];
  changes: ChangeLimits;
  guards: Record<string, GuardSetting>;
  dependencies: DependencyPolicy;
  sources: Sources;
  refusedClaims: RefusedClaim[];
  antiGoals: string[];
  outOfScope: string[];
  /** Variables whose values are masked, besides those with a secret-looking name. */
  redactEnv: string[];
  turn: TurnSettings;
  proofs: ProofSettings;
  hook: HookSettings;
}

export interface Criterion {
  id: string;
  observe: string;
  /** Empty for a wish: a criterion that nothing checks. */
  checks: string[];
  line?: number;
}

/** Each limit is a list of pattern lists, one a contract, so that one contract's `!exception` never opens another's. */
interface ChangeLimits {
  frozen: string[][];
  forbidden: string[][];
  only: string[][];
  /** The files that a plan's steps name. */
  planned: string[][];
  /** A refactor: what the base's tests passed, they must still pass. */
  behaviour?: 'unchanged';
}

export type Level = 'block' | 'review';
export type GuardSetting = Level | 'off';

/** Every rule's id, with the highest level at which it reports by default. */
export type RuleLevels = Readonly<Record<string, Level>>;

interface DependencyPolicy {
  /** A new dependency must be on every one of these: a file's path from the root, or an inline list. */
  allow: (string | string[])[];
  /** The only additions that a plan permits. Empty for "New: none"; absent when no plan says. */
  planned?: string[];
  /** Packages that may not be imported. */
  banned: string[];
}

interface Sources {
  authoritative: string[];
  reference: string[];
  forbidden: string[];
  onMissing?: 'stop_and_ask' | 'continue';
}

interface RefusedClaim {
  claim: string;
  requires: string;
}

export type TurnMode = 'off' | 'shadow' | 'controlled';

export interface TurnSettings {
  mode?: TurnMode;
  backend?: 'offline' | 'system-one' | 'agent';
  /** For the agent back end: a client's id, or a command. */
  agent?: string;
  /** A spec file's path from the root. */
  spec?: string;
  model?: string;
  baseUrl?: string;
  timeoutMs?: number;
}

interface ProofSettings {
  /** How long the proofs of one stop may take. */
  budgetMs?: number;
}

interface HookSettings {
  /** How often one request may be sent back. */
  maxSendBacks?: number;
}

export const STANDING_CONTRACT = 'done.yaml';
/** The one rule that no contract can lower. */
export const WEAKENING_RULE = 'contract-weakened';
export const DEFAULT_TIMEOUT_MS = 10 * 60_000;
export const DEFAULT_PROOF_BUDGET_MS = 60_000;

export function emptyContract(): Contract {
  return {
    criteria: [],
    checks: [],
    env: {},
    inheritEnv: [],
    changes: { frozen: [], forbidden: [], only: [], planned: [] },
    guards: {},
    dependencies: { allow: [], banned: [] },
    sources: { authoritative: [], reference: [], forbidden: [] },
    refusedClaims: [],
    antiGoals: [],
    outOfScope: [],
    redactEnv: [],
    turn: {},
    proofs: {},
    hook: {},
  };
}

export interface ReadOptions {
  /** The name to show in errors. Its ending picks the reader. */
  file: string;
  rules: RuleLevels;
  /** The standing contract's check ids, which a task's criteria may name. */
  inheritedChecks?: string[];
}
