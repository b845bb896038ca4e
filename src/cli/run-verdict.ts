import type { CheckOptions } from '../gate/check.js';
import type { Report } from '../gate/report.js';
import type { Run } from '../gate/run-record.js';
import { liveProgress } from '../report/progress.js';
import { interruptible } from '../system/interrupt.js';
import { EXIT, printReport } from './output.js';
import type { ReportFlags } from './report-files.js';

export interface VerdictFlags extends ReportFlags, Pick<CheckOptions, 'base' | 'approve'> {
  check?: string[];
}

/** Runs checks with progress on a terminal and Ctrl-C to end them, then prints the report and has it written. */
export function runVerdict(
  task: string | undefined,
  { config, base, approve, check: checks, json }: VerdictFlags,
  judge: (options: CheckOptions) => Promise<Report>,
  writeReports?: (run: Run) => void,
): Promise<number> {
  return interruptible(async ({ signal }) => {
    const animated = process.stderr.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';
    const progress = animated ? liveProgress(process.stderr) : undefined;
    const runs: Run[] = [];
    const report = await judge({
      ...{ task, config, base, approve, checks, signal },
      onWait: () => process.stderr.write('donewhen: waiting for another run in this worktree\n'),
      onProgress: progress?.update,
      onRun: writeReports && ((run) => runs.push(run)),
    }).finally(progress?.clear);
    // Standard output holds one object, so with --json a failure to write has to come first.
    if (json) for (const run of runs) writeReports?.(run);
    const code = printReport(report, { json });
    if (!json) for (const run of runs) writeReports?.(run);
    return signal.aborted ? EXIT.interrupted : code;
  });
}
