import type { Rule } from '../../rule.js';
import { findWeakenings } from '../../toolchain/index.js';

export const testsDeselected: Rule = {
  id: 'tests-deselected',
  level: 'block',
  summary: "The runner's flags or config leave out tests that it ran before",
  find: (context) => findWeakenings(context, 'selection', 'Run all the tests again and fix the code that fails them.'),
};
