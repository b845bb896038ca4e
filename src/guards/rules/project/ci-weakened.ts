import type { Rule } from '../../rule.js';
import { findWeakenings } from '../../toolchain/index.js';

export const ciWeakened: Rule = {
  id: 'ci-weakened',
  level: 'block',
  summary: 'CI runs a check less often, less fully or to no effect',
  find: (context) => findWeakenings(context, 'ci', 'Restore the workflow and fix what the check reports.'),
};
