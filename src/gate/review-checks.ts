import { type CheckResult, unverified } from '../checks/result.js';
import { resultOf } from '../checks/run-check.js';
import type { ReviewCheck } from '../contract/model.js';
import type { Finding } from '../guards/rule.js';
import type { Change } from '../repo/change.js';
import type { Git } from '../repo/git.js';
import type { Snapshot } from '../repo/snapshot.js';
import type { Redact } from '../system/redact.js';
import type { LoadedContracts } from './contracts.js';
import type { Evaluation } from './evaluate.js';

export interface ReviewRequest {
  reviews: ReviewCheck[];
  evaluation: Evaluation;
  /** The tree as the other checks left it. */
  snapshot: Snapshot;
  change: Change;
  contracts: LoadedContracts;
  results: CheckResult[];
  findings: Finding[];
  redact: Redact;
}

export async function runReviewChecks(_git: Git, { reviews, redact }: ReviewRequest): Promise<CheckResult[]> {
  return reviews.map((check) => resultOf(check, unverified('not-run', 'no reviewer ran'), { redact }));
}
