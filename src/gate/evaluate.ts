import type { CheckContext } from '../checks/context.js';
import { commitEnvironment, worktreeEnvironment } from '../checks/environment.js';
import { type CheckResult, unverified } from '../checks/result.js';
import { resultOf } from '../checks/run-check.js';
import { redactorFor } from '../checks/secrets.js';
import type { Check, Contract } from '../contract/model.js';
import { requireSomethingToCheck } from '../contract/read.js';
import type { Finding } from '../guards/rule.js';
import type { GuardResult } from '../guards/run.js';
import type { Change } from '../repo/change.js';
import { openChange } from '../repo/diff.js';
import type { Git } from '../repo/git.js';
import { type Snapshot, startSnapshot } from '../repo/snapshot.js';
import { saveLog } from '../state/logs.js';
import { DonewhenError } from '../system/errors.js';
import { suggest } from '../system/nearest.js';
import type { Redact } from '../system/redact.js';
import { listSome } from '../system/text.js';
import { approvedIds } from './approvals.js';
import type { Base } from './base.js';
import { loadKeptContracts } from './contract-cache.js';
import { type ContractRequest, type LoadedContracts, missingContract } from './contracts.js';
import { collectFindings } from './findings.js';
import { Passes } from './passes.js';
import { judgeCriteria, type Report, verdictOf } from './report.js';
import { runUntilSettled } from './settle.js';
import { subjectOf } from './subject.js';

/** One of `count` parts of the checks, counted from 1. */
export interface Shard {
  index: number;
  count: number;
}

export interface Evaluation extends Pick<CheckContext, 'signal' | 'onProgress' | 'onEvidence'> {
  base: Base;
  snapshot: Snapshot;
  turnStart?: string;
  contracts: Pick<ContractRequest, 'config' | 'task' | 'fallback' | 'pin' | 'committed' | 'forgiving'>;
  /** Finding ids to accept for this run alone. */
  approve?: readonly string[];
  /** Which checks run. With `none` they are left out of the report; with a list, the others are unverified. */
  checks: 'all' | 'none' | readonly string[];
  /** Where the session's passes are kept, and whether one may stand in for a run. */
  passes?: { record: string; reuse: boolean };
  shard?: Shard;
  /** The commit that the snapshot is. Checks then run in clean checkouts of it, and no local approval counts. */
  commit?: string;
  /** Set in a hook: when it must have answered, from Date.now(). The proofs then keep to their budget. */
  deadline?: number;
  /** Findings from outside the change, such as what the agent read. */
  observed?(contracts: LoadedContracts, change: Change): Finding[] | Promise<Finding[]>;
}

export interface Evaluated {
  report: Report;
  /** The tree as the checks left it. */
  snapshot: Snapshot;
  policy: Contract;
  contracts: LoadedContracts;
}

function select(checks: Check[], { checks: wanted, shard }: Evaluation): Check[] {
  if (shard) return checks.filter((_, index) => index % shard.count === shard.index - 1);
  if (typeof wanted === 'string') return wanted === 'all' ? checks : [];
  const ids = checks.map((check) => check.id);
  const unknown = wanted.find((id) => !ids.includes(id));
  if (unknown !== undefined) throw new DonewhenError(`no check has the id "${unknown}". ${suggest(unknown, ids)}`);
  return checks.filter((check) => wanted.includes(check.id));
}

function present(finding: Finding, approved: ReadonlySet<string>, redact: Redact): Finding {
  const { id, message, before, after } = finding;
  return {
    ...finding,
    approved: approved.has(id),
    message: redact(message),
    before: before && redact(before),
    after: after && redact(after),
  };
}

function unprovenNote(checks: Check[]): string[] {
  const ids = checks.filter((check) => check.failsBefore).map((check) => check.id);
  return ids.length > 0 ? [`Not run on the base, so not shown to have failed before: ${listSome(ids)}.`] : [];
}

async function runSelected(
  git: Git,
  evaluation: Evaluation,
  { current, policy, dropIn }: LoadedContracts,
  redact: Redact,
  /** Work to do while git looks at whether the checks changed the tree. */
  meanwhile: () => Promise<unknown>,
): Promise<{ results: CheckResult[]; snapshot: Snapshot; setup?: CheckResult }> {
  const { root } = git.repository;
  const { snapshot, commit, signal, onProgress, onEvidence, passes } = evaluation;
  const checks = select(current.checks, evaluation).filter(({ kind }) => kind !== 'review');
  const run = { checks, outputs: policy.checks.map((check) => check.outputs) };
  const context: Omit<CheckContext, 'environment'> = {
    ...{ root, project: root, subject: subjectOf(git, snapshot), redact, signal, onProgress, onEvidence },
    saveLog: (id, text) => saveLog(git.store, commit ? `verify-${id}` : id, text),
  };
  if (commit) {
    const { runInCleanCheckouts } = await import('./clean-run.js');
    const environment = commitEnvironment(commit, policy.inheritEnv);
    const clean = { ...run, commit, contract: current, dropIn };
    return { snapshot, ...(await runInCleanCheckouts(git, clean, { ...context, environment })) };
  }
  return runUntilSettled(git, {
    ...context,
    ...run,
    environment: worktreeEnvironment(),
    snapshot,
    retake: async () => (await Promise.all([startSnapshot(git, evaluation.base.tree), meanwhile()]))[0],
    passes: passes && new Passes(git, passes.record, current),
    reuse: passes?.reuse ?? false,
  });
}

