import { type Code, part, statementsOf } from '../../languages/code/code.js';
import type { Rule } from '../../rule.js';
import { addedCode } from '../../tracking/additions.js';
import { addedMarkers } from '../../tracking/markers.js';
import { sightingAt } from './judge.js';

/** It takes arguments and does nothing with them, and no decorator gives it a purpose. */
const isEmptyFunction = (code: Code): boolean =>
  code.kind === 'function' &&
  /^(?!_|no_?op)\w/.test(code.text) &&
  !code.marks &&
  part(code, 0).parts.length > 0 &&
  statementsOf(part(code, 1)).every(({ kind, text }) => kind === 'string' || text === '...');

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
    const empty = await addedCode(context, ({ isProduct, path }) => isProduct && path.endsWith('.py'), isEmptyFunction);
    const unmarked = empty.filter(
      ({ source, code }) => source.root?.parts.includes(code) && !stubs.some((stub) => stub.source === source),
    );
    return [...stubs, ...unmarked.map(({ source, code }) => ({ source, at: code, mild: true }))].map(
      ({ source, at, mild }) =>
        sightingAt(
          source,
          at,
          'This is a placeholder, not working code. Implement it, or say that it is not done.',
          mild ? 'review' : 'block',
        ),
    );
  },
};
