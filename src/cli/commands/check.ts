import { type CheckOptions, check } from '../../gate/check.js';
import { liveProgress } from '../../report/progress.js';
import { interruptible } from '../../system/interrupt.js';
import { EXIT, printReport } from '../output.js';

export interface CheckFlags extends Pick<CheckOptions, 'config' | 'base' | 'approve'> {
  check?: string[];
  json?: boolean;
}

export function checkCommand(task: string | undefined, { check: checks, json, ...flags }: CheckFlags): Promise<number> {
  return interruptible(async ({ signal }) => {
    const animated = process.stderr.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';
    const progress = animated ? liveProgress(process.stderr) : undefined;
    const onWait = (): unknown => process.stderr.write('donewhen: waiting for another run in this worktree\n');
    const report = await check({ ...flags, task, checks, signal, onWait, onProgress: progress?.update }).finally(
      progress?.clear,
    );
    const code = printReport(report, { json });
    return signal.aborted ? EXIT.interrupted : code;
  });
}
