import { lastName } from '../languages/code/chain.js';
import {
  argumentsOf,
  type Code,
  holds,
  isLiteral,
  isScalar,
  namesIn,
  part,
  print,
  select,
  some,
  valuesIn,
} from '../languages/code/code.js';
import type { Assertion, Relation } from '../languages/model.js';
import { isWildcard } from '../languages/reading/claims.js';
import { without } from './bags.js';

/** How an assertion came to prove less. `eased` is a loosening that honest work often needs. */
export type Decline = 'loosened' | 'eased' | 'widened' | 'expected';

const RANKS: Record<Relation, number> = {
  equal: 5,
  snapshot: 5,
  near: 4,
  alike: 4,
  contains: 3,
  above: 3,
  below: 3,
  throws: 3,
  called: 3,
  type: 2,
  truthy: 2,
  either: 1,
  exists: 1,
  custom: 0,
  fails: 0,
};
const ANY_ERROR = /^(Error|Exception|BaseException|Throwable|StandardError|RuntimeException)$/;
const FALLS_BACK = /^(get|fetch|getattr|catch|min|max|clamp|next|pop)$|or_?(else|default)|unwrap_or/i;
const TIDIES = /^(strip|trim|Trim|TrimSpace|lower|toLowerCase|ToLower|to_lowercase|downcase)$/;
const NORMALISES =
  /^(sorted|sort|toSorted|set|Set|lower|upper|toLowerCase|toUpperCase|ToLower|to_lowercase|downcase|strip|trim|TrimSpace|Trim|round|Round|floor|abs|int|bool|Boolean|toFixed|replace|replaceAll|slice)$/;

export const rankOf = ({ relation, negated }: Assertion): number =>
  negated && RANKS[relation] > 2 ? 2 : RANKS[relation];

export const expectedValues = ({ expected }: Assertion): string[] => expected.flatMap(valuesIn);

/** The words and numbers of what is expected, in order, whatever form holds them. */
export function expectedWords({ expected }: Assertion): string[] {
  const wordsIn = (code: Code): string[] =>
    isScalar(code)
      ? (code.text.match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => word.replace(/^0+(?=\d)/, ''))
      : code.kind === 'name' && /Error|Exception/.test(code.text)
        ? [code.text]
        : code.parts.flatMap(wordsIn);
  return expected.flatMap(wordsIn);
}

/** The subject now takes the expected value as a default or a limit, as in `get(key, expected)`. */
export function hasFallback(was: Assertion, now: Assertion): boolean {
  const wanted = expectedValues(was);
  const added = without(argumentsOf(now.subject).flatMap(valuesIn), valuesIn(was.subject));
  return FALLS_BACK.test(lastName(now.subject)) && wanted.length > 0 && without(wanted, added).length === 0;
}

/** The names of types, variants and constants. */
const constantsIn = (code: Code): string[] =>
  [...namesIn(code)].filter((name) => /^[A-Z]/.test(name)).map((name) => name.toLowerCase());

function detailDecline(was: Assertion, now: Assertion): Decline | undefined {
  const details = ({ expected }: Assertion): Code[] =>
    expected.filter((item) => !ANY_ERROR.test(lastName(item) || item.text) || item.parts.length > 1);
  const [olds, news] = [details(was), details(now)];
  const lost = olds.filter(
    (old) =>
      !news.some(
        (item) =>
          holds(item, old) ||
          (item.text !== '' && item.text === old.text) ||
          (old.kind === 'string' && valuesIn(item).some((value) => value.includes(old.text))),
      ),
  );
  const accepted = (items: Code[]): number => items.flatMap((item) => (item.kind === 'list' ? item.parts : [])).length;
  if (lost.length === 0)
    return was.relation === 'throws' && olds.length > 0 && accepted(news) > accepted(olds) ? 'loosened' : undefined;
  const isShortened = lost.every((old) => news.some((item) => item.kind === 'string' && old.text.includes(item.text)));
  const isOtherError =
    was.relation === 'throws' && news.some((item) => item.kind === 'name' && !olds.some((old) => holds(old, item)));
  return (news.length < olds.length && !isOtherError) || news.some((item) => some(item, isWildcard))
    ? 'loosened'
    : isShortened
      ? 'eased'
      : 'expected';
}

