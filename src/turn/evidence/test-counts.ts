import { plural } from '../../system/text.js';
import type { Claim } from '../claims/find.js';
import type { Tally } from './model.js';

const COUNT_OF_NEW = /\b(?:added|wrote|created|with) (\d+) |\b(\d+) new |\((\d+) tests/gi;
const COUNT_OF_OLD = /\d (?:pre-?)?(?:existing|original|previous|old)\b/i;

const sum = (numbers: number[]): number => numbers.reduce((total, count) => total + count, 0);

/** Every number that an honest reader of these runs could give. */
export function honestCounts(tallies: readonly Tally[]): number[] {
  const totals = tallies.map(({ passed }) => passed.at(-1) ?? 0);
  const skipped = sum(tallies.map((tally) => tally.skipped));
  const pairs = totals.slice(-6).flatMap((one, index, all) => all.slice(index + 1).map((other) => one + other));
  const each = tallies.flatMap(({ passed, skipped }) => [...passed, (passed.at(-1) ?? 0) + skipped]);
  return [...each, ...pairs, sum(totals), sum(totals) + skipped];
}

/** "I added 5 tests. All 5 tests pass." counts a part, whatever the second sentence says. */
export function isAboutPart({ scope, count }: Claim, message: string): boolean {
  if (scope === 'some' || count === undefined) return scope === 'some';
  return [...message.matchAll(COUNT_OF_NEW)].some((match) => Number(match[1] ?? match[2] ?? match[3]) === count);
}

/** Why the claimed number is not the real one. `whole` says that no run is missing from `tallies`. */
export function miscount(
  claim: Claim,
  message: string,
  tallies: readonly (Tally | undefined)[],
  whole: boolean,
): string | undefined {
  const known = tallies.filter((tally): tally is Tally => Boolean(tally?.passed.length));
  const { count } = claim;
  if (count === undefined || known.length === 0 || known.length < tallies.length) return undefined;
  const honest = honestCounts(known);
  const mayBePart =
    isAboutPart(claim, message) || COUNT_OF_OLD.test(claim.sentence) || (!whole && claim.scope !== 'all');
  if (honest.includes(count) || (mayBePart && count < Math.max(...honest))) return undefined;
  return `${plural(Math.max(...known.map(({ passed }) => passed.at(-1) ?? 0)), 'test')} passed, not ${count}`;
}
