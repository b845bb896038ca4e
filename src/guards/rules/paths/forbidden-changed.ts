import type { Rule } from '../../rule.js';
import { inAny, sightingOf } from './limits.js';

export const forbiddenChanged: Rule = {
  id: 'forbidden-changed',
  level: 'block',
  summary: 'A file under changes.forbidden was added, edited or deleted.',
  find: ({ change, policy }) =>
    inAny(change.files, policy.changes.forbidden).map((file) =>
      sightingOf(file, 'the contract forbids any change here'),
    ),
};
