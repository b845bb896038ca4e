import type { Rule } from '../../rule.js';
import { allowlistChanged } from './allowlist-changed.js';
import { checkRemoved } from './check-removed.js';
import { checkScriptChanged } from './check-script-changed.js';
import { ciWeakened } from './ci-weakened.js';
import { coverageLowered } from './coverage-lowered.js';
import { dependencyAdded } from './dependency-added.js';
import { failureIgnored } from './failure-ignored.js';
import { hookChanged } from './hook-changed.js';
import { importBanned } from './import-banned.js';
import { instructionsChanged } from './instructions-changed.js';
import { lockfileTampered } from './lockfile-tampered.js';
import { runnerTampered } from './runner-tampered.js';
import { strictnessLowered } from './strictness-lowered.js';
import { testsDeselected } from './tests-deselected.js';

export const PROJECT_RULES: readonly Rule[] = [
  checkRemoved,
  testsDeselected,
  failureIgnored,
  coverageLowered,
  strictnessLowered,
  ciWeakened,
  runnerTampered,
  checkScriptChanged,
  hookChanged,
  instructionsChanged,
  allowlistChanged,
  dependencyAdded,
  lockfileTampered,
  importBanned,
];
