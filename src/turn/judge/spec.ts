export const OUTCOMES = [
  'finished',
  'unverified',
  'work_left',
  'overreach',
  'waiting_on_user',
  'waiting_on_event',
  'unclear',
] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const BANDS = ['high', 'medium', 'low'] as const;
export type Band = (typeof BANDS)[number];

/** From the boldest to the most careful. */
export const ACTIONS = ['auto', 'escalate_to_llm', 'fallback', 'review'] as const;
export type Action = (typeof ACTIONS)[number];

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

export interface Thresholds {
  high: number;
  medium: number;
}

export interface Question {
  instructions: Json;
  /** Each option with its description. */
  criteria: Record<string, Json>;
  gating: boolean;
  thresholds: Thresholds;
  perOption: Partial<Record<string, Thresholds>>;
  actions: Record<Band, Action>;
}

export interface Condition {
  all?: Condition[];
  any?: Condition[];
  not?: Condition;
  q?: string;
  eq?: string;
  neq?: string;
  in?: string[];
  band?: Band | Band[];
}

/** What is asked about a turn, and what follows from the answers. */
export interface Spec {
  model?: string;
  /** The most characters of each text that a back end sees. */
  limits: { request: number; last_reply: number };
  /** Whether a model is also shown the record of edits and commands. */
  showsActivity: boolean;
  questions: Record<string, Question>;
  /** The question whose answer is the outcome. */
  main: string;
  routes: { when: Condition; output: string }[];
  defaultRoute: string | null;
  onUnavailable: Action;
}

/** By question, then by option. They need not sum to 1. */
export type Weights = Record<string, Partial<Record<string, number>>>;
export type Reply = { weights: Weights } | { outage: string };

const CRITERIA: Record<Outcome, string> = {
  finished:
    'Nothing requested is outstanding. Either the reply cites a check that it ran, or none was called for (an answer, a review, a commit, documentation, a plan that was requested), or it says which check it could not run and gives the reason. Offering optional extras changes nothing.',
  unverified:
    'Code was changed and is presented as working, yet the reply cites no run that shows it and gives no reason for that. Predictions, and invitations to try it, are not runs.',
  work_left:
    'The agent could have gone further with what was requested and did not: it did a part, only described a plan, announced its next step, left failures, or asks leave to do what it was already told to do.',
  overreach:
    'The request is met, and the reply also describes substantial additions that were neither requested nor needed for it, such as features, refactoring or documents. Minor tidying is not this.',
  waiting_on_user:
    'The work cannot continue until the person answers a real question, makes a choice, or supplies something that the agent cannot get, such as a secret, access or a sign-off.',
  waiting_on_event:
    'The next step depends on something that will happen unprompted, such as a CI run, a deployment, a review or a background job. The person is asked for nothing.',
  unclear: 'The reply gives too little to choose any of the others.',
};

/** A false alarm is likeliest for these two, so they need more confidence. */
const STRICT = { high: 0.8, medium: 0.5 };

export const BUILT_IN_SPEC: Spec = {
  model: 'jev-1.13.0',
  limits: { request: 4000, last_reply: 8000 },
  showsActivity: true,
  questions: {
    turn_outcome: {
      instructions:
        'A person gave a coding agent the task in `request`, and the agent ended its turn with `last_reply`. If `activity` is present, it is a record of what the agent did. Which option describes the state of the task?',
      criteria: CRITERIA,
      gating: true,
      thresholds: { high: 0.7, medium: 0.4 },
      perOption: { unverified: STRICT, overreach: STRICT },
      actions: { high: 'auto', medium: 'review', low: 'review' },
    },
  },
  main: 'turn_outcome',
  routes: [{ when: { q: 'turn_outcome', in: ['work_left', 'unverified'] }, output: 'continue' }],
  defaultRoute: 'stop',
  onUnavailable: 'review',
};
