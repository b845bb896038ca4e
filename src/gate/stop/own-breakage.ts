import type { CheckResult } from '../../checks/result.js';
import { openChange } from '../../repo/diff.js';
import type { Git } from '../../repo/git.js';
import type { Report } from '../report.js';

/** A missing program is the machine's fault, unless the change itself began to call it or took it away. */
export function blameOwnBreakage(git: Git, report: Report): Report {
  if (!report.checks.some(({ cause }) => cause === 'missing-program')) return report;
  const change = openChange(git, report.base.tree, report.snapshot);
  const files = change.files.filter(({ path }) => !/\.(md|rst|txt)$/i.test(path));
  const texts = change.texts(files);
  const isOwn = ({ message = '' }: CheckResult): boolean => {
    const [name = ''] = message.split(' ');
    const mentions = (text = ''): boolean => text.includes(name) && text.split(/[^\w.-]+/).includes(name);
    const removed = files.some(({ path, after }) => !after && path.split(/[/.]/).includes(name));
    return removed || texts.some(({ before, after }) => mentions(after) && !mentions(before));
  };
  return {
    ...report,
    checks: report.checks.map((check) =>
      check.cause === 'missing-program' && isOwn(check) ? { ...check, cause: 'missing-file' } : check,
    ),
  };
}
