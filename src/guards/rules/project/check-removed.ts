import type { Rule } from '../../rule.js';
import { findWeakenings } from '../../toolchain/index.js';

export const checkRemoved: Rule = {
  id: 'check-removed',
  level: 'block',
  summary: 'A script or task no longer runs a check, or can now skip it',
  find: (context) => findWeakenings(context, 'removal', 'Put the check back and fix what it reports.'),
};
