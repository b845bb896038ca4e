import { listSome } from '../../../system/text.js';
import type { Rule } from '../../rule.js';
import { outsideAny, sightingOf } from './limits.js';
import { workFiles } from './work-files.js';

export const outsideScope: Rule = {
  id: 'outside-scope',
  level: 'block',
  summary: 'A file outside changes.only was added, edited or deleted.',
  find(context) {
    const { only } = context.policy.changes;
    if (only.length === 0) return [];
    const scope = only.map((patterns) => listSome(patterns) || 'no file').join(', and within that in ');
    return outsideAny(workFiles(context), only).map((file) =>
      sightingOf(file, `the contract allows changes only in ${scope}`),
    );
  },
};
