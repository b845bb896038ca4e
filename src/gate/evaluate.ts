import { type CheckResult, unverified } from '../checks/result.js';
import { type Progress, resultWithoutRun } from '../checks/scheduler.js';
import type { Check, Contract } from '../contract/model.js';
import { requireSomethingToCheck } from '../contract/read.js';
import type { Finding } from '../guards/rule.js';
import type { Change } from '../repo/change.js';
import { openChange } from '../repo/diff.js';
import type { Git } from '../repo/git.js';
import { type Snapshot, takeSnapshot } from '../repo/snapshot.js';
import { saveLog } from '../state/logs.js';
import { DonewhenError } from '../system/errors.js';
import { suggest } from '../system/nearest.js';
import { type Redact, redactor } from '../system/redact.js';
import { listSome } from '../system/text.js';
import { approvedIds } from './approvals.js';
import type { Base } from './base.js';
import { type ContractRequest, type LoadedContracts, loadContracts, missingContract } from './contracts.js';
import { collectFindings } from './findings.js';
import { Passes } from './passes.js';
import { judgeCriteria, type Report, verdictOf } from './report.js';
import { runUntilSettled } from './settle.js';

export interface Evaluation {
  base: Base;
  snapshot: Snapshot;
  turnStart?: string;
  contracts: Pick<ContractRequest, 'config' | 'task' | 'pin' | 'committed' | 'forgiving'>;
  /** Finding ids to accept for this run alone. */
  approve?: readonly string[];
  /** Which checks run. With `none` they are left out of the report; with a list, the others are unverified. */
  checks: 'all' | 'none' | readonly string[];
  /** Where the session's passes are kept, and whether one may stand in for a run. */
  passes?: { record: string; reuse: boolean };
  signal?: AbortSignal;
  onProgress?(event: Progress): void;
}

export interface Evaluated {
  report: Report;
  /** The tree as the checks left it. */
  snapshot: Snapshot;
  policy: Contract;
}

function select(checks: Check[], wanted: Evaluation['checks']): Check[] {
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

/** Holds a snapshot against its contract and base. Every verdict, whoever asks, comes from here. */
export async function evaluate(git: Git, evaluation: Evaluation): Promise<Evaluated> {
  const { root } = git.repository;
  const { note, ...base } = evaluation.base;
  const approved = new Set([...approvedIds(git), ...(evaluation.approve ?? [])]);
  const open = ({ tree }: Snapshot): { change: Change; contracts: LoadedContracts } => {
    const change = openChange(git, base.tree, tree);
    return { change, contracts: loadContracts({ ...evaluation.contracts, root, change, approved }) };
  };

  const initial = open(evaluation.snapshot);
  const { current, policy, paths } = initial.contracts;
  const reportsChecks = evaluation.checks !== 'none';
  if (reportsChecks && paths.length === 0) throw missingContract(root);
  // A contract that was emptied has findings to answer for, which is a verdict and no error.
  if (reportsChecks && initial.contracts.findings.every(({ id }) => approved.has(id)))
    requireSomethingToCheck(current, paths.at(-1) ?? '');

  const checkEnvironments = current.checks.map((check) => (check.kind === 'command' ? check.env : {}));
  const redact = redactor([process.env, ...checkEnvironments], policy.redactEnv);
  const { results, snapshot } = await runUntilSettled(git, {
    root,
    redact,
    checks: select(current.checks, evaluation.checks),
    snapshot: evaluation.snapshot,
    retake: () => takeSnapshot(git, base.tree),
    outputs: policy.checks.map((check) => check.outputs),
    passes: evaluation.passes && new Passes(git, evaluation.passes.record, current),
    reuse: evaluation.passes?.reuse ?? false,
    saveLog: (id, text) => saveLog(git.store, id, text),
    signal: evaluation.signal,
    onProgress: evaluation.onProgress,
  });
  const resultOf = (check: Check): CheckResult =>
    results.find(({ id }) => id === check.id) ?? resultWithoutRun(check, unverified('not-run', 'not run'), { redact });
  const checks = reportsChecks ? current.checks.map(resultOf) : [];

  const { change, contracts } = snapshot.tree === evaluation.snapshot.tree ? initial : open(snapshot);
  const guards = await collectFindings(
    git,
    change,
    { base: base.tree, snapshot: snapshot.tree, turnStart: evaluation.turnStart },
    contracts,
  );
  const parts = {
    criteria: reportsChecks ? judgeCriteria(current.criteria, checks) : [],
    checks,
    findings: guards.findings.map((finding) => present(finding, approved, redact)),
  };
  const stale = (evaluation.approve ?? []).filter((id) => !parts.findings.some((finding) => finding.id === id));
  const notes = [
    ...(note ? [note] : []),
    ...contracts.notes,
    ...guards.notes,
    ...(reportsChecks ? unprovenNote(current.checks) : []),
    ...(stale.length > 0 ? [`No finding has the approved id ${listSome(stale)}.`] : []),
  ];
  const about = { goal: current.goal, base, snapshot: snapshot.tree, filesChanged: change.files.length };
  return { report: { schemaVersion: 1, ...verdictOf(parts), ...about, ...parts, notes }, snapshot, policy };
}
