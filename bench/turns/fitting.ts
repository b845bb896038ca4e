import { type Chances, type Model, predict } from '../../src/turn/judge/offline/model.js';
import { OUTCOMES } from '../../src/turn/judge/spec.js';
import type { Turn } from './turns.js';

/** Each cue starts at PRIOR, and PENALTY pulls it back there. */
const PRIOR = 0.7;
const PENALTY = 2;
const STEPS = 150;
const RATE = 0.15;
const MOMENTUM = 0.85;

/** Logistic regression by gradient descent, in which no cue may count against its outcome. Nothing is random. */
export function fit(turns: Turn[]): Model {
  const model = Object.fromEntries(OUTCOMES.map((outcome) => [outcome, {}])) as Model;
  const cues = OUTCOMES.flatMap((outcome) =>
    [...new Set(turns.flatMap(({ features }) => features[outcome]))].sort().map((name) => {
      const having = [...turns.keys()].filter((at) => turns[at].features[outcome].includes(name));
      return { outcome, name, having, weight: name === 'base' ? 0 : PRIOR, speed: 0 };
    }),
  );
  for (let step = 0; step < STEPS; step++) {
    const chances = turns.map(({ features }) => predict(model, features));
    for (const cue of cues) {
      const { outcome, name, having } = cue;
      const error = having.reduce((sum, at) => sum + chances[at][outcome] - Number(turns[at].label === outcome), 0);
      const slope = error + (name === 'base' ? 0 : PENALTY * (cue.weight - PRIOR));
      // Scaled by how often the cue occurs, so that rare ones settle as fast as common ones.
      cue.speed = MOMENTUM * cue.speed - (RATE * slope) / (PENALTY + having.length / 6);
      cue.weight = Math.max(name === 'base' ? -Infinity : 0, cue.weight + cue.speed);
      model[outcome][name] = Number(cue.weight.toFixed(2));
    }
  }
  return model;
}

/** Each turn's probabilities from a model fitted without any repository of that turn's owner. */
export function crossValidate(turns: Turn[], always: Turn[]): Chances[] {
  const owner = ({ source = '' }: Turn): string => source.split('/')[0];
  const without = (name: string): Model => fit([...always, ...turns.filter((turn) => owner(turn) !== name)]);
  const models = new Map([...new Set(turns.map(owner))].map((name) => [name, without(name)]));
  return turns.map((turn) => predict(models.get(owner(turn)) as Model, turn.features));
}
