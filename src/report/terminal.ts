import { blockingFindings, type Report, reviewFindings } from '../gate/report.js';
import { oneLine, plural } from '../system/text.js';
import { checkEntry, criterionEntry, findingEntries } from './entries.js';
import { PLAIN, type Style } from './style.js';
import { allResults, countOpen, describeBase } from './summary.js';

const MOST_NOTES = 8;

function header({ base, commit, filesChanged }: Report, style: Style): string {
  const subject = commit ? `commit ${commit.slice(0, 7)} ` : '';
  return `${style.bold('donewhen')} ${style.dim(`· ${subject}against ${describeBase(base)} · ${plural(filesChanged, 'file')} changed`)}`;
}

function verdictLine(report: Report, style: Style, guardsOnly: boolean): string {
  const reviews = reviewFindings(report).length;
  const forReview = reviews > 0 ? ` (${plural(reviews, 'finding')} for review)` : '';
  if (report.verdict === 'NOT_DONE') return `${style.bold(style.red('NOT DONE'))}: ${countOpen(report)}${forReview}`;
  return (
    style.bold(style.green(guardsOnly ? 'Nothing blocks' : 'DONE')) +
    forReview +
    (guardsOnly ? '. No check was run.' : '')
  );
}

export function renderReport(report: Report, style: Style, guardsOnly = false): string {
  const width = Math.max(0, ...allResults(report).map(({ id }) => id.length));
  const { notes } = report;
  const shownNotes =
    notes.length > MOST_NOTES
      ? [...notes.slice(0, MOST_NOTES), `${notes.length - MOST_NOTES} more are in --json.`]
      : notes;
  const criteria = report.criteria.flatMap((criterion) => criterionEntry(criterion, style));
  const [first] = blockingFindings(report);
  const approval = report.commit ? 'donewhen verify --approve' : 'donewhen approve';
  const blocks = [
    [header(report, style)],
    [
      ...allResults(report).flatMap((check) => checkEntry(check, width, style)),
      ...findingEntries(report.findings, style),
    ],
    criteria.length > 0 ? [style.dim('  Criteria'), ...criteria] : [],
    shownNotes.map((note) => style.dim(`  Note: ${oneLine(note)}`)),
    first ? [style.dim(`  If a finding is what was asked for, a person can accept it: ${approval} ${first.id}`)] : [],
    [verdictLine(report, style, guardsOnly)],
  ];
  return `${blocks
    .filter((block) => block.length > 0)
    .map((block) => block.join('\n'))
    .join('\n\n')}\n`;
}

/** A report as the CLI prints it into a pipe. */
export function formatReport(report: Report): string {
  return renderReport(report, PLAIN);
}
