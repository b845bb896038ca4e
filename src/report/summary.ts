import type { CheckResult } from '../checks/result.js';
import { blockingFindings, openChecks, type Report, wishes } from '../gate/report.js';
import type { Finding } from '../guards/rule.js';
import { oneLine, plural } from '../system/text.js';

export function placeOf({ path, line }: Finding): string {
  return oneLine(path) + (line ? `:${line}` : '');
}

export function describeBase({ commit, tree, reason }: Report['base']): string {
  return `${(commit ?? tree).slice(0, 7)} (${oneLine(reason)})`;
}

/** The checks, after the setup that they needed. */
export function allResults<T extends CheckResult>({ setup, checks }: { setup?: T; checks: T[] }): T[] {
  return setup ? [setup, ...checks] : checks;
}

/** What a person writes on a pull request to accept findings. */
export function approvalComment(findings: readonly Finding[]): string {
  return `/donewhen approve ${findings.map(({ id }) => id).join(' ')}`;
}

/** "1 check failed, 2 findings" */
export function countOpen(report: Report): string {
  const failed = openChecks(report).filter(({ status }) => status === 'failed').length;
  const unverified = openChecks(report).length - failed;
  const findings = blockingFindings(report).length;
  const unproved = wishes(report).length;
  return [
    failed && `${plural(failed, 'check')} failed`,
    unverified && `${plural(unverified, 'check')} unverified`,
    unproved && `${plural(unproved, 'criterion', 'criteria')} with no check`,
    findings && plural(findings, 'finding'),
  ]
    .filter(Boolean)
    .join(', ');
}
