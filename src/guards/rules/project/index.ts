import type { Rule } from '../../rule.js';
import { allowlistChanged } from './allowlist-changed.js';
import { dependencyAdded } from './dependency-added.js';
import { lockfileTampered } from './lockfile-tampered.js';

export const PROJECT_RULES: readonly Rule[] = [allowlistChanged, dependencyAdded, lockfileTampered];
