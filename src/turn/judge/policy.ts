import { ACTIONS, type Action, type Band, type Condition, type Question, type Spec, type Weights } from './spec.js';

interface Answer {
  choice: string;
  /** 0 when all options are equally likely and 1 when one is certain. It is not the top probability. */
  confidence: number;
  band: Band;
  probabilities: Record<string, number>;
}

export interface Decision {
  answers: Record<string, Answer>;
  route: string | null;
  /** As it would be in `controlled`. */
  action: Action;
}

/** Also keeps a value that is exactly on a threshold from falling under it. */
const rounded = (value: number): number => Math.round(value * 10_000) / 10_000;

/** Confidence is worked out here and not taken from a server, since servers define it in different ways. */
function answerTo({ criteria, thresholds, perOption }: Question, weights: Weights[string] = {}): Answer | undefined {
  const options = Object.keys(criteria);
  const values = options.map((option) => (Object.hasOwn(weights, option) ? weights[option] : 0) ?? 0);
  const total = values.reduce((sum, value) => sum + value, 0);
  if (!values.every((value) => Number.isFinite(value) && value >= 0) || total === 0) return undefined;
  const top = Math.max(...values);
  const choice = options[values.indexOf(top)] ?? '';
  const confidence = rounded(((top / total) * options.length - 1) / (options.length - 1));
  const { high, medium } = (Object.hasOwn(perOption, choice) && perOption[choice]) || thresholds;
  return {
    choice,
    confidence,
    band: confidence >= high ? 'high' : confidence >= medium ? 'medium' : 'low',
    probabilities: Object.fromEntries(options.map((option, at) => [option, rounded((values[at] ?? 0) / total)])),
  };
}

function holds(condition: Condition, answers: Decision['answers']): boolean {
  const { all = [], any, not, q = '', eq, neq, in: among, band } = condition;
  const test = (part: Condition): boolean => holds(part, answers);
  const answer = answers[q];
  return (
    all.every(test) &&
    (any?.some(test) ?? true) &&
    !(not && test(not)) &&
    (!answer ||
      ((eq ?? answer.choice) === answer.choice &&
        neq !== answer.choice &&
        (among?.includes(answer.choice) ?? true) &&
        [band ?? answer.band].flat().includes(answer.band)))
  );
}

/** Applies a spec to a back end's weights. Undefined if they do not answer every question. */
export function decide(spec: Spec, weights: Weights): Decision | undefined {
  const answers: Decision['answers'] = {};
  const actions: Action[] = [];
  for (const [id, question] of Object.entries(spec.questions)) {
    const answer = answerTo(question, weights[id] ?? {});
    if (!answer) return undefined;
    answers[id] = answer;
    // Whatever the spec says of the other bands, only a high one acts.
    if (question.gating) actions.push(answer.band === 'high' ? question.actions.high : 'review');
  }
  return {
    answers,
    route: spec.routes.find(({ when }) => holds(when, answers))?.output ?? spec.defaultRoute,
    action: ACTIONS.findLast((action) => actions.includes(action)) ?? 'fallback',
  };
}
