import { PASSED } from '../checks/result.js';
import { resultOf } from '../checks/run-check.js';
import { redactorFor } from '../checks/secrets.js';
import type { Contract } from '../contract/model.js';
import { flawOf, isSound } from '../proofs/trials.js';
import type { Git } from '../repo/git.js';
import type { Snapshot } from '../repo/snapshot.js';
import { Budget } from '../system/budget.js';
import { withTrials } from './proving.js';

/** How a `fails_before` check stands before the work. */
export interface Opening {
  id: string;
  standing: 'fails' | 'passes' | 'unknown';
  why?: string;
}

export function tryOnBase(
  git: Git,
  contract: Contract,
  base: string,
  snapshot: Snapshot,
  signal: AbortSignal,
): Promise<Opening[]> {
  const redact = redactorFor(contract, contract);
  return withTrials(git, { base, snapshot, contract, redact, signal, budget: new Budget() }, async (trials) => {
    const openings: Opening[] = [];
    for (const check of contract.checks.filter(({ failsBefore }) => failsBefore)) {
      const trial = await trials.on(base, { check, result: resultOf(check, PASSED, { redact }), isTask: true }, 'base');
      const isKnown = isSound(trial) || ('cause' in trial && trial.cause === 'missing-file');
      const standing = isSound(trial) && trial.status === 'passed' ? 'passes' : isKnown ? 'fails' : 'unknown';
      openings.push({ id: check.id, standing, why: flawOf(trial) });
    }
    return openings;
  });
}
