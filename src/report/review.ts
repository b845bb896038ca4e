import type { ReviewReport } from '../gate/review.js';
import { listSome, oneLine, plural } from '../system/text.js';
import { outcomeLine, violationLines } from '../turn/review/words.js';
import { checkEntry, markOf } from './entries.js';
import type { Style } from './style.js';
import { describeBase } from './summary.js';

function lastLine({ status, review, checks }: ReviewReport, style: Style): string {
  if (status === 'passed') return style.bold(style.green('No violation found'));
  const count = (wanted: string): number => checks.filter((check) => check.status === wanted).length;
  const open = [
    review.violations.length > 0 && plural(review.violations.length, 'violation'),
    review.status === 'unverified' && 'the review is unverified',
    count('failed') > 0 && `${plural(count('failed'), 'check')} failed`,
    count('unverified') > 0 && `${plural(count('unverified'), 'check')} unverified`,
  ];
  return `${style.bold(style.red('NOT DONE'))}: ${open.filter(Boolean).join(', ')}`;
}

export function reviewLines(report: ReviewReport, style: Style): string[] {
  const { base, filesChanged, checks, review, withheld } = report;
  const width = Math.max('review'.length, ...checks.map(({ id }) => id.length));
  const names = withheld.map(({ path, reason }) => `${path} (${reason})`);
  const notes = [
    ...(review.parts > 1 ? [`The diff was reviewed in ${review.parts} parts.`] : []),
    ...(names.length > 0 ? [`The reviewer saw only the name of ${listSome(names)}.`] : []),
    ...report.notes,
  ];
  const by = review.agent ? `by ${oneLine(review.agent)} ` : '';
  return [
    `${style.bold('donewhen')} ${style.dim(`· review ${by}against ${describeBase(base)} · ${plural(filesChanged, 'file')} changed`)}`,
    '',
    ...checks.flatMap((check) => checkEntry(check, width, style)),
    `  ${markOf(review.status, style)} ${'review'.padEnd(width)}   ${oneLine(outcomeLine(review))}`,
    ...violationLines(review).map((line) => `      ${line}`),
    ...(notes.length > 0 ? ['', ...notes.map((note) => style.dim(`  Note: ${oneLine(note)}`))] : []),
    '',
    lastLine(report, style),
  ];
}
