import type { Rule } from '../../rule.js';
import { addedMarkers } from '../../tracking/markers.js';
import { sightingAt } from './judge.js';

export const stubAdded: Rule = {
  id: 'stub-added',
  level: 'block',
  summary: 'New code is a placeholder: "not implemented" or "TODO: implement".',
  async find(context) {
    // A fake in a test may leave out what the test does not call.
    const stubs = (await addedMarkers(context)).filter(
      ({ kind, file, text }) =>
        kind === 'stub' && (file.isProduct || (/^(TODO|FIXME)/i.test(text) && !text.endsWith('('))),
    );
    return stubs.map(({ source, at, mild }) =>
      sightingAt(
        source,
        at,
        'This is a placeholder, not working code. Implement it, or say that it is not done.',
        mild ? 'review' : 'block',
      ),
    );
  },
};
