import type { Claim } from '../../claims/claim.js';
import { compilingQuickly } from '../../claims/compile-quickly.js';
import { OUTCOMES, type Reply, type Spec } from '../spec.js';
import type { TurnActivity, TurnState } from '../state.js';
import { featuresOf } from './features.js';
import { type Chances, predict } from './model.js';
import fitted from './weights.json' with { type: 'json' };

const cuesIn = compilingQuickly(featuresOf);

/** How much a fact of the record multiplies or divides an outcome's odds. Chosen, not fitted. */
const EVIDENCE = 3;

/** What the agent did outweighs how it put it. */
function withRecord(said: Chances, { edits, checkedAfterEdit, lastCheckFailed, running }: TurnActivity): Chances {
  const chances = { ...said };
  if (checkedAfterEdit) {
    // There was a check, though the message does not name it. Its result says which of the two this is.
    chances[lastCheckFailed ? 'work_left' : 'finished'] += chances.unverified;
    chances.unverified = 0;
    if (lastCheckFailed && edits > 0) chances.work_left *= EVIDENCE;
  } else chances.unverified *= edits > 0 ? EVIDENCE : 1 / EVIDENCE;
  if (running > 0) chances.waiting_on_event *= EVIDENCE;
  return chances;
}

/** Knows the seven outcomes by name, and so reads neither a spec's instructions nor its descriptions. */
export function askOffline(state: TurnState, claims: Claim[], { questions }: Spec): Reply {
  const foreign = Object.entries(questions).find(
    ([, { criteria }]) => OUTCOMES.filter((outcome) => outcome in criteria).length < 2,
  );
  if (foreign) return { outage: `the offline judge cannot answer "${foreign[0]}", whose options are not its outcomes` };
  const said = predict(fitted, cuesIn(state, claims));
  const chances = state.activity ? withRecord(said, state.activity) : said;
  return { weights: Object.fromEntries(Object.keys(questions).map((id) => [id, chances])) };
}
