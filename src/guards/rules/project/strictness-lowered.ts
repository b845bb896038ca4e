import type { Rule } from '../../rule.js';
import { findWeakenings } from '../../toolchain/index.js';

export const strictnessLowered: Rule = {
  id: 'strictness-lowered',
  level: 'block',
  summary: 'A linter, type checker or compiler was told to report less',
  find: (context) => findWeakenings(context, 'strictness', 'Restore the setting and fix what it reports.'),
};
