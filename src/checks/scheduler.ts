import { availableParallelism } from 'node:os';
import type { Check } from '../contract/model.js';
import type { CheckResult } from './result.js';
import { runWithSecondChance, type SecondRunContext } from './second-run.js';

export type { Progress } from './context.js';

export const mostAtOnce = (): number => Math.max(8, availableParallelism());

/**
 * Runs the checks in the order written. One marked `parallel` starts when its turn comes, so it can rely on the
 * ordinary checks above it, and the next does not wait for it.
 */
export async function runChecks(checks: readonly Check[], context: SecondRunContext): Promise<CheckResult[]> {
  const results: Promise<CheckResult>[] = [];
  const running = new Set<Promise<CheckResult>>();
  for (const check of checks) {
    if (running.size >= mostAtOnce()) await Promise.race(running);
    const result: Promise<CheckResult> = runWithSecondChance(check, context).finally(() => running.delete(result));
    running.add(result);
    results.push(result);
    if (!check.parallel) await result;
  }
  return Promise.all(results);
}
