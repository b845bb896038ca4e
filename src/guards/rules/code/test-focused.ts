import type { Rule } from '../../rule.js';
import { pairOff } from '../../tracking/bags.js';
import { plainMarkers } from '../../tracking/markers.js';
import { changedTests, type PlacedTest } from '../../tracking/tests.js';
import { sightingAt } from './judge.js';

function focusesOf(tests: PlacedTest[]): Set<Pick<PlacedTest, 'source' | 'at'>> {
  const models = new Map(tests.map(({ model, source }) => [model, source]));
  return new Set([...models].flatMap(([{ focuses }, source]) => focuses.map((at) => ({ source, at }))));
}

export const testFocused: Rule = {
  id: 'test-focused',
  level: 'block',
  summary: 'A test or suite is focused, so the others do not run.',
  async find(context) {
    const { before, after } = await changedTests(context);
    const added = focusesOf(after);
    pairOff(focusesOf(before), added, ({ source, at }) => source.excerpt(at).replaceAll(/\W/g, ''));
    return [...added, ...(await plainMarkers(context, 'focus'))].map(({ source, at }) =>
      sightingAt(source, at, 'This is focused, so the other tests do not run. Take the focus off.'),
    );
  },
};
