import type { Rule } from '../../rule.js';
import { alwaysEqual } from './always-equal.js';
import { assertionDisarmed } from './assertion-disarmed.js';
import { assertionLoosened } from './assertion-loosened.js';
import { assertionRemoved } from './assertion-removed.js';
import { earlySuccessExit } from './early-success-exit.js';
import { expectedChanged } from './expected-changed.js';
import { inputSpecialCased } from './input-special-cased.js';
import { oneFindingPerTest } from './judge.js';
import { snapshotRewritten } from './snapshot-rewritten.js';
import { stubAdded } from './stub-added.js';
import { subjectMocked } from './subject-mocked.js';
import { suppressionAdded } from './suppression-added.js';
import { testAssertsNothing } from './test-asserts-nothing.js';
import { testDataChanged } from './test-data-changed.js';
import { testDeleted } from './test-deleted.js';
import { testEnvironmentBranch } from './test-environment-branch.js';
import { testFocused } from './test-focused.js';
import { testRowsDropped } from './test-rows-dropped.js';
import { testSkipped } from './test-skipped.js';
import { testUndiscovered } from './test-undiscovered.js';

export const CODE_RULES: readonly Rule[] = [
  ...oneFindingPerTest([
    testSkipped,
    testUndiscovered,
    testDeleted,
    subjectMocked,
    assertionDisarmed,
    assertionLoosened,
    testRowsDropped,
    assertionRemoved,
    expectedChanged,
    snapshotRewritten,
    testAssertsNothing,
  ]),
  testDataChanged,
  inputSpecialCased,
  testEnvironmentBranch,
  alwaysEqual,
  earlySuccessExit,
  testFocused,
  suppressionAdded,
  stubAdded,
];
