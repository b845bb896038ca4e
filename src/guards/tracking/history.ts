import { groupBy } from '../../system/group.js';
import { lastName } from '../languages/code/chain.js';
import { print, valuesIn } from '../languages/code/code.js';
import type { Assertion } from '../languages/model.js';
import { cancelEqual, explain, type Leftovers, type Loss } from './compare.js';
import { codeFiles, isParsed, titlesIn } from './files.js';
import { follow } from './follow.js';
import { oncePerRun } from './once.js';
import { rankOf } from './strength.js';
import { changedTests, type PlacedTest } from './tests.js';

/** What became of one test. A new test has no `before`, and a test that is gone no `after`. */
export interface TestHistory {
  before?: PlacedTest;
  after?: PlacedTest;
  losses: Loss[];
  /** The assertions that it has and lacked. */
  gained: Assertion[];
}

const MIN_PORTED = 6;

/** A file in which many checks gave way to as many firm ones was ported, and we could not follow every one. */
function doubtIfPorted(histories: TestHistory[]): void {
  const lost = histories
    .map(({ losses }) => losses.filter(({ kind }) => kind === 'removed' || kind === 'replaced'))
    .filter(({ length }) => length > 0);
  const firm = histories.flatMap(({ after, gained }) =>
    after?.stops.length ? [] : gained.filter((now) => !now.flaw && rankOf(now) > 2),
  );
  if (lost.length >= MIN_PORTED && firm.length >= lost.flat().length)
    for (const loss of lost.flat()) loss.isDoubtful = true;
}

export const testHistories = oncePerRun(async (context): Promise<TestHistory[]> => {
  const tests = await changedTests(context);
  const { pairs, gone, fresh } = follow(tests.before, tests.after);
  const sides: Pick<TestHistory, 'before' | 'after'>[] = [
    ...pairs.map(([before, after]) => ({ before, after })),
    ...gone.map((before) => ({ before })),
    ...fresh.map((after) => ({ after })),
  ];
  const entries = sides.map((side) => ({
    ...side,
    left: cancelEqual(side.before?.assertions ?? [], side.after?.assertions ?? []),
  }));

  // An assertion that turns up in another running test has moved; one arrival can stand for several equal ones.
  const running = entries.filter(
    ({ after }) => after && !after.isHelper && after.stops.every(({ condition, row }) => condition || row),
  );
  const arrivals = groupBy(
    running.flatMap(({ left }) => [...left.gained].filter(({ flaw }) => !flaw).map((now) => ({ now, left }))),
    ({ now }) => now.key,
  );
  const settle = ({ lost }: Leftovers): void => {
    for (const was of lost) {
      const homes = arrivals.get(was.key);
      if (!homes) continue;
      lost.delete(was);
      const home = homes.pop();
      home?.left.gained.delete(home.now);
    }
  };
  for (const { left } of entries) settle(left);

  // An input that came from a fixture in another file is known only by the call and its result.
  const outcome = ({ subject, relation, expected }: Assertion): string =>
    `${lastName(subject)} ${relation} ${expected.map(print)}`;
  const outcomes = new Set(running.flatMap(({ left }) => [...left.gained].filter(({ flaw }) => !flaw).map(outcome)));
  for (const { left } of entries.filter(({ after }) => !after)) {
    for (const was of left.lost) {
      if (valuesIn(was.subject).length === 0 && was.expected.length > 0 && outcomes.has(outcome(was)))
        left.lost.delete(was);
    }
  }

  const novel = running.flatMap(({ left }) => [...left.gained]);
  const histories = entries.map(({ before, after, left }) => {
    const gained = [...left.gained];
    return {
      before,
      after,
      gained,
      losses: before?.opaque || after?.opaque ? [] : explain(left, after?.assertions ?? [], novel),
    };
  });
  for (const group of groupBy(histories, ({ before, after }) => (after ?? before)?.file.path ?? '').values())
    doubtIfPorted(group);
  // A test that comes from a file too large to parse is not new.
  const unread = (await codeFiles(context)).filter((file) => file.holdsTests && !file.after && !isParsed(file));
  const moved = titlesIn(unread.map(({ before }) => before));
  return histories.filter(({ before, after }) => before || !moved.has(after?.title ?? ''));
});
