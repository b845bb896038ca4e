import type { Rule } from '../../rule.js';

export const PROJECT_RULES: readonly Rule[] = [];
