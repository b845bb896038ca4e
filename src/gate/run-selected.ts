import { commitEnvironment, worktreeEnvironment } from '../checks/environment.js';
import type { CheckResult } from '../checks/result.js';
import type { Roll } from '../checks/roll/model.js';
import type { SecondRunContext } from '../checks/second-run.js';
import type { Check } from '../contract/model.js';
import type { Git } from '../repo/git.js';
import { type Snapshot, startSnapshot } from '../repo/snapshot.js';
import { saveLog } from '../state/logs.js';
import { DonewhenError } from '../system/errors.js';
import { suggest } from '../system/nearest.js';
import type { LoadedContracts } from './contracts.js';
import type { Evaluation } from './evaluate.js';
import { Passes } from './passes.js';
import type { Sighted } from './proving.js';
import { runUntilSettled } from './settle.js';
import { subjectOf } from './subject.js';

export function select(checks: Check[], { checks: wanted, shard }: Evaluation): Check[] {
  if (shard) return checks.filter((_, index) => index % shard.count === shard.index - 1);
  if (typeof wanted === 'string') return wanted === 'all' ? checks : [];
  const ids = checks.map((check) => check.id);
  const unknown = wanted.find((id) => !ids.includes(id));
  if (unknown !== undefined) throw new DonewhenError(`no check has the id "${unknown}". ${suggest(unknown, ids)}`);
  return checks.filter((check) => wanted.includes(check.id));
}

/** Runs the selected checks but the reviews, in the working tree or in clean checkouts. */
export async function runSelected(
  git: Git,
  evaluation: Evaluation,
  { current, policy, dropIn, taskChecks }: LoadedContracts,
  { redact, budget }: Pick<SecondRunContext, 'redact' | 'budget'>,
  /** Work to do while git looks at whether the checks changed the tree. */
  meanwhile: () => Promise<unknown>,
): Promise<{ witnesses: Sighted[]; snapshot: Snapshot; setup?: CheckResult }> {
  const { root } = git.repository;
  const { snapshot, commit, signal, onProgress, onEvidence } = evaluation;
  const checks = select(current.checks, evaluation).filter(({ kind }) => kind !== 'review');
  const run = { checks, outputs: policy.checks.map((check) => check.outputs) };
  const rolls = new Map<string, Roll>();
  const passes = evaluation.passes && new Passes(git, evaluation.passes.record, current);
  const context: Omit<SecondRunContext, 'environment'> = {
    ...{ root, project: root, subject: subjectOf(git, snapshot), redact, budget, signal, onProgress, onEvidence },
    saveLog: (id, text) => saveLog(git.store, commit ? `verify-${id}` : id, text),
    onRoll: (id, roll) => rolls.set(id, roll),
  };
  const { results, ...rest } = commit
    ? await (await import('./clean-run.js')).runInCleanCheckouts(
        git,
        { ...run, commit, contract: current, dropIn },
        { ...context, environment: commitEnvironment(commit, policy.inheritEnv) },
      )
    : await runUntilSettled(git, {
        ...context,
        ...run,
        environment: worktreeEnvironment(),
        snapshot,
        retake: async () => (await Promise.all([startSnapshot(git, evaluation.base.tree), meanwhile()]))[0],
        passes,
        reuse: evaluation.passes?.reuse ?? false,
      });
  const witnesses = checks.flatMap((check, index): Sighted[] => {
    const result = results[index];
    const isTask = check.failsBefore || taskChecks.includes(check.id);
    return result ? [{ check, result, isTask, roll: rolls.get(check.id), earnedOn: passes?.ranOn(check) }] : [];
  });
  return { snapshot, ...rest, witnesses };
}
