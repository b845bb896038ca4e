import { OUTCOMES } from '../spec.js';

/** For each feature, what it adds to the log-odds of each outcome, in the order of OUTCOMES. */
export type Model = Partial<Record<string, number[]>>;

/** Multinomial logistic regression. */
export function predict(model: Model, features: readonly string[]): number[] {
  const odds = OUTCOMES.map((_, at) => Math.exp(features.reduce((sum, name) => sum + (model[name]?.[at] ?? 0), 0)));
  const total = odds.reduce((sum, value) => sum + value);
  return odds.map((value) => value / total);
}
