import { isAffected, lossSighting, type TestRule, titleOf } from './judge.js';

export const assertionLoosened: TestRule = {
  id: 'assertion-loosened',
  level: 'block',
  summary: 'An assertion accepts more than it did: a weaker matcher, a wider tolerance or bound.',
  async judge(history, context) {
    const { before, after, losses } = history;
    const loss =
      losses.find(({ kind }) => kind === 'loosened') ??
      losses.find(({ kind }) => kind === 'widened' || kind === 'eased');
    if (!before || !after || !loss) return undefined;
    // A test that gained more than the loosened assertion was rewritten, and may prove as much another way.
    const isRewritten = history.gains > losses.length || losses.some(({ kind }) => kind === 'replaced');
    const isOftenNeeded =
      isRewritten || loss.kind === 'eased' || (loss.kind === 'widened' && loss.was.relation !== 'near');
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
