import type { RuleLevels } from '../contract/model.js';
import type { Rule, RuleEntry } from './rule.js';
import { CODE_RULES } from './rules/code/index.js';
import { PATH_RULES } from './rules/paths/index.js';
import { PROJECT_RULES } from './rules/project/index.js';

export const RULES: readonly Rule[] = [...PATH_RULES, ...CODE_RULES, ...PROJECT_RULES];

/** Findings that come from running tests or from watching a session, which a contract sets like any other. */
const OBSERVED: readonly RuleEntry[] = [
  { id: 'test-not-run', level: 'block', summary: 'A test that ran on the base no longer runs.' },
  { id: 'test-bent', level: 'block', summary: 'A test failed on the base, still fails, and passes only as edited.' },
  { id: 'behaviour-changed', level: 'review', summary: 'A test passed on the base, and its base version fails now.' },
  { id: 'source-missing', level: 'block', summary: 'An authoritative source does not exist.' },
  { id: 'source-forbidden', level: 'review', summary: 'The agent read a forbidden source.' },
  { id: 'source-unread', level: 'review', summary: 'The agent never opened an authoritative source.' },
];

export const CATALOGUE: readonly RuleEntry[] = [...RULES, ...OBSERVED];

export const RULE_LEVELS: RuleLevels = Object.fromEntries(CATALOGUE.map((rule) => [rule.id, rule.level]));
