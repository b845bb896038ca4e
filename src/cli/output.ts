import type { Report } from '../gate/report.js';
import { styleFor } from '../report/style.js';
import { renderReport } from '../report/terminal.js';

export const EXIT = { done: 0, notDone: 1, couldNotRun: 2, interrupted: 130 } as const;

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

export function printLines(lines: readonly string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

export function printReport(report: Report, { json, guardsOnly }: { json?: boolean; guardsOnly?: boolean }): number {
  if (json) printJson(report);
  else process.stdout.write(renderReport(report, styleFor(process.stdout), guardsOnly));
  return report.verdict === 'DONE' ? EXIT.done : EXIT.notDone;
}
