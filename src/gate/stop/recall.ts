import { diffTrees } from '../../repo/diff.js';
import type { Git } from '../../repo/git.js';
import { blockingFindings, type Report, verdictOf } from '../report.js';
import { lastReport } from '../session/record.js';
import type { StopState } from './state.js';

/** The latest report, less what is known to be out of date: a task that was cleared, findings in files edited since. */
export function recall(git: Git, { session, snapshot, pin }: StopState): Report | undefined {
  const report = session.last?.task === pin?.path ? lastReport(git.store, session) : undefined;
  if (!report || blockingFindings(report).length === 0) return report;
  const edited = new Set(diffTrees(git, report.snapshot, snapshot.tree).map(({ path }) => path));
  const current = { ...report, findings: report.findings.filter(({ path }) => !edited.has(path)) };
  return { ...current, ...verdictOf(current) };
}
