import { openChecks, type Report } from '../../gate/report.js';
import { printable } from '../../system/text.js';
import { allResults } from '../summary.js';

const data = (text: string): string => printable(text).replaceAll(/[%\n]/g, encodeURIComponent);
const property = (text: string): string => data(text).replaceAll(/[:,]/g, encodeURIComponent);

export function workflowCommand(
  name: string,
  properties: Record<string, string | number | undefined>,
  message: string,
): string {
  const set = Object.entries(properties).flatMap(([key, value]) =>
    value ? [`${key}=${property(String(value))}`] : [],
  );
  return `::${name}${set.length > 0 ? ` ${set.join(',')}` : ''}::${data(message)}`;
}

/** Each open finding on its line, and each check that ran without passing. */
export function annotations(report: Report): string[] {
  return [
    ...report.findings
      .filter(({ approved }) => !approved)
      .map(({ level, path, line, rule, id, message }) =>
        workflowCommand(
          level === 'block' ? 'error' : 'warning',
          { file: path, line, title: `${rule} [${id}]` },
          message,
        ),
      ),
    ...openChecks({ checks: allResults(report) })
      .filter(({ startedAt }) => startedAt)
      .map(({ id, status, message = '', excerpt = [] }) =>
        workflowCommand('error', { title: `${id} ${status}` }, [message, ...excerpt].join('\n')),
      ),
  ];
}
