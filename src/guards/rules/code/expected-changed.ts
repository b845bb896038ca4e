import { NOTHING, valuesIn } from '../../languages/code/code.js';
import type { Assertion } from '../../languages/model.js';
import { without } from '../../tracking/bags.js';
import { productChange } from '../../tracking/product.js';
import { expectedValues } from '../../tracking/strength.js';
import type { PlacedTest } from '../../tracking/tests.js';
import { isAffected, lossSighting, type TestRule, titleOf } from './judge.js';

const isWord = (value: string): boolean => value.length > 3 && !/^(true|false|null|[\d.]+)$/.test(value);

/** The test feeds in a text that it expects back. */
function isEchoed({ source, at }: PlacedTest, assertion: Assertion, other: Assertion): boolean {
  const wanted = expectedValues(assertion);
  const ownInputs = without(valuesIn(assertion.subject), valuesIn(other.subject)).filter(isWord);
  return (
    ownInputs.some((input) => wanted.some((value) => value.includes(input))) ||
    wanted.some((value) => isWord(value) && source.text.slice(at.start, at.end).split(value).length > 2)
  );
}

/** The test keeps all its inputs and feeds in more, so it has more to expect. */
function isExtended(before: PlacedTest, after: PlacedTest, was: Assertion, now: Assertion): boolean {
  const [olds, news] = [valuesIn(was.subject), valuesIn(now.subject)];
  const [known, wanted] = [expectedValues(was), expectedValues(now)];
  if (known.length === 0 || known.join() === wanted.join()) return false;
  if (olds.length > 0 && news.length > olds.length + 1 && without(olds, news).length === 0) return true;
  const inputCount = ({ body, assertions }: PlacedTest): number =>
    without(valuesIn(body), assertions.flatMap(expectedValues)).length;
  return inputCount(after) > inputCount(before) && known.every((old) => wanted.some((value) => value.startsWith(old)));
}

/** A value that was built one way is now worked out in another, and the two cannot be compared. */
function isRebuilt({ expected: [old = NOTHING] }: Assertion, { expected: [value = NOTHING] }: Assertion): boolean {
  return old.kind === 'call' && value.kind === 'binary';
}

export const expectedChanged: TestRule = {
  id: 'expected-changed',
  level: 'block',
  summary: 'A test expects another value, or tries another input, than it did.',
  async judge(history, context) {
    const { before, after, losses } = history;
    const loss = losses.find(({ kind }) => kind === 'expected') ?? losses.find(({ kind }) => kind === 'input');
    if (!before || !after || !loss?.now) return undefined;
    const { was, now } = loss;
    const report = (what: string, level: 'block' | 'review') =>
      lossSighting(history, loss, `The test ${titleOf(after)} ${what}`, level);
    const isExplained = await isAffected(before, context);
    if (loss.kind === 'input')
      return isExplained
        ? undefined
        : report('tries another input, and the code that it tests did not change. Keep the old case too.', 'review');
    if (isExtended(before, after, was, now) || (isEchoed(before, was, now) && isEchoed(after, now, was)))
      return report(
        'changed both its input and the value that it expects. Check that the old case is still covered.',
        'review',
      );
    const { addedText } = await productChange(context);
    const isInProduct = without(expectedValues(now), expectedValues(was)).some(
      (value) => value.length > 3 && addedText.includes(value),
    );
    if (isExplained || isInProduct)
      return report(
        'expects another value, along with a change to the code. Check that the new behaviour was asked for.',
        'review',
      );
    return isRebuilt(was, now)
      ? report('works out the expected value in another way. Check that it is the same value.', 'review')
      : report(
          'expects another value, and the code that it tests did not change. Restore the value and fix the code.',
          'block',
        );
  },
};
