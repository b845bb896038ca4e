import { dotted, lastName } from '../../languages/code/chain.js';
import {
  argumentsOf,
  type Code,
  holds,
  NOTHING,
  namesIn,
  part,
  print,
  statementsOf,
  valuesIn,
} from '../../languages/code/code.js';
import type { Assertion } from '../../languages/model.js';
import { isGolden } from '../../languages/paths.js';
import { without } from '../../tracking/bags.js';
import type { Loss } from '../../tracking/compare.js';
import { productChange } from '../../tracking/product.js';
import type { PlacedTest } from '../../tracking/tests.js';
import { removalLevel } from './excuses.js';
import { isAffected, lossSighting, type TestRule, titleOf } from './judge.js';

/** A new call takes what was checked and what was expected: it may be a helper that an unchanged file holds. */
function isHandedOver({ subject, expected }: Assertion, before: PlacedTest, after: PlacedTest): boolean {
  const known = namesIn(before.body);
  const wanted = expected.flatMap(valuesIn);
  const isTaker = (call: Code): boolean =>
    call.kind === 'call' &&
    !known.has(lastName(call)) &&
    !/log|print|warn|unless|debug|info|puts|write|ObjectsAre/i.test(dotted(call)) &&
    argumentsOf(call).some(
      (item) =>
        (subject.via ? item.text === subject.via : holds(item, subject)) ||
        valuesIn(subject).some((value) => value === item.text),
    ) &&
    wanted.length > 0 &&
    without(wanted, argumentsOf(call).flatMap(valuesIn)).length === 0;
  return statementsOf(part(after.body, 1)).some((code) => isTaker(code.kind === 'await' ? part(code, 0) : code));
}

export const assertionRemoved: TestRule = {
  id: 'assertion-removed',
  level: 'block',
  summary: 'A test lost an assertion, or had it swapped for another.',
  async judge(history, context) {
    const { before, after, losses } = history;
    if (!before || !after || losses.length === 0) return undefined;
    const rows = new Set(after.assertions.flatMap(({ row }) => (row ? print(row) : [])));
    const isOfRemainingRow = (row: typeof before.body | undefined): boolean =>
      !row || rows.has(print(row)) || after.assertions.length === 0;
    const gone = losses.filter(
      ({ kind, was }) => (kind === 'removed' || kind === 'replaced') && isOfRemainingRow(was.row),
    );
    const loss = gone.find(({ kind }) => kind === 'removed') ?? gone[0];
    if (!loss) return undefined;
    const level = await removalLevel(before, [loss.was.source, loss.was.subject], context);
    const { lostWords } = await productChange(context);
    const isFieldGone = ({ was: { subject } }: Loss): boolean =>
      /member|index/.test(subject.kind) && lostWords.has(subject.text || part(subject, 1).text);
    if (!level || (level === 'review' && gone.every(isFieldGone))) return undefined;
    // What a helper in an unchanged file or a recorded snapshot checks cannot be seen from here.
    const isRecorded = loss.now?.relation === 'snapshot' && context.change.files.some(({ path }) => isGolden(path));
    const isPrecondition =
      history.gained.length === 0 && loss.was.relation === 'exists' && !loss.was.negated && after.assertions.length > 0;
    // A test that was marked as throwing now has to get through its body.
    const isNowPassing = loss.was.relation === 'throws' && loss.was.subject === NOTHING;
    const isMild =
      loss.now?.relation === 'custom' ||
      isRecorded ||
      isPrecondition ||
      isHandedOver(loss.was, before, after) ||
      ((history.gained.length > 0 || isNowPassing) && (await isAffected(before, context)));
    const what = loss.now ? 'checks something else in place of an assertion' : 'lost an assertion';
    return lossSighting(
      history,
      loss,
      `The test ${titleOf(after)} ${what}. Restore it and fix the code.`,
      isMild ? 'review' : level,
    );
  },
};
