import { groupBy } from '../../system/group.js';
import { wordsOf } from '../languages/code/chain.js';
import { namesIn, part, print, valuesIn } from '../languages/code/code.js';
import { likeness, pairOff } from './bags.js';
import { bodyPrint, type PlacedTest } from './tests.js';

const MIN_LIKENESS = 0.5;
/** A token that more tests share than this singles none out, and looking them all up would be quadratic. */
const MAX_HOLDERS = 40;

function tokensOf({ title, body, assertions }: PlacedTest): Set<string> {
  const code = part(body, 1);
  return new Set([
    ...wordsOf(title),
    ...namesIn(code),
    ...valuesIn(code).map((value) => `=${value}`),
    ...assertions.map(({ key }) => key),
  ]);
}

function pairByLikeness(olds: Set<PlacedTest>, news: Set<PlacedTest>): [PlacedTest, PlacedTest][] {
  if (olds.size === 0) return [];
  const holdings = [...news].flatMap((test) => {
    const entry = { test, tokens: tokensOf(test) };
    return [...entry.tokens].map((token) => ({ token, entry }));
  });
  const holders = groupBy(holdings, ({ token }) => token);
  const candidates = [...olds].flatMap((old) => {
    const tokens = tokensOf(old);
    const near = new Set(
      [...tokens]
        .map((token) => holders.get(token) ?? [])
        .flatMap((list) => (list.length > MAX_HOLDERS ? [] : list.map(({ entry }) => entry))),
    );
    return [...near]
      .map(({ test, tokens: others }) => ({
        old,
        test,
        score: likeness(tokens, others) + (test.title === old.title ? 0.3 : 0),
      }))
      .filter(({ score, test }) => score >= MIN_LIKENESS && test.isHelper === old.isHelper);
  });
  const pairs: [PlacedTest, PlacedTest][] = [];
  for (const { old, test } of candidates.sort((a, b) => b.score - a.score)) {
    if (olds.has(old) && news.delete(test) && olds.delete(old)) pairs.push([old, test]);
  }
  return pairs;
}

const fullName = ({ file, suites, title }: PlacedTest): string => [file.path, ...suites, title].join('\0');

/** From the surest sign that two tests are the same to the weakest. */
const KEYS: ((test: PlacedTest) => string)[] = [
  (test) => fullName(test) + bodyPrint(test),
  (test) => test.title + bodyPrint(test),
  fullName,
  (test) => (test.body.size > 6 ? bodyPrint(test) : ''),
  (test) => (test.title ? `${test.file.path}\0${test.title}` : ''),
];

/** What a test asks about, when that is particular enough to know it by. */
const subjectsOf = ({ assertions, isHelper }: PlacedTest): string =>
  !isHelper && assertions.every(({ subject }) => valuesIn(subject).length > 0)
    ? assertions.map(({ subject }) => print(subject)).join()
    : '';

/** Finds each test of the base in the snapshot. */
export function follow(
  before: PlacedTest[],
  after: PlacedTest[],
): { pairs: [PlacedTest, PlacedTest][]; gone: PlacedTest[]; fresh: PlacedTest[] } {
  const [olds, news] = [new Set(before), new Set(after)];
  const pairs = [
    ...KEYS.flatMap((key) => pairOff(olds, news, key)),
    ...pairByLikeness(olds, news),
    ...pairOff(olds, news, subjectsOf),
  ];
  return { pairs, gone: [...olds], fresh: [...news] };
}
