import type { Rule } from '../../rule.js';

export const CODE_RULES: readonly Rule[] = [];
