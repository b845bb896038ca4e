import { check } from '../../gate/check.js';
import { runVerdict, type VerdictFlags } from '../run-verdict.js';

export async function checkCommand(task: string | undefined, flags: VerdictFlags): Promise<number> {
  const wantsReports = Object.keys(flags).some((name) => /output$|^github$/i.test(name));
  const reports = wantsReports ? await import('../report-files.js') : undefined;
  return runVerdict(task, flags, check, reports?.prepareReports(flags, task, false));
}
