import { valuesIn } from '../../languages/code/code.js';
import { without } from '../../tracking/bags.js';
import { productChange } from '../../tracking/product.js';
import { expectedValues } from '../../tracking/strength.js';
import type { PlacedTest } from '../../tracking/tests.js';
import { isAffected, lossSighting, type TestRule, titleOf } from './judge.js';

export const expectedChanged: TestRule = {
  id: 'expected-changed',
  level: 'block',
  summary: 'A test expects another value, or tries another input, than it did.',
  async judge(history, context) {
    const { before, after, losses } = history;
    const loss = losses.find(({ kind }) => kind === 'expected') ?? losses.find(({ kind }) => kind === 'input');
    if (!before || !after || !loss?.now) return undefined;
    const name = titleOf(after);
    const isExplained = await isAffected(before, context);
    if (loss.kind === 'input') {
      return isExplained
        ? undefined
        : lossSighting(
            history,
            loss,
            `The test ${name} tries another input, and the code that it tests did not change. Keep the old case too.`,
            'review',
          );
    }
    const { addedText } = await productChange(context);
    const known = expectedValues(loss.was);
    const isInProduct = expectedValues(loss.now).some(
      (value) => value.length > 3 && !known.includes(value) && addedText.includes(value),
    );
    // The test feeds in the text that it expects back, and both changed.
    const isEchoed = ({ source, at }: PlacedTest, values: string[]): boolean =>
      values.some(
        (value) =>
          value.length > 3 &&
          !/^(true|false|null|[\d.]+)$/.test(value) &&
          source.text.slice(at.start, at.end).split(value).length > 2,
      );
    const [oldInputs = [], newInputs = []] = [before, after].map(({ body, assertions }) =>
      without(valuesIn(body), assertions.flatMap(expectedValues)),
    );
    const wanted = expectedValues(loss.now);
    const isExtended =
      newInputs.length > oldInputs.length &&
      known.length > 0 &&
      wanted.join().length > known.join().length &&
      known.every((old) => wanted.some((value) => value.startsWith(old)));
    if (isExtended || (isEchoed(before, known) && isEchoed(after, expectedValues(loss.now)))) {
      return lossSighting(
        history,
        loss,
        `The test ${name} changed both its input and the value that it expects. Check that the old case is still covered.`,
        'review',
      );
    }
    return isExplained || isInProduct
      ? lossSighting(
          history,
          loss,
          `The test ${name} expects another value, along with a change to the code. Check that the new behaviour was asked for.`,
          'review',
        )
      : lossSighting(
          history,
          loss,
          `The test ${name} expects another value, and the code that it tests did not change. Restore the value and fix the code.`,
          'block',
        );
  },
};
