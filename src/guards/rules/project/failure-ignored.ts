import type { Rule } from '../../rule.js';
import { findWeakenings } from '../../toolchain/index.js';

export const failureIgnored: Rule = {
  id: 'failure-ignored',
  level: 'block',
  summary: 'A failing check no longer fails its script or its runner',
  find: (context) => findWeakenings(context, 'outcome', 'Let failures count again and fix their cause.'),
};