function valueDecline(was: Assertion, now: Assertion): Decline | undefined {
  const [old, value] = [was.expected[0], now.expected[0]];
  if (!old || !value || was.expected.map(print).join() === now.expected.map(print).join()) return undefined;
  if (was.relation === 'above' || was.relation === 'below') {
    const shift = (Number(value.text) - Number(old.text)) * (was.relation === 'above' ? 1 : -1);
    if (old.kind === 'number' && value.kind === 'number') return shift < 0 ? 'widened' : undefined;
  }
  const margin = was.tolerance ?? 0;
  if (margin > 0 && Math.abs(Number(value.text || Number.NaN) - Number(old.text || Number.NaN)) <= margin)
    return undefined;
  if (now.relation === 'snapshot' && was.relation === 'equal' && isLiteral(old))
    return without(expectedWords(was), expectedWords(now)).length > 0 ? 'expected' : undefined;
  if (was.relation === 'type' && ANY_ERROR.test(lastName(old))) return undefined;
  const [olds, news] = [expectedValues(was), expectedValues(now)];
  if (
    !isLiteral(now.subject) &&
    (isLiteral(old) || now.subject.parts.length > 1) &&
    holds(value, now.subject) &&
    !holds(old, was.subject)
  )
    return 'loosened';
  const isChoice = (code: Code): boolean =>
    ((code === value && code.kind === 'if') || (code.kind === 'binary' && /^\|\|?$/.test(code.text))) &&
    valuesIn(code).some((item) => olds.includes(item));
  if (
    some(value, isChoice) &&
    old.kind !== 'if' &&
    !some(old, isChoice) &&
    olds.length > 0 &&
    without(olds, news).length === 0
  )
    return 'loosened';
  // A value that now has a name, or is built another way from the same parts, cannot be told from the old one.
  if (!isLiteral(old) || !isLiteral(value)) {
    if (olds.length === 0 && news.length === 0)
      return old.size === value.size &&
        without(constantsIn(old), constantsIn(value)).length > 0 &&
        constantsIn(value).length > 0
        ? 'expected'
        : undefined;
    const subjectCall = lastName(now.subject);
    if (
      now.subject.kind === 'call' &&
      subjectCall !== 'len' &&
      namesIn(value).has(subjectCall) &&
      !namesIn(old).has(subjectCall)
    )
      return 'loosened';
    const isAssembled =
      news.every((piece) => olds.some((whole) => whole.includes(piece))) &&
      (/binary|template/.test(value.kind) || news.length > olds.length);
    return !isAssembled &&
      olds.length > 0 &&
      news.length > 0 &&
      without(olds, news).length > 0 &&
      without(news, olds).length > 0
      ? 'expected'
      : undefined;
  }
  if (was.relation === 'contains' && olds.every((item) => news.some((other) => other.includes(item)))) return undefined;
  if (was.relation === 'contains' && news.every((item) => olds.some((other) => other.includes(item)))) return 'eased';
  const squeezed = (values: string[]): string => values.join().replaceAll(/\s+/g, ' ');
  if (was.relation !== now.relation && (old.kind !== value.kind || squeezed(olds) === squeezed(news))) return undefined;
  return 'expected';
}

/** The expected value now goes through a rounding, or through the same function as the result. */
function isBlurred(was: Assertion, now: Assertion): boolean {
  const [[old], [value]] = [was.expected, now.expected];
  if (!old || value?.kind !== 'call' || print(old) === print(value) || !holds(value, old)) return false;
  const name = lastName(value);
  const isOnBothSides =
    name === lastName(now.subject) && name !== lastName(was.subject) && holds(now.subject, was.subject);
  return (
    /^(int|round|floor|trunc)$/i.test(name) ||
    (isOnBothSides && !/^[A-Z]|[sS]tr|json|dump|repr|list|tuple|from/.test(name))
  );
}

