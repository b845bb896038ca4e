import type { Rule } from '../../rule.js';
import { forbiddenChanged } from './forbidden-changed.js';
import { frozenChanged } from './frozen-changed.js';
import { outsideScope } from './outside-scope.js';
import { unplannedChange } from './unplanned-change.js';

export const PATH_RULES: readonly Rule[] = [forbiddenChanged, frozenChanged, outsideScope, unplannedChange];
