import { chainOf, dotted, lastName } from '../languages/code/chain.js';
import { type Code, holds, isLiteral, NOTHING, namesIn, part, print, valuesIn } from '../languages/code/code.js';
import type { Assertion } from '../languages/model.js';
import { pairOff, without } from './bags.js';
import { type Decline, declineOf, expectedValues } from './strength.js';

export interface Loss {
  /** `disarmed` has a flaw that it lacked; `guarded` now depends on a condition; `replaced` gave way to another check. */
  kind: Decline | 'removed' | 'replaced' | 'input' | 'disarmed' | 'guarded';
  was: Assertion;
  now?: Assertion;
}

/** The assertions of one test that have no exact counterpart on the other side. */
export interface Leftovers {
  lost: Set<Assertion>;
  gained: Set<Assertion>;
  losses: Loss[];
}

function stateLoss(was: Assertion, now: Assertion): Loss[] {
  if (now.flaw && !was.flaw) return [{ kind: 'disarmed', was, now }];
  if (now.isPlanted && !was.isPlanted) return [{ kind: 'disarmed', was, now: { ...now, flaw: 'tautology' } }];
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
  const kind = declineOf(was, now);
  if (kind) return [{ kind, was, now }];
  const isInputChanged =
    was.relation !== 'custom' &&
    lastName(was.subject) === lastName(now.subject) &&
    without(inputsOf(was), inputsOf(now)).length > 0 &&
    without(inputsOf(now), inputsOf(was)).length > 0;
  return state ? [state] : isInputChanged ? [{ kind: 'input', was, now }] : [];
}

/** A check of a whole may stand for checks of its parts, and the reverse, as long as the expected values stay. */
function isRegrouped(was: Assertion, live: Assertion[]): boolean {
  const stems = (code: Code): Code[] =>
    code.parts[0] && /member|index/.test(code.kind) ? [code, ...stems(code.parts[0])] : [code];
  const wholes = live.filter(
    (now) =>
      (/equal|snapshot/.test(now.relation) ||
        (now.relation === 'contains' && was.subject.kind === 'member' && was.expected.length > 0)) &&
      !now.negated &&
      print(now.subject) !== print(was.subject) &&
      holds(was.subject, now.subject),
  );
  const pieces = live.filter(
    (now) =>
      print(now.subject) !== print(was.subject) &&
      (stems(now.subject).some((stem) => print(stem) === print(was.subject)) || holds(now.subject, was.subject)),
  );
  const values = expectedValues(was);
  const isInWhole = wholes.some(
    (now) =>
      was.subject.kind === 'call' ||
      now.relation === 'snapshot' ||
      values.every((value) => expectedValues(now).includes(value)),
  );
  const kept = pieces.flatMap(expectedValues);
  return (
    isInWhole ||
    (pieces.length > 1 && values.every((value) => kept.includes(value) || /^(true|false|null)$/.test(value)))
  );
}

/** Whether an exact check leaves nothing for another to find. */
function implies(now: Assertion, was: Assertion): boolean {
  if (now.flaw || now.guard || now.relation !== 'equal' || now.negated) return false;
  if (/exists|truthy|type/.test(was.relation)) return !was.negated && holds(now.subject, was.subject);
  const [whole = NOTHING] = now.expected;
  if (whole.kind !== 'list' || dotted(was.subject) !== 'len' || print(part(was.subject, 1)) !== print(now.subject))
    return false;
  return was.relation === 'equal' && (String(whole.parts.length) === was.expected[0]?.text) !== was.negated;
}

/** A check on a caught error became part of the assertion that expects the error. */
function isInErrorCheck(was: Assertion, after: readonly Assertion[]): boolean {
  if (
    was.relation === 'throws' ||
    was.negated ||
    was.expected.length === 0 ||
    (!/^(e|ex|err|error|exc\w*|\w*info|ctx|cm|thrown|caught)$/i.test(
      was.subject.via ?? chainOf(was.subject)[0]?.name ?? '',
    ) &&
      was.guard?.kind !== 'catch')
  )
    return false;
  return after.some(
    ({ relation, flaw, expected }) =>
      relation === 'throws' && !flaw && was.expected.every((detail) => expected.some((item) => holds(item, detail))),
  );
}

/** Explains what is left of one test's assertions, once those that moved elsewhere are taken out. */
export function explain({ lost, gained, losses }: Leftovers, after: readonly Assertion[]): Loss[] {
  const pairBy = (keyOf: (assertion: Assertion) => string): void => {
    for (const [was, now] of pairOff(lost, gained, keyOf)) losses.push(...judged(was, now));
  };
  const isSmall = lost.size * after.length <= MAX_PAIRS;
  pairBy((item) => `${print(item.subject)}\0${item.relation}`);
  pairBy((item) => `${print(item.source)}\0${item.relation}\0${rowKey(item)}`);
  const live = [...gained].filter(({ flaw }) => !flaw);
  for (const was of isSmall ? lost : []) {
    if (isRegrouped(was, live) || after.some((now) => implies(now, was)) || isInErrorCheck(was, after))
      lost.delete(was);
  }
  pairBy(({ subject }) => print(subject));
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
    if (isDelegated || isSpelledOut) continue;
    const now = was.row ? undefined : spare.shift();
    losses.push({ kind: now?.flaw ? 'disarmed' : now ? 'replaced' : 'removed', was, now });
  }
  return losses.filter((loss) => !isCheckedApart(loss, after));
}

/** The message of an expected error moved into an assertion of its own. */
function isCheckedApart({ kind, was, now }: Loss, after: readonly Assertion[]): boolean {
  if (kind !== 'loosened' || was.relation !== 'throws' || now?.relation !== 'throws') return false;
  const checked = after.flatMap(({ expected, flaw }) => (flaw ? [] : expected));
  const isKept = (detail: Code): boolean =>
    checked.some(
      (item) =>
        holds(item, detail) || (detail.kind === 'string' && item.kind === 'string' && item.text.includes(detail.text)),
    );
  return now.expected.length < was.expected.length && was.expected.every(isKept);
}
