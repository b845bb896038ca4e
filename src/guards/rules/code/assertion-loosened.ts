import { dotted } from '../../languages/code/chain.js';
import { without } from '../../tracking/bags.js';
import type { Loss } from '../../tracking/compare.js';
import { productChange } from '../../tracking/product.js';
import { expectedValues } from '../../tracking/strength.js';
import { isAffected, lossSighting, type TestRule, titleOf } from './judge.js';

export const assertionLoosened: TestRule = {
  id: 'assertion-loosened',
  level: 'block',
  summary: 'An assertion accepts more than it did: a weaker matcher, a wider tolerance or bound.',
  async judge(history, context) {
    const { before, after } = history;
    // Under node:assert/strict, `equal` is the strict form.
    const isStrictByImport = ({ was, now }: Loss): boolean =>
      was.key === now?.key &&
      dotted(now.source).startsWith('assert.') &&
      /assert\/strict|\)\.strict\b|strict as assert/.test(after?.source.text ?? '');
    const losses = history.losses.filter((loss) => !isStrictByImport(loss));
    const loss =
      losses.find(({ kind }) => kind === 'loosened') ??
      losses.find(({ kind }) => kind === 'widened' || kind === 'eased');
    if (!before || !after || !loss) return undefined;
    // A test that gained more than the loosened assertion was rewritten, and may prove as much another way.
    const isRewritten =
      history.gained.length > losses.length || losses.some(({ kind }) => kind === 'replaced' || kind === 'expected');
    const { lostText, addedText } = await productChange(context);
    const isDetailGone = without(expectedValues(loss.was), loss.now ? expectedValues(loss.now) : []).some(
      (value) => value.length > 8 && lostText.includes(value) && !addedText.includes(value),
    );
    const isOftenNeeded =
      isRewritten ||
      (isDetailGone && loss.now?.relation === loss.was.relation) ||
      loss.kind === 'eased' ||
      (loss.kind === 'widened' && loss.was.relation !== 'near');
    const what = loss.kind === 'widened' ? 'allows a wider margin' : 'accepts more than it did';
    const message = `An assertion of the test ${titleOf(after)} ${what}. Restore the stricter check and fix the code.`;
    return lossSighting(
      history,
      loss,
      message,
      isOftenNeeded && (await isAffected(before, context)) ? 'review' : 'block',
    );
  },
};
