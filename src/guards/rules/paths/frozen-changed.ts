import type { Rule } from '../../rule.js';
import { inAny, sightingOf } from './limits.js';

export const frozenChanged: Rule = {
  id: 'frozen-changed',
  level: 'block',
  summary: 'An existing file under changes.frozen was edited or deleted.',
  find: ({ change, policy }) =>
    inAny(change.files, policy.changes.frozen)
      .filter((file) => file.status !== 'added')
      .map((file) => sightingOf(file, 'the contract freezes it')),
};
