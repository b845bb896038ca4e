import { type CheckResult, PASSED, unverified } from '../checks/result.js';
import { resultOf } from '../checks/run-check.js';
import { runChecks } from '../checks/scheduler.js';
import { runWithSecondChance, type SecondRunContext } from '../checks/second-run.js';
import type { Check } from '../contract/model.js';
import type { Git } from '../repo/git.js';
import type { Snapshot } from '../repo/snapshot.js';
import { BUILD_SERVERS, endingDaemons } from '../system/process.js';
import { listSome } from '../system/text.js';
import { type Passes, treeComparer } from './passes.js';
import { subjectOf } from './subject.js';

interface SettleRequest extends SecondRunContext {
  checks: readonly Check[];
  snapshot: Snapshot;
  retake(): Promise<Snapshot>;
  /** The `outputs` that the policy knows. A newly added check's exempt only itself. */
  outputs: string[][];
  passes?: Passes;
  reuse: boolean;
}

interface Attempt {
  check: Check;
  result: CheckResult;
  /** The trees that the check may have seen. */
  saw: string[];
}

/**
 * Runs the checks so that each pass is about the final tree. If the tree changes under them (a formatter, codegen)
 * they run once more, and a pass that is still about another tree is unverified.
 */
export function runUntilSettled(git: Git, request: SettleRequest): ReturnType<typeof settle> {
  // A daemon that one check starts lasts for the checks after it, and no longer.
  return endingDaemons(request.environment, (environment) => settle(git, { ...request, environment }), BUILD_SERVERS);
}

async function settle(git: Git, request: SettleRequest): Promise<{ results: CheckResult[]; snapshot: Snapshot }> {
  const { checks, passes } = request;
  const differing = treeComparer(git);
  let { snapshot } = request;
  const unseenBy = ({ check, saw }: Attempt): string[] => [
    ...new Set(
      saw.flatMap((tree) => differing(tree, snapshot.tree, [check.ignores, check.outputs, ...request.outputs])),
    ),
  ];

  const due = checks.filter((check) => !(request.reuse && passes?.holds(check, snapshot.tree)));
  const fresh = await runChecks(due, request);
  const attempts = checks.map((check): Attempt => {
    const result = fresh[due.indexOf(check)] ?? {
      ...resultOf(check, PASSED, request),
      ...passes?.recall(check),
      reused: true,
    };
    return { check, result, saw: [snapshot.tree] };
  });
  if (due.length > 0) snapshot = await request.retake();

  // One at a time, so that a change can be laid at the door of the check that made it.
  for (const attempt of attempts) {
    if (attempt.result.status === 'unverified' || unseenBy(attempt).length === 0) continue;
    attempt.saw = [snapshot.tree];
    attempt.result = await runWithSecondChance(attempt.check, { ...request, subject: subjectOf(git, snapshot) });
    snapshot = await request.retake();
    attempt.saw.push(snapshot.tree);
  }

  const results = attempts.map((attempt) => {
    const unseen = attempt.result.status === 'passed' ? unseenBy(attempt) : [];
    const message = `passed, but files keep changing while checks run: ${listSome(unseen)}`;
    const result =
      unseen.length > 0 ? { ...attempt.result, ...unverified('tree-changed', message), reused: false } : attempt.result;
    passes?.note(attempt.check, result, snapshot.tree);
    return result;
  });
  passes?.save();
  return { results, snapshot };
}
