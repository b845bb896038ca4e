import { type ScanOptions, scan } from '../../gate/check.js';
import { printReport } from '../output.js';

export async function scanCommand({ json, ...options }: ScanOptions & { json?: boolean }): Promise<number> {
  return printReport(await scan(options), { json, guardsOnly: true });
}
