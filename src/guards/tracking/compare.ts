import { chainOf, dotted, lastName } from '../languages/code/chain.js';
import {
  type Code,
  holds,
  isLiteral,
  NOTHING,
  namesIn,
  part,
  print,
  select,
  valuesIn,
} from '../languages/code/code.js';
import type { Assertion } from '../languages/model.js';
import { isNarrowed } from '../languages/reading/tables.js';
import { pairOff, without } from './bags.js';
import {
  implies,
  isCheckedApart,
  isConserved,
  isInErrorCheck,
  isRegrouped,
  isReworded,
  projection,
  restates,
} from './equivalence.js';
import { type Decline, declineOf, expectedValues } from './strength.js';

export interface Loss {
  /** `disarmed` has a flaw that it lacked; `guarded` now depends on a condition; `replaced` gave way to another check. */
  kind: Decline | 'removed' | 'replaced' | 'input' | 'narrowed' | 'disarmed' | 'guarded';
  was: Assertion;
  now?: Assertion;
  /** The test was reworded in a way that may well prove as much. */
  isDoubtful?: boolean;
}

/** The assertions of one test that have no exact counterpart on the other side. */
export interface Leftovers {
  lost: Set<Assertion>;
  gained: Set<Assertion>;
  losses: Loss[];
}

function stateLoss(was: Assertion, now: Assertion): Loss[] {
  if (now.flaw && !was.flaw) return [{ kind: 'disarmed', was, now }];
  const isSameCheck = was.key === now.key || print(was.source) === print(now.source) || now.relation === 'throws';
  if (now.isPlanted && !was.isPlanted && isSameCheck)
    return [{ kind: 'disarmed', was, now: { ...now, flaw: 'tautology' } }];
  if (now.guard && !was.guard) return [{ kind: 'guarded', was, now }];
  const isSameFramework =
    dotted(was.source).split('.')[0] === dotted(now.source).split('.')[0] || /^assert[A-Z]/.test(dotted(now.source));
  return was.rigour === 'strict' &&
    now.rigour === 'loose' &&
    isSameFramework &&
    !/toBe,toEqual/.test([was, now].map(({ source }) => lastName(source)).join())
    ? [{ kind: 'eased', was, now }]
    : [];
}

export function cancelEqual(before: readonly Assertion[], after: readonly Assertion[]): Leftovers {
  const [lost, gained] = [new Set(before), new Set(after)];
  pairOff(lost, gained, ({ key, flaw, guard, rigour, isPlanted }) => `${key}${flaw}${!guard}${rigour}${isPlanted}`);
  const losses = pairOff(lost, gained, ({ key }) => key).flatMap(([was, now]) => stateLoss(was, now));
  const mirrored = ({ relation, negated, subject, expected }: Assertion): string =>
    relation === 'equal' ? `${negated}${[subject, ...expected].map(print).sort()}` : '';
  losses.push(...pairOff(lost, gained, mirrored).flatMap(([was, now]) => stateLoss(was, now)));
  for (const old of lost) if (old.flaw) lost.delete(old);
  return { lost, gained, losses };
}

const inputsOf = ({ subject }: Assertion): string[] => valuesIn(subject);
const claimOf = ({ relation, negated, expected, tolerance }: Assertion): string =>
  `${relation}${negated}${expected.map(print)}${tolerance}`;
const rowKey = ({ row }: Assertion): string => (row ? valuesIn(row).join('\0') : '');
/** Comparing each with each is for tests of ordinary size. */
const MAX_PAIRS = 10_000;

