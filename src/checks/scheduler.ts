import { availableParallelism } from 'node:os';
import { describeCheck } from '../contract/describe.js';
import type { Check } from '../contract/model.js';
import { type CheckContext, interruption, runCommandCheck } from './command.js';
import { type CheckResult, type Outcome, unverified } from './result.js';

export type Progress = { type: 'started'; id: string } | { type: 'finished'; result: CheckResult };

export interface RunContext extends CheckContext {
  onProgress?(event: Progress): void;
}

/** The result of a check that was not run. */
export function resultWithoutRun(
  check: Check,
  outcome: Outcome,
  { redact }: Pick<CheckContext, 'redact'>,
): CheckResult {
  return { id: check.id, ...outcome, reused: false, durationMs: 0, command: redact(describeCheck(check)) };
}

export async function runCheck(check: Check, context: RunContext): Promise<CheckResult> {
  if (context.signal?.aborted) return resultWithoutRun(check, interruption(context.signal), context);
  if (check.kind !== 'command') {
    return resultWithoutRun(check, unverified('unsupported', `this version cannot run ${check.kind} checks`), context);
  }
  context.onProgress?.({ type: 'started', id: check.id });
  const result = await runCommandCheck(check, context);
  context.onProgress?.({ type: 'finished', result });
  return result;
}

/**
 * Runs the checks in the order written. One marked `parallel` starts when its turn comes, so it can rely on the
 * ordinary checks above it, and the next does not wait for it.
 */
export async function runChecks(checks: readonly Check[], context: RunContext): Promise<CheckResult[]> {
  const mostAtOnce = Math.max(8, availableParallelism());
  const results: Promise<CheckResult>[] = [];
  const running = new Set<Promise<CheckResult>>();
  for (const check of checks) {
    if (running.size >= mostAtOnce) await Promise.race(running);
    const result: Promise<CheckResult> = runCheck(check, context).finally(() => running.delete(result));
    running.add(result);
    results.push(result);
    if (!check.parallel) await result;
  }
  return Promise.all(results);
}