/** Holds a snapshot against its contract and base. Every verdict, whoever asks, comes from here. */
export async function evaluate(git: Git, evaluation: Evaluation): Promise<Evaluated> {
  const { root } = git.repository;
  const { note, ...base } = evaluation.base;
  const approved = new Set([...(evaluation.commit ? [] : approvedIds(git)), ...(evaluation.approve ?? [])]);
  const open = async ({ tree }: Snapshot): Promise<{ change: Change; contracts: LoadedContracts }> => {
    const change = openChange(git, base.tree, tree);
    const store = evaluation.contracts.committed ? undefined : git.store;
    return { change, contracts: await loadKeptContracts(store, { ...evaluation.contracts, root, change, approved }) };
  };

  const initial = await open(evaluation.snapshot);
  const { current, policy, paths, dropIn } = initial.contracts;
  const reportsChecks = evaluation.checks !== 'none';
  if (reportsChecks && paths.length === 0) throw missingContract(root);
  // A contract that was emptied has findings to answer for, which is a verdict and no error.
  if (reportsChecks && initial.contracts.findings.every(({ id }) => approved.has(id)))
    requireSomethingToCheck(current, paths.at(-1) ?? '');

  const redact = redactorFor(current, policy, dropIn ? '[REDACTED]' : undefined);
  const guard = ({ change, contracts }: typeof initial, { tree }: Snapshot): Promise<GuardResult> =>
    collectFindings(git, change, { base: base.tree, snapshot: tree, turnStart: evaluation.turnStart }, contracts);
  let guarding: Promise<GuardResult> | undefined;
  const guardInitial = (): Promise<GuardResult> => (guarding ??= guard(initial, evaluation.snapshot));
  const { results, snapshot, setup } = await runSelected(git, evaluation, initial.contracts, redact, guardInitial);
  const notRun = unverified('not-run', evaluation.shard ? 'in another shard' : 'not run');
  const resultFor = (check: Check): CheckResult =>
    results.find(({ id }) => id === check.id) ?? resultOf(check, notRun, { redact });
  const checks = reportsChecks ? current.checks.map(resultFor) : [];

  const final = snapshot.tree === evaluation.snapshot.tree ? initial : await open(snapshot);
  const { change, contracts } = final;
  const guards = await (final === initial ? guardInitial() : guard(final, snapshot));
  const observed = (await evaluation.observed?.(contracts, change)) ?? [];
  const findings = [...guards.findings, ...observed].map((finding) => present(finding, approved, redact));
  const reviews = select(current.checks, evaluation).filter((check) => check.kind === 'review');
  if (reviews.length > 0) {
    const { runReviewChecks } = await import('./review-checks.js');
    const others = checks.filter(({ kind }) => kind !== 'review');
    const request = { reviews, evaluation, snapshot, change, contracts, results: others, findings, redact };
    for (const result of await runReviewChecks(git, request))
      checks[checks.findIndex(({ id }) => id === result.id)] = result;
  }
  const parts = {
    criteria: reportsChecks ? judgeCriteria(current.criteria, checks) : [],
    checks,
    findings,
  };
  const stale = (evaluation.approve ?? []).filter((id) => !parts.findings.some((finding) => finding.id === id));
  const notes = [
    ...(note ? [note] : []),
    ...(dropIn ? [`Guards are off for ${paths[0]}. A done.yaml has them.`] : []),
    ...contracts.notes,
    ...guards.notes,
    ...(reportsChecks ? unprovenNote(current.checks) : []),
    ...(stale.length > 0 ? [`No finding has the approved id ${listSome(stale)}.`] : []),
  ];
  const { commit } = evaluation;
  const about = { goal: current.goal, base, snapshot: snapshot.tree, commit, filesChanged: change.files.length, setup };
  const report: Report = { schemaVersion: 1, ...verdictOf(parts), ...about, ...parts, notes: notes.map(redact) };
  return { report, snapshot, policy, contracts };
}
