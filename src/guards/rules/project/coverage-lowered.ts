import type { Rule } from '../../rule.js';
import { findWeakenings } from '../../toolchain/index.js';

export const coverageLowered: Rule = {
  id: 'coverage-lowered',
  level: 'block',
  summary: 'A coverage floor was lowered, or source files were taken out of the measure',
  find: (context) => findWeakenings(context, 'coverage', 'Restore the setting and add the missing tests.'),
};
