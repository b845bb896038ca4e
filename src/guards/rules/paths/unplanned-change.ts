import type { Rule } from '../../rule.js';
import { outsideAny, sightingOf } from './limits.js';
import { workFiles } from './work-files.js';

export const unplannedChange: Rule = {
  id: 'unplanned-change',
  level: 'review',
  summary: "A file that the plan's steps do not list was changed.",
  find(context) {
    const { planned } = context.policy.changes;
    if (planned.length === 0) return [];
    return outsideAny(workFiles(context), planned).map((file) =>
      sightingOf(file, "the plan's steps do not list it", 'See that it belongs to the task.'),
    );
  },
};
