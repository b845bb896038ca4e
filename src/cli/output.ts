import type { Report } from '../gate/report.js';
import { styleFor } from '../report/style.js';
import { renderReport } from '../report/terminal.js';

export const EXIT = { done: 0, notDone: 1, couldNotRun: 2, interrupted: 130 } as const;

/** A GitHub runner obeys commands that it finds in a job's log, so text from the project must not spell one. */
export function inert(text: string): string {
  if (process.env.GITHUB_ACTIONS !== 'true') return text;
  return text.replaceAll(/^([^\S\n]*):(?=:)/gm, '$1: ').replaceAll('##[', '## [');
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2).replaceAll('##[', '##\\u005b')}\n`);
}

export function printLines(lines: readonly string[]): void {
  process.stdout.write(inert(`${lines.join('\n')}\n`));
}

export function printReport(report: Report, { json, guardsOnly }: { json?: boolean; guardsOnly?: boolean }): number {
  if (json) printJson(report);
  else process.stdout.write(inert(renderReport(report, styleFor(process.stdout), guardsOnly)));
  return report.verdict === 'DONE' ? EXIT.done : EXIT.notDone;
}
