import { chainOf, dotted, lastName } from '../languages/code/chain.js';
import {
  type Code,
  holds,
  isLiteral,
  make,
  NOTHING,
  namesIn,
  part,
  print,
  some,
  valuesIn,
} from '../languages/code/code.js';
import type { Assertion } from '../languages/model.js';
import { isNarrowing } from '../languages/reading/tables.js';
import { without } from './bags.js';
import { expectedValues, expectedWords, hasFallback, rankOf } from './strength.js';

/** A check of a whole may stand for checks of its parts, and the reverse, as long as the expected values stay. */
export function isRegrouped(was: Assertion, live: Assertion[]): boolean {
  const stems = (code: Code): Code[] =>
    code.parts[0] && /member|index/.test(code.kind) ? [code, ...stems(code.parts[0])] : [code];
  const wholes = live.filter(
    (now) =>
      (/equal|snapshot/.test(now.relation) ||
        (now.relation === 'contains' &&
          (was.subject.kind === 'member' || lastName(was.subject) === 'get') &&
          was.expected.length > 0)) &&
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
export function implies(now: Assertion, was: Assertion): boolean {
  if (now.flaw || now.guard || now.relation !== 'equal' || now.negated) return false;
  const isFileCheck = was.relation === 'truthy' && /^(exists(Sync)?|is_?file|exist\?)$/i.test(lastName(was.subject));
  if (isFileCheck) return !was.negated && holds(now.subject, was.subject.parts[1] ?? part(part(was.subject, 0), 0));
  if (/exists|truthy|type/.test(was.relation)) return !was.negated && holds(now.subject, was.subject);
  const [whole = NOTHING] = now.expected;
  if (whole.kind !== 'list' || dotted(was.subject) !== 'len' || print(part(was.subject, 1)) !== print(now.subject))
    return false;
  return was.relation === 'equal' && (String(whole.parts.length) === was.expected[0]?.text) !== was.negated;
}

/** A check on a caught error became part of the assertion that expects the error. */
export function isInErrorCheck(was: Assertion, after: readonly Assertion[]): boolean {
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

/** The message of an expected error moved into an assertion of its own. */
export function isCheckedApart(was: Assertion, now: Assertion | undefined, after: readonly Assertion[]): boolean {
  if (was.relation !== 'throws' || now?.relation !== 'throws') return false;
  const checked = after.flatMap(({ expected, flaw }) => (flaw ? [] : expected));
  const isKept = (detail: Code): boolean =>
    checked.some(
      (item) =>
        holds(item, detail) || (detail.kind === 'string' && item.kind === 'string' && item.text.includes(detail.text)),
    );
  return now.expected.length < was.expected.length && was.expected.every(isKept);
}

/** Whether a check that is arranged in a way we cannot unfold still takes the old inputs to the old result. */
export function restates(now: Assertion, was: Assertion): boolean {
  if (now.flaw || now.isPlanted || (now.guard && !was.guard) || now.negated !== was.negated) return false;
  if (rankOf(now) < rankOf(was) || (now.tolerance ?? 0) > (was.tolerance ?? 0)) return false;
  const called = chainOf(was.subject).findLast(({ args }) => args)?.name;
  if (!called || !namesIn(now.subject).has(called) || holds(now.subject, was.subject)) return false;
  const [inputs, results] = [valuesIn(was.subject), expectedValues(was)];
  const wanted = expectedValues(now);
  // A callback may take the input as a parameter that we did not bind.
  const given = [...valuesIn(now.subject), ...(now.expected.some((item) => item.text === 'each') ? wanted : [])];
  const isSameResult =
    results.length > 0
      ? results.every((value) => wanted.includes(value))
      : now.relation === was.relation && was.expected.every((item) => now.expected.some((other) => holds(other, item)));
  return (
    isSameResult &&
    inputs.length > 0 &&
    without(inputs, given).length === 0 &&
    !some(now.subject, isNarrowing) &&
    !hasFallback(was, now)
  );
}

/**
 * There are too many ways to write one check to know them all. When new and firm checks of the same test still ask for
 * every word that an old one expected, it was rewritten.
 */
export function isConserved(was: Assertion, gained: readonly Assertion[]): boolean {
  const words = expectedWords(was);
  // A count of calls is no value, and shows in a list of them.
  if (was.relation === 'called' && words.join() === '1')
    return gained.some(
      ({ relation, expected: [log], flaw }) =>
        !flaw && relation === 'equal' && log?.kind === 'list' && log.parts.length === 1,
    );
  if (words.join('').length < 4 || /^(true|false|null)$/.test(words.join())) return false;
  const firm = gained.filter(
    (now) =>
      !now.flaw &&
      !now.isPlanted &&
      !now.guard &&
      now.negated === was.negated &&
      rankOf(now) >= rankOf(was) &&
      !some(now.subject, isNarrowing),
  );
  return without(words, firm.flatMap(expectedWords)).length === 0;
}

/** What an expected whole says of one of its parts. */
function partOf(subject: Code, whole: Assertion): Code | undefined {
  if (print(subject) === print(whole.subject)) return whole.expected[0];
  const isLength = subject.kind === 'call' && dotted(subject) === 'len';
  const holder =
    isLength || /member|index/.test(subject.kind) ? partOf(part(subject, isLength ? 1 : 0), whole) : undefined;
  if (holder?.kind === 'list' && isLength) return make('number', holder, String(holder.parts.length));
  const key = subject.text || part(subject, 1).text;
  if (holder?.kind === 'list') return /^\d+$/.test(key) ? holder.parts[Number(key)] : undefined;
  return holder?.kind === 'record'
    ? holder.parts.find((item) =>
        isLength ? /^(count|size|length)$/i.test(part(item, 0).text) : part(item, 0).text === key,
      )?.parts[1]
    : undefined;
}

/** The check of one field that a new check of the whole object makes. */
export function projection(was: Assertion, live: readonly Assertion[]): Assertion | undefined {
  if (was.relation !== 'equal' || was.negated) return undefined;
  for (const whole of live) {
    const isWhole =
      /equal|contains/.test(whole.relation) && !whole.negated && print(whole.subject) !== print(was.subject);
    const value = isWhole ? partOf(was.subject, whole) : undefined;
    if (value && isLiteral(value)) return { ...whole, relation: 'equal', subject: was.subject, expected: [value] };
  }
  return undefined;
}

/** Whether firm new checks of another form mention all that the old one expected. Then a loss is far from certain. */
export function isReworded(was: Assertion, gained: readonly Assertion[]): boolean {
  const firm = gained.filter(
    (now) =>
      !now.flaw &&
      !now.guard &&
      (now.relation === 'custom' || rankOf(now) > 2) &&
      lastName(now.source) !== lastName(was.source) &&
      print(now.subject) !== print(was.subject),
  );
  const words = expectedWords(was);
  return (
    words.length > 0 &&
    without(
      words,
      firm.flatMap((now) => expectedWords({ ...now, expected: [now.subject, ...now.expected] })),
    ).length === 0
  );
}