/** Compares two assertions on one subject, or on a subject and something derived from it. */
export function declineOf(was: Assertion, now: Assertion): Decline | undefined {
  if (hasFallback(was, now)) return 'loosened';
  if (isBlurred(was, now)) return 'eased';
  if (/^(all|every|All) (any|some|Any)$/.test(`${lastName(was.subject)} ${lastName(now.subject)}`) && !now.negated)
    return 'loosened';
  if (
    was.relation === 'custom' &&
    expectedValues(was).length > 0 &&
    /exists|truthy/.test(now.relation) &&
    print(was.subject) === print(now.subject)
  )
    return 'loosened';
  if (was.relation === 'custom' || now.relation === 'custom')
    return was.matcher === now.matcher ? valueDecline(was, now) : undefined;
  // Null, false and empty are exact values too.
  const isBlank = ({ relation, negated, subject, expected }: Assertion): boolean =>
    negated
      ? /exists|truthy/.test(relation)
      : relation === 'equal' && lastName(subject) === 'len' && expected[0]?.text === '0';
  if (isBlank(now) && !isBlank(was) && (rankOf(was) === 5 || was.relation === 'throws')) {
    return rankOf(was) === 5 && /^0?$/.test(expectedValues(was).join()) ? undefined : 'expected';
  }
  const isSameSubject = print(was.subject) === print(now.subject);
  if (!isSameSubject && holds(now.subject, was.subject) && rankOf(was) === 5) {
    if (now.subject.kind === 'binary') return /^[-+*/%]$/.test(now.subject.text) ? 'expected' : 'loosened';
    if (NORMALISES.test(lastName(now.subject))) return 'eased';

    const isRespelled = expectedWords(was).length > 1 && expectedWords(was).join() === expectedWords(now).join();
    const isMeasure = /^(len|sum|type|max|min|join|Join)$/.test(lastName(now.subject));
    if (isRespelled && !isMeasure && rankOf(now) === 5 && now.expected[0]?.kind !== was.expected[0]?.kind)
      return undefined;
    if (isMeasure || now.relation === 'either' || without(expectedValues(was), expectedValues(now)).length > 0)
      return 'loosened';
  }
  const normalisers = ({ subject, expected }: Assertion): string[] =>
    [subject, ...expected].flatMap((side) =>
      select(side, (code) => code.kind === 'call' && TIDIES.test(lastName(code))).map(lastName),
    );
  if (
    rankOf(was) === 5 &&
    rankOf(now) === 5 &&
    normalisers(was).length === 0 &&
    normalisers(now).length > 0 &&
    without(valuesIn(was.subject), valuesIn(now.subject)).length === 0
  )
    return 'eased';

  if (
    was.relation === 'truthy' &&
    now.relation === 'type' &&
    /bool/i.test(now.expected.map(print).join() + lastName(now.source))
  )
    return 'loosened';
  if (was.relation === now.relation && was.negated !== now.negated)
    return rankOf(now) < rankOf(was) && valueDecline(was, now)
      ? rankOf(was) === 5
        ? 'loosened'
        : 'eased'
      : rankOf(now) > rankOf(was) && valueDecline(was, now)
        ? undefined
        : 'expected';
  if (was.relation === 'throws' && now.relation !== 'throws' && !was.negated) {
    const namesError =
      was.expected.length === 0 &&
      rankOf(now) > 2 &&
      [now.subject, ...now.expected].some((code) => /err/i.test(lastName(code)));
    const isCaught =
      was.expected.length > 0 && was.expected.every((item) => now.expected.some((other) => holds(other, item)));
    return namesError || (isCaught && !now.negated) ? undefined : rankOf(now) > 1 ? 'expected' : 'loosened';
  }
  if (rankOf(now) < rankOf(was)) {
    const wantsTrue =
      now.relation === 'truthy' &&
      isSameSubject &&
      lastName(now.source) === lastName(was.source) &&
      part(now.source, -1).text === 'true';
    if (wantsTrue || (now.relation === 'throws' && now.expected.length > 0)) return 'expected';
    const isVague = rankOf(now) <= 2 || now.expected.length === 0 || /above|below/.test(now.relation);
    return isVague || now.expected.some((item) => some(item, (inner) => /^(any|_$)/i.test(lastName(inner))))
      ? 'loosened'
      : 'eased';
  }
  if (rankOf(now) > rankOf(was)) return rankOf(was) === 4 ? valueDecline(was, now) : undefined;
  if ((now.tolerance ?? 0) > (was.tolerance ?? 0)) return 'widened';
  if (was.relation === 'throws' || was.relation === 'called') return detailDecline(was, now);
  return was.relation === now.relation || rankOf(was) === 5 ? valueDecline(was, now) : undefined;
}
