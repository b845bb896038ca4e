import { type Model, predict } from '../../src/turn/judge/offline/model.js';
import { OUTCOMES } from '../../src/turn/judge/spec.js';
import type { Turn } from './turns.js';

const PENALTY = 1;
const STEPS = 250;
const RATE = 0.1;
const MOMENTUM = 0.9;

/** Logistic regression with an L2 penalty, by full-batch gradient descent: the same turns give the same weights. */
export function fit(turns: Turn[]): Model {
  const names = [...new Set(turns.flatMap(({ features }) => features))].sort();
  const zeros = (): Record<string, number[]> => Object.fromEntries(names.map((name) => [name, OUTCOMES.map(() => 0)]));
  const [model, speed] = [zeros(), zeros()];
  // A step for each feature by how often it occurs, so that rare ones settle as fast as common ones.
  const rates = names.map((name) => RATE / (PENALTY / 2 + turns.filter((t) => t.features.includes(name)).length / 4));
  for (let step = 0; step < STEPS; step++) {
    const gradient = zeros();
    for (const { features, label } of turns) {
      const errors = predict(model, features).map((chance, at) => chance - Number(OUTCOMES[at] === label));
      for (const name of features) for (let at = 0; at < errors.length; at++) gradient[name][at] += errors[at];
    }
    for (const [index, name] of names.entries())
      for (const at of OUTCOMES.keys()) {
        const slope = gradient[name][at] + (name === 'bias' ? 0 : PENALTY * model[name][at]);
        speed[name][at] = MOMENTUM * speed[name][at] - rates[index] * slope;
        model[name][at] += speed[name][at];
      }
  }
  return model;
}

/** Each turn's probabilities from a model fitted without any repository of that turn's owner. */
export function crossValidate(turns: Turn[], always: Turn[]): number[][] {
  const owner = ({ source = '' }: Turn): string => source.split('/')[0];
  const without = (name: string): Model => fit([...always, ...turns.filter((turn) => owner(turn) !== name)]);
  const models = new Map([...new Set(turns.map(owner))].map((name) => [name, without(name)]));
  return turns.map((turn) => predict(models.get(owner(turn)) ?? {}, turn.features));
}
