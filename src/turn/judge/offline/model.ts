import { OUTCOMES, type Outcome } from '../spec.js';
import type { Features } from './features.js';

/** For each outcome, what each of its cues adds to its log-odds. */
export type Model = Record<Outcome, Partial<Record<string, number>>>;
export type Chances = Record<Outcome, number>;

/** Multinomial logistic regression. */
export function predict(model: Model, features: Features): Chances {
  const odds = OUTCOMES.map((outcome) =>
    Math.exp(features[outcome].reduce((sum, cue) => sum + (model[outcome][cue] ?? 0), 0)),
  );
  const total = odds.reduce((sum, value) => sum + value);
  return Object.fromEntries(OUTCOMES.map((outcome, at) => [outcome, (odds[at] ?? 0) / total])) as Chances;
}
