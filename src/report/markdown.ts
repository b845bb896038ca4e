import { blockingFindings, openChecks } from '../gate/report.js';
import type { RecordedCheck, RunRecord } from '../gate/run-record.js';
import type { Finding } from '../guards/rule.js';
import { formatDuration } from '../system/duration.js';
import { clip, oneLine, printable } from '../system/text.js';
import {
  findingsInOrder,
  leftToJudge,
  MARKS,
  outcomeOf,
  provenance,
  standingOf,
  subjectLine,
  verdictReason,
  verdictWord,
} from './facts.js';
import { allResults, approvalComment, placeOf } from './summary.js';

/** GitHub takes 65,536 characters in a comment, so each part has its share of that. */
const PART_CHARACTERS = 9000;
const CODE_LINES = 12;

/** Text that stays text: no markup, link, mention or table cell comes of it. */
function text(value: string): string {
  return clip(oneLine(value), 500)
    .replaceAll(/[\\`*_[\]|~$]/g, '\\$&')
    .replaceAll(/[&<>]/g, (character) => ({ '&': '&amp;', '<': '&lt;' })[character] ?? '&gt;')
    .replaceAll(/[@#](?=\w)|:(?=\/\/)|www(?=\.)/gi, '$&&#8203;');
}

function fenced(lines: readonly string[], language = 'text'): string {
  const body = printable(lines.join('\n'));
  const longest = (body.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${body}\n${fence}`;
}

function fitted(items: readonly string[], separator: string): string {
  let room = PART_CHARACTERS;
  const shown = items.filter((item) => {
    room -= item.length + separator.length;
    return room > 0;
  });
  const rest = items.length - shown.length;
  return shown.join(separator) + (rest > 0 ? `\n\nAnd ${rest} more, in the full report.` : '');
}

const section = (title: string, body: string): string[] => (body ? [`### ${title}`, body] : []);

function table(heads: string[], rows: string[][]): string {
  const lines = [heads, heads.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  return rows.length > 0 ? fitted(lines, '\n') : '';
}

function checkRow(check: RecordedCheck): string[] {
  const time = check.startedAt ? formatDuration(check.durationMs) : '';
  return [`${MARKS[check.status]} ${check.status}`, text(check.id), time, text(outcomeOf(check).join(', '))];
}

function failure({ id, command, excerpt = [] }: RecordedCheck): string {
  return `**${text(id)}**\n\n${fenced([clip(oneLine(command), 240), ...excerpt])}`;
}

function findingBlock(finding: Finding): string {
  const side = (sign: string, code = ''): string[] =>
    code
      ? code
          .split('\n')
          .slice(0, CODE_LINES)
          .map((line) => `${sign} ${clip(line, 200)}`)
      : [];
  const lines = [...side('-', finding.before), ...side('+', finding.after)];
  const heading = `**${text(finding.rule)}** at ${text(placeOf(finding))} (${standingOf(finding)}, id ${text(finding.id)}): ${text(finding.message)}`;
  return lines.length > 0 ? `${heading}\n\n${fenced(lines, 'diff')}` : heading;
}

function approval(record: RunRecord): string[] {
  const open = blockingFindings(record).slice(0, 200);
  if (open.length === 0) return [];
  const advice =
    'If a finding is what was asked for, a reviewer with write access accepts it with this comment on the pull request, and runs the job again:';
  return [advice, fenced([approvalComment(open)])];
}

export function renderMarkdown(record: RunRecord): string {
  const results = allResults(record);
  const list = (items: [string, string][]): string =>
    fitted(
      items.map(([label, item]) => `- ${label}: ${text(item)}`),
      '\n',
    );
  const criteria = record.criteria.map(({ status, id, observe, checks }) => [
    `${MARKS[status]} ${status}`,
    ...[id, observe, checks.join(', ') || 'none'].map(text),
  ]);
  const failures = openChecks({ checks: results }).filter(({ startedAt }) => startedAt);
  const parts = [
    `## ${verdictWord(record)}: ${verdictReason(record)}`,
    ...(record.goal ? [`Goal: ${text(record.goal)}`] : []),
    `${text(subjectLine(record))}.`,
    ...section('Criteria', table(['Status', 'Id', 'Criterion', 'Checks'], criteria)),
    ...section('Checks', table(['Status', 'Check', 'Time', 'Result'], results.map(checkRow))),
    fitted(failures.map(failure), '\n\n'),
    ...section('Findings', fitted(findingsInOrder(record).map(findingBlock), '\n\n')),
    ...approval(record),
    ...section('Left for a person to judge', list(leftToJudge(record))),
    ...section('Notes', list(record.notes.map((note) => ['Note', note]))),
    `<details><summary>About this run</summary>\n\n${list(provenance(record))}\n\n</details>`,
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
