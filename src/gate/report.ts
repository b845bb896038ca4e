import { type Cause, type CheckResult, type Status, worstOf } from '../checks/result.js';
import type { Criterion } from '../contract/model.js';
import type { Finding } from '../guards/rule.js';
import type { ProvenCheck } from '../proofs/model.js';
import type { Base } from './base.js';

export interface CriterionResult {
  id: string;
  status: Status;
  observe: string;
  /** Empty for a criterion that nothing checks. */
  checks: string[];
}

export type { ProvenCheck };

export interface Report {
  schemaVersion: 1;
  verdict: 'DONE' | 'NOT_DONE';
  status: Status;
  goal?: string;
  base: Omit<Base, 'note'>;
  /** The id of the tree that the verdict is about. */
  snapshot: string;
  /** From `verify` alone: the commit that the verdict is about. */
  commit?: string;
  filesChanged: number;
  criteria: CriterionResult[];
  /** How the contract's `setup` went, where it ran. */
  setup?: CheckResult;
  checks: ProvenCheck[];
  findings: Finding[];
  notes: string[];
}

export function judgeCriteria(criteria: readonly Criterion[], results: readonly CheckResult[]): CriterionResult[] {
  const statuses = new Map(results.map(({ id, status }) => [id, status]));
  return criteria.map(({ id, observe, checks }) => ({
    id,
    status: worstOf(checks.map((check) => statuses.get(check) ?? 'unverified')),
    observe,
    checks,
  }));
}

type Parts = Pick<Report, 'criteria' | 'checks' | 'findings'>;

export const blockingFindings = ({ findings }: Pick<Report, 'findings'>): Finding[] =>
  findings.filter(({ level, approved }) => level === 'block' && !approved);

export const reviewFindings = ({ findings }: Pick<Report, 'findings'>): Finding[] =>
  findings.filter(({ level, approved }) => level === 'review' && !approved);

export const wishes = ({ criteria }: Pick<Report, 'criteria'>): CriterionResult[] =>
  criteria.filter(({ checks }) => checks.length === 0);

export const openChecks = ({ checks }: Pick<Report, 'checks'>): ProvenCheck[] =>
  checks.filter(({ status }) => status !== 'passed');

/** Whether more work on the code could make a check pass. The rest is for the person. */
const MENDABLE: Record<Cause, boolean> = {
  'exit-code': true,
  output: true,
  'timed-out': true,
  'tree-changed': false,
  'missing-file': true,
  'missing-program': false,
  'watch-mode': false,
  'unreadable-output': false,
  content: true,
  'unreadable-content': false,
  response: true,
  redirected: true,
  page: true,
  'no-answer': true,
  unreachable: false,
  unbound: false,
  'port-busy': false,
  'missing-browser': false,
  'missing-variable': false,
  'setup-failed': false,
  'source-changed': true,
  'no-tests': true,
  flaky: false,
  'not-red': true,
  unproven: false,
  review: true,
  interrupted: false,
  'not-run': false,
};

export const mendableChecks = ({ checks }: Pick<Report, 'checks'>): ProvenCheck[] =>
  checks.filter(({ cause }) => cause && MENDABLE[cause]);

export function verdictOf(parts: Parts): Pick<Report, 'verdict' | 'status'> {
  const guards: Status = blockingFindings(parts).length > 0 ? 'failed' : 'passed';
  const status = worstOf([guards, ...[...parts.checks, ...parts.criteria].map((part) => part.status)]);
  return { verdict: status === 'passed' ? 'DONE' : 'NOT_DONE', status };
}
