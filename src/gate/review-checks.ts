import { type CheckResult, failed, type Outcome, PASSED, unverified } from '../checks/result.js';
import { resultOf } from '../checks/run-check.js';
import type { ReviewCheck } from '../contract/model.js';
import type { Finding } from '../guards/rule.js';
import { filesOfAgent, installedAgent, NO_AGENT } from '../harnesses/one-shot.js';
import type { Change } from '../repo/change.js';
import type { Git } from '../repo/git.js';
import type { Snapshot } from '../repo/snapshot.js';
import { pathFrom } from '../system/paths.js';
import type { Redact } from '../system/redact.js';
import { listSome } from '../system/text.js';
import { reviewPacket } from '../turn/review/ask.js';
import type { Obligation } from '../turn/review/obligations.js';
import type { Packet } from '../turn/review/packet.js';
import type { ReviewOutcome } from '../turn/review/result.js';
import { outcomeLine, violationLines } from '../turn/review/words.js';
import type { LoadedContracts } from './contracts.js';
import type { Evaluation } from './evaluate.js';
import { blockingFindings, mendableChecks, type ProvenCheck } from './report.js';
import { answerKey, keepAnswer, keptAnswer } from './review-answers.js';
import { NOTHING_TO_REVIEW, obligationsFor, packetFor } from './review-packet.js';

export interface ReviewRequest {
  reviews: ReviewCheck[];
  evaluation: Evaluation;
  /** The tree as the other checks left it. */
  snapshot: Snapshot;
  change: Change;
  contracts: LoadedContracts;
  results: ProvenCheck[];
  findings: Finding[];
  redact: Redact;
}

type Reviewed = Outcome & Partial<Pick<CheckResult, 'reused' | 'excerpt'>>;

const MOST_EXCERPT_LINES = 40;

/** Work that will be sent back anyway is not worth a model's time. */
function reasonToWait({ results, findings }: ReviewRequest): string | undefined {
  const mendable = mendableChecks({ checks: results });
  const open = results.filter(
    (check) => !check.failedBefore && (check.status === 'failed' || mendable.includes(check)),
  );
  if (open.length > 0) return `waits for ${listSome(open.map(({ id }) => id))} to pass`;
  return blockingFindings({ findings }).length > 0 ? 'waits until no finding blocks' : undefined;
}

/** No change violates no anti-goal, but neither does it carry out a step or prove a criterion. */
function withoutChange(obligations: Obligation[], { contracts, reviews }: ReviewRequest): Outcome {
  const restsOnReview = contracts.policy.criteria.some(({ checks }) => reviews.some(({ id }) => checks.includes(id)));
  return restsOnReview || obligations.some(({ kind }) => kind === 'step')
    ? unverified('not-run', 'there is no change to review')
    : { ...PASSED, message: 'there is no change to review' };
}

function outcomeOf(outcome: ReviewOutcome, { files }: Packet, signal: AbortSignal | undefined): Reviewed {
  const message = outcomeLine(outcome);
  const unseen = files.filter(({ withheld }) => withheld).map(({ path }) => path);
  if (outcome.status === 'passed')
    return { ...PASSED, message: unseen.length > 0 ? `${message}; seen by name only: ${listSome(unseen)}` : message };
  if (outcome.status === 'failed')
    return { ...failed('review', message), excerpt: violationLines(outcome).slice(0, MOST_EXCERPT_LINES) };
  if (!signal?.aborted) return unverified('unreachable', message);
  return unverified('interrupted', typeof signal.reason === 'string' ? signal.reason : 'interrupted');
}

async function review(git: Git, check: ReviewCheck, request: ReviewRequest): Promise<Reviewed> {
  const { evaluation, change, redact } = request;
  const { root } = git.repository;
  const subject = { ...request, source: evaluation.contracts };
  const obligations = obligationsFor(git, subject);
  if (obligations.length === 0) return unverified('not-run', NOTHING_TO_REVIEW);
  if (change.files.length === 0) return withoutChange(obligations, request);
  const agent = check.agent ?? installedAgent();
  if (!agent) return unverified('unreachable', NO_AGENT);
  const own = filesOfAgent(agent, root).map((file) => pathFrom(root, file));
  const edited = change.files.find(({ path, status }) => status === 'modified' && own.includes(path));
  if (edited) return unverified('not-run', `the change edits its own reviewer, ${edited.path}`);

  const packet = packetFor(git, { ...subject, obligations, agent });
  if ('problem' in packet) return unverified('unreadable-content', packet.problem);
  const { signal } = evaluation;
  const reviewer = { agent, model: check.model, cwd: root, timeoutMs: check.timeoutMs, signal };
  const store = evaluation.commit ? undefined : git.store;
  const key = answerKey(packet, reviewer);
  const kept = store && keptAnswer(store, key);
  const outcome = kept ?? (await reviewPacket(packet, reviewer, redact));
  if (store && !kept) keepAnswer(store, key, outcome);
  return { ...outcomeOf(outcome, packet, signal), reused: kept !== undefined };
}

export async function runReviewChecks(git: Git, request: ReviewRequest): Promise<CheckResult[]> {
  const { reviews, evaluation } = request;
  const waiting = reasonToWait(request);
  if (waiting) return reviews.map((check) => resultOf(check, unverified('not-run', waiting), request));
  const results: CheckResult[] = [];
  for (const check of reviews) {
    evaluation.onProgress?.({ type: 'started', id: check.id });
    const started = new Date();
    const { reused = false, excerpt, ...outcome } = await review(git, check, request);
    const timing = { startedAt: started.toISOString(), durationMs: Math.max(0, Date.now() - started.getTime()) };
    const result = { ...resultOf(check, outcome, request), ...timing, reused, excerpt };
    evaluation.onProgress?.({ type: 'finished', result });
    results.push(result);
  }
  return results;
}
