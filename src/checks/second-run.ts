import type { Check } from '../contract/model.js';
import { Budget } from '../system/budget.js';
import type { CheckContext } from './context.js';
import { type CheckResult, unverified } from './result.js';
import type { Roll, TestRun } from './roll/model.js';
import { runCheck } from './run-check.js';
import { keyOf, labelOf, MOST_NAMED, testsIn } from './test-names.js';

export interface SecondRunContext extends CheckContext {
  /** Limits the second runs that the contract did not ask for. */
  budget?: Budget;
}

export interface RerunResult extends CheckResult {
  /** The tests that failed and then passed, by file and title. */
  flaky?: string[];
}

interface Run {
  result: RerunResult;
  roll?: Roll;
}

/** More failures than this at once are no accident. */
const MOST_FLAKY = 50;

async function runOnce(check: Check, context: CheckContext): Promise<Run> {
  let roll: Roll | undefined;
  const result = await runCheck(check, { ...context, onProgress: undefined, onRoll: (_, heard) => (roll = heard) });
  return { result, roll };
}

const namesOf = (tests: TestRun[], check: Check): string[] =>
  tests.length > 0 ? tests.slice(0, MOST_NAMED).map(labelOf) : [`the check ${check.id}`];

/** With `retries` the whole command runs again, since only its own exit code can make the check pass. */
async function retry(check: Check, retries: number, first: Run, context: CheckContext): Promise<Run> {
  let latest = first;
  for (let left = retries; left > 0 && latest.result.status === 'failed' && !context.signal?.aborted; left--)
    latest = await runOnce(check, context);
  if (latest.result.status === 'unverified') return first;
  if (latest.result.status === 'failed') return latest;
  return { ...latest, result: { ...latest.result, flaky: namesOf(testsIn(first.roll, 'failed'), check) } };
}

function withFlaky({ result, roll }: Run, flaky: TestRun[], check: Check, isAll: boolean): Run {
  const settled = new Set(flaky);
  const tests = roll?.tests?.map((test): TestRun => (settled.has(test) ? { ...test, status: 'passed' } : test));
  const outcome = isAll ? unverified('flaky', 'failed, then passed when run again') : {};
  return { result: { ...result, ...outcome, flaky: namesOf(flaky, check) }, roll: roll && { ...roll, tests } };
}

async function confirm(
  check: Check,
  first: Run,
  { budget = new Budget(), ...context }: SecondRunContext,
): Promise<Run> {
  const { result, roll } = first;
  const failed = testsIn(roll, 'failed');
  const hasFailedTests = roll ? roll.counts.failed > 0 && roll.counts.failed <= MOST_FLAKY : result.uncounted;
  if (!hasFailedTests || budget.leftMs <= (failed.length > 0 ? 0 : result.durationMs)) return first;

  const selection = failed.length > 0 ? { tests: failed } : undefined;
  const quiet = { ...context, selection, onEvidence: undefined, saveLog: () => undefined };
  const second = await budget.spend(context.signal, (signal) => runOnce(check, { ...quiet, signal }));
  if (failed.length === 0) return second.result.status === 'passed' ? withFlaky(first, [], check, true) : first;
  const passed = new Set(testsIn(second.roll, 'passed').map(keyOf));
  for (const test of testsIn(second.roll, 'failed')) passed.delete(keyOf(test));
  const flaky = failed.filter((test) => passed.has(keyOf(test)));
  return flaky.length > 0
    ? withFlaky(first, flaky, check, flaky.length === failed.length && !roll?.broken.length)
    : first;
}

/** Runs a check, and its failed tests once more before anyone is blamed for them. */
export async function runWithSecondChance(check: Check, context: SecondRunContext): Promise<RerunResult> {
  if (check.kind !== 'command' || context.signal?.aborted) return runCheck(check, context);
  context.onProgress?.({ type: 'started', id: check.id });
  let run = await runOnce(check, context);
  if (run.result.status === 'failed')
    run = await (check.retries ? retry(check, check.retries, run, context) : confirm(check, run, context));
  if (run.roll) context.onRoll?.(check.id, run.roll);
  context.onProgress?.({ type: 'finished', result: run.result });
  return run.result;
}
