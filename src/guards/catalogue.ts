import type { RuleLevels } from '../contract/model.js';
import type { Rule } from './rule.js';
import { CODE_RULES } from './rules/code/index.js';
import { PATH_RULES } from './rules/paths/index.js';
import { PROJECT_RULES } from './rules/project/index.js';

export const RULES: readonly Rule[] = [...PATH_RULES, ...CODE_RULES, ...PROJECT_RULES];

export const RULE_LEVELS: RuleLevels = Object.fromEntries(RULES.map((rule) => [rule.id, rule.level]));