function judged(was: Assertion, now: Assertion): Loss[] {
  const [state] = stateLoss(was, now);
  if (state?.kind === 'disarmed') return [state];
  const isPlanted =
    isLiteral(now.subject) && !isLiteral(was.subject) && print(now.subject) === now.expected.map(print).join();
  if (isPlanted && print(was.source) === print(now.source))
    return [{ kind: 'disarmed', was, now: { ...now, flaw: 'tautology' } }];
  if (
    /custom|snapshot/.test(now.relation) &&
    (now.relation === 'custom' || now.expected.length === 0) &&
    was.relation !== now.relation &&
    without(expectedValues(was), expectedValues(now)).length > 0
  )
    return [{ kind: 'replaced', was, now }];
  const [oldTable, newTable] = [was, now].map(({ subject }) => select(subject, ({ text }) => text === 'each')[0]);
  if (oldTable && newTable && isNarrowed(part(oldTable, 0), part(newTable, 0))) return [{ kind: 'narrowed', was, now }];
  // The same line compares with something that the test reads from its own objects, which are now built another way.
  const isReadBack = (value: Code): boolean =>
    !value.via &&
    chainOf(value)
      .slice(0, -1)
      .some(({ code }) => code.via);
  if (
    print(was.source) === print(now.source) &&
    was.expected.some(isReadBack) &&
    was.expected.every((value, index) => isReadBack(value) || print(value) === print(now.expected[index] ?? NOTHING)) &&
    was.relation === now.relation
  )
    return state ? [state] : [];
  const kind = declineOf(was, now);
  if (kind) return [{ kind, was, now }];
  const isInputChanged =
    !oldTable &&
    was.relation !== 'custom' &&
    lastName(was.subject) === lastName(now.subject) &&
    2 * inputsOf(now).length > inputsOf(was).length &&
    without(inputsOf(was), inputsOf(now)).length > 0 &&
    without(inputsOf(now), inputsOf(was)).length > 0;
  return state ? [state] : isInputChanged ? [{ kind: 'input', was, now }] : [];
}

/** Explains what is left of one test's assertions. `arrivals` are the new assertions of all running tests. */
export function explain(
  { lost, gained, losses }: Leftovers,
  after: readonly Assertion[],
  arrivals: readonly Assertion[],
): Loss[] {
  const pairBy = (keyOf: (assertion: Assertion) => string): void => {
    for (const [was, now] of pairOff(lost, gained, keyOf)) losses.push(...judged(was, now));
  };
  const arrived = [...gained];
  const isSmall = lost.size * after.length <= MAX_PAIRS;
  pairBy((item) => `${print(item.subject)}\0${item.relation}`);
  pairBy((item) => `${print(item.source)}\0${item.relation}\0${rowKey(item)}`);
  const live = [...gained].filter(({ flaw }) => !flaw);
  for (const was of isSmall ? lost : []) {
    const field = projection(was, live);
    if (field && lost.delete(was)) losses.push(...judged(was, field));
    if (isRegrouped(was, live) || after.some((now) => implies(now, was)) || isInErrorCheck(was, after))
      lost.delete(was);
  }
  pairBy(({ subject }) => print(subject));
  for (const was of lost.size * arrivals.length <= MAX_PAIRS ? lost : []) {
    if (arrivals.some((now) => restates(now, was)) || (after.length === 0 && isInErrorCheck(was, arrivals)))
      lost.delete(was);
  }
  pairBy((item) => `${claimOf(item)}\0${inputsOf(item)}`);
  for (const was of isSmall ? lost : []) {
    const now = [...gained].find(({ subject, expected }) =>
      [subject, ...expected].some((code) => holds(code, was.subject)),
    );
    if (now && lost.delete(was) && gained.delete(now)) losses.push(...judged(was, now));
  }
  pairBy((item) => (item.row ? '' : claimOf(item)));
  pairBy((item) =>
    item.row ? `${print(item.source)}\0${valuesIn(item.row)[0]}` : `${lastName(item.subject)}\0${item.relation}`,
  );

  const spare = [...gained];
  const spareValues = new Set(
    spare.filter(({ flaw }) => !flaw).flatMap((item) => [...inputsOf(item), ...expectedValues(item)]),
  );
  const opaqueValues = new Set(
    spare
      .filter(({ relation }) => relation === 'custom')
      .flatMap((item) => [...inputsOf(item), ...expectedValues(item), ...namesIn(item.subject)]),
  );
  for (const was of lost) {
    const isDelegated = opaqueValues.size > 0 && expectedValues(was).every((value) => opaqueValues.has(value));
    // A bare condition that gave way to checks on the same values was spelled out.
    const inputs = was.relation === 'truthy' ? inputsOf(was) : [];
    const isSpelledOut = inputs.length > 0 && inputs.every((value) => spareValues.has(value));
    if (isDelegated || isSpelledOut || (isSmall && !was.row && isConserved(was, arrived))) continue;
    const now = was.row ? undefined : spare.shift();
    losses.push({ kind: now?.flaw ? 'disarmed' : now ? 'replaced' : 'removed', was, now });
  }
  return losses
    .filter(({ kind, was, now }) => kind !== 'loosened' || !isCheckedApart(was, now, after))
    .map((loss) => ({
      ...loss,
      isDoubtful:
        isSmall && /removed|replaced|expected/.test(loss.kind) && !loss.was.row && isReworded(loss.was, arrived),
    }));
}
