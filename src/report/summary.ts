import { blockingFindings, openChecks, type Report, wishes } from '../gate/report.js';
import type { Finding } from '../guards/rule.js';
import { oneLine, plural } from '../system/text.js';

export function placeOf({ path, line }: Finding): string {
  return oneLine(path) + (line ? `:${line}` : '');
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
