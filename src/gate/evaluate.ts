import type { CheckContext } from '../checks/context.js';
import { unverified } from '../checks/result.js';
import { resultOf } from '../checks/run-check.js';
import { redactorFor } from '../checks/secrets.js';
import { proofBudget } from '../contract/merge.js';
import type { Check, Contract } from '../contract/model.js';
import { requireSomethingToCheck } from '../contract/read.js';
import type { Finding } from '../guards/rule.js';
import { needsProof } from '../proofs/needed.js';
import type { Change } from '../repo/change.js';
import { openChange } from '../repo/diff.js';
import type { Git } from '../repo/git.js';
import type { Snapshot } from '../repo/snapshot.js';
import { Budget } from '../system/budget.js';
import type { Redact } from '../system/redact.js';
import { listSome } from '../system/text.js';
import { approvedIds, keepProvedFindings } from './approvals.js';
import type { Base } from './base.js';
import { loadKeptContracts } from './contract-cache.js';
import { type ContractRequest, type LoadedContracts, missingContract } from './contracts.js';
import { collectFindings, type Guarded, withTurnFindings } from './findings.js';
import { judgeCriteria, type ProvenCheck, type Report, verdictOf } from './report.js';
import { runSelected, select } from './run-selected.js';

/** What the proofs leave of a hook's time, for ending their processes and answering. */
const ANSWER_MS = 3000;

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
  const guard = ({ change, contracts }: typeof initial, { tree }: Snapshot): Promise<Guarded> =>
    collectFindings(git, change, { base: base.tree, snapshot: tree, turnStart: evaluation.turnStart }, contracts);
  let guarding: Promise<Guarded> | undefined;
  const guardInitial = (): Promise<Guarded> => (guarding ??= guard(initial, evaluation.snapshot));
  const { commit, deadline, signal } = evaluation;
  const budget = deadline === undefined ? new Budget() : new Budget(proofBudget(policy), deadline - ANSWER_MS);
  const { witnesses, snapshot, setup } = await runSelected(
    git,
    evaluation,
    initial.contracts,
    { redact, budget },
    guardInitial,
  );

  const final = snapshot.tree === evaluation.snapshot.tree ? initial : await open(snapshot);
  const { change, contracts } = final;
  const guards = await (final === initial ? guardInitial() : guard(final, snapshot));
  const bench = { base: base.tree, snapshot, contract: current, redact, budget, signal, commit };
  const proved =
    !dropIn && witnesses.some(needsProof)
      ? await (await import('./proving.js')).runProofs(git, bench, witnesses, guards)
      : {
          results: witnesses.map(({ result }) => result),
          findings: guards.findings,
          inTurn: guards.turn?.findings,
          notes: [],
        };
  const notRun = unverified('not-run', evaluation.shard ? 'in another shard' : 'not run');
  const resultFor = (check: Check): ProvenCheck =>
    proved.results.find(({ id }) => id === check.id) ?? resultOf(check, notRun, { redact });
  const checks = reportsChecks ? current.checks.map(resultFor) : [];

  const observed = (await evaluation.observed?.(contracts, change)) ?? [];
  const findings = [...withTurnFindings(proved.findings, proved.inTurn), ...observed].map((finding) =>
    present(finding, approved, redact),
  );
  if (!commit && witnesses.length > 0) keepProvedFindings(git.store, findings);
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
    ...proved.notes,
    ...(stale.length > 0 ? [`No finding has the approved id ${listSome(stale)}.`] : []),
  ];
  const about = { goal: current.goal, base, snapshot: snapshot.tree, commit, filesChanged: change.files.length, setup };
  const report: Report = { schemaVersion: 1, ...verdictOf(parts), ...about, ...parts, notes: notes.map(redact) };
  return { report, snapshot, policy, contracts };
}
