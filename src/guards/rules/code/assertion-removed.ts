import { NOTHING, part, print } from '../../languages/code/code.js';
import { isGolden } from '../../languages/paths.js';
import type { Loss } from '../../tracking/compare.js';
import { productChange } from '../../tracking/product.js';
import { removalLevel } from './excuses.js';
import { isAffected, lossSighting, type TestRule, titleOf } from './judge.js';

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
