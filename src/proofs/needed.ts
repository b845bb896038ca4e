// Kept apart from the proofs, so that a stop that needs none loads none.
import type { Witness } from './model.js';

const SOUNDS_LIKE_TESTS = /(?<![a-z])(tests?(?! +[-!$"])|specs?|e2e)(?![a-z])/i;

export const runsTests = ({ check, result, roll }: Witness): boolean =>
  check.kind === 'command' &&
  !check.literal &&
  (roll !== undefined ||
    result.tests !== undefined ||
    result.uncounted === true ||
    SOUNDS_LIKE_TESTS.test(result.command));

export const needsProof = (witness: Witness): boolean =>
  witness.check.failsBefore ||
  runsTests(witness) ||
  (witness.check.kind === 'command' && witness.result.status === 'failed');
