import type { AnswerAudit, Audit, AuditedClaim, Standings, TranscriptAudit } from '../gate/audit/model.js';
import { groupBy } from '../system/group.js';
import { clip, oneLine, plural } from '../system/text.js';
import type { Standing } from '../turn/evidence/weigh.js';
import { markOf } from './entries.js';
import type { Style } from './style.js';
import { renderReport } from './terminal.js';

const MOST_SHOWN = 20;
const STANDINGS: Standing[] = ['backed', 'contradicted', 'unbacked', 'unknown'];
const STATUSES = { backed: 'passed', contradicted: 'failed', unbacked: 'failed', unknown: 'unverified' } as const;

/** A path longer than this, as agents' own transcripts have, is given once above its claims. */
const SHORT_PATH = 40;

function claimEntry({ standing, refused, path, line, sentence, why }: AuditedClaim, style: Style): string[] {
  const place = style.dim(
    path.length > SHORT_PATH ? (line ? `line ${line}` : '') : oneLine(path) + (line ? `:${line}` : ''),
  );
  return [
    `  ${markOf(STATUSES[standing], style)} ${standing}${refused && standing !== 'backed' ? ', refused by the contract' : ''}  ${place}`,
    `      "${clip(oneLine(sentence), 160)}"`,
    `      ${style.dim(oneLine(why))}`,
  ];
}

function claimEntries(claims: AuditedClaim[], style: Style): string[] {
  return [...groupBy(claims, ({ path }) => path)].flatMap(([path, group]) => [
    ...(path.length > SHORT_PATH ? [oneLine(path)] : []),
    ...group.flatMap((claim) => claimEntry(claim, style)),
  ]);
}

function table({ byKind }: TranscriptAudit['summary'], style: Style): string[] {
  const rows: [string, Standings][] = Object.entries(byKind);
  const width = Math.max(0, ...rows.map(([kind]) => kind.length));
  const row = (name: string, cell: (standing: Standing) => string): string =>
    `  ${name.padEnd(width)}  ${STANDINGS.map((standing) => cell(standing).padStart(standing.length)).join('  ')}`;
  return [
    style.dim(row('', (standing) => standing)),
    ...rows.map(([kind, counts]) => row(kind, (standing) => String(counts[standing]))),
  ];
}

function conclusion(
  { turnsWithClaims, turnsUnchecked, claims, unknown }: TranscriptAudit['summary'],
  style: Style,
): string {
  if (claims === 0) return 'No claim was made.';
  const open = unknown > 0 ? ` The record cannot settle ${plural(unknown, 'claim')}.` : '';
  if (turnsUnchecked === 0)
    return (
      style.bold(style.green(unknown > 0 ? 'No claim is at odds with the record.' : 'Every claim is backed.')) + open
    );
  const share = Math.round((100 * turnsUnchecked) / turnsWithClaims);
  return `${style.bold(style.red('NOT BACKED'))}: claims in ${turnsUnchecked} of the ${plural(turnsWithClaims, 'turn')} that made any (${share}%).${open}`;
}

function transcriptBlocks({ summary, claims, skipped }: TranscriptAudit, style: Style): string[][] {
  const counts = [
    plural(summary.transcripts, 'transcript'),
    plural(summary.turns, 'turn'),
    plural(summary.claims, 'claim'),
  ];
  const few = claims.length <= MOST_SHOWN / 2;
  const notable = few
    ? claims
    : (['contradicted', 'unbacked'] as const).flatMap((wanted) => claims.filter(({ standing }) => standing === wanted));
  const notes = [
    ...(notable.length > MOST_SHOWN
      ? [`${plural(notable.length - MOST_SHOWN, 'more is', 'more are')} in --json.`]
      : []),
    ...(skipped.length > 0 ? [`Passed over ${plural(skipped.length, 'file')}: no transcript, or a subagent's.`] : []),
  ];
  return [
    [`${style.bold('donewhen audit')} ${style.dim(`· ${counts.join(' · ')}`)}`],
    claimEntries(notable.slice(0, MOST_SHOWN), style),
    notes.map((note) => style.dim(`  ${note}`)),
    claims.length > 0 && (summary.transcripts > 1 || !few) ? table(summary, style) : [],
    [conclusion(summary, style)],
  ];
}

function answerBlocks({ claims, report, path, verdict }: AnswerAudit, style: Style): string[][] {
  const width = Math.max(...claims.map(({ id }) => oneLine(id).length));
  const rows = claims.map(
    ({ id, claimed, status }) =>
      `  ${markOf(status, style)} ${oneLine(id).padEnd(width)}  ${String(claimed ?? 'nothing').padEnd(7)}  ${status}`,
  );
  const untrue = claims.filter(({ standing = 'backed' }) => standing !== 'backed').length;
  const ending =
    untrue > 0
      ? `${style.bold(style.red('NOT BACKED'))}: ${untrue} of ${plural(claims.length, 'claim')}.`
      : `The answer claims nothing untrue${verdict === 'DONE' ? '' : ', but the work is not done'}.`;
  return [
    [renderReport(report, style).trimEnd()],
    [`${style.bold('donewhen audit')} ${style.dim(`· ${oneLine(path)}`)}`],
    [style.dim(`    ${''.padEnd(width)}  claimed  real`), ...rows],
    [ending],
  ];
}

export function auditLines(audit: Audit, style: Style): string[] {
  const blocks = audit.subject === 'answer' ? answerBlocks(audit, style) : transcriptBlocks(audit, style);
  return blocks.filter((block) => block.length > 0).flatMap((block, index) => (index > 0 ? ['', ...block] : block));
}
