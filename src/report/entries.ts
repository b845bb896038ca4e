import type { Cause, Status } from '../checks/result.js';
import type { CriterionResult, ProvenCheck } from '../gate/report.js';
import type { Finding } from '../guards/rule.js';
import { formatDuration } from '../system/duration.js';
import { groupBy } from '../system/group.js';
import { clip, oneLine, plural, printable } from '../system/text.js';
import type { Style } from './style.js';
import { placeOf } from './summary.js';
import { failureNotes, testSummary } from './test-facts.js';

/** How many findings of one rule are shown whole, and how many more get a line each. */
const DETAILED = 3;
const LISTED = 12;
const CODE_LINES = 4;

const ADVICE: Partial<Record<Cause, string[]>> = {
  'tree-changed': ['If a check generates these files, have git ignore them or list them under its "outputs".'],
  'source-changed': ['Commit what the check generates, have git ignore it, or list it under the check\'s "outputs".'],
};

const indent = (line: string): string => `      ${line}`;

export function markOf(status: Status, style: Style): string {
  return { passed: style.green('✓'), failed: style.red('✗'), unverified: style.yellow('?') }[status];
}

function checkHeadline(check: ProvenCheck, width: number, style: Style): string {
  const ran = check.durationMs > 0 || check.exitCode !== undefined;
  const time = check.reused ? 'reused' : ran ? formatDuration(check.durationMs) : '';
  const parts = [
    oneLine(check.id).padEnd(width),
    time && style.dim(time),
    testSummary(check),
    oneLine(check.message ?? ''),
  ];
  return `  ${markOf(check.status, style)} ${parts.filter(Boolean).join('   ')}`;
}

export function checkEntry(check: ProvenCheck, width: number, style: Style): string[] {
  const headline = checkHeadline(check, width, style);
  const notes = failureNotes(check).map((note) => clip(oneLine(note), 600));
  if (check.status === 'passed' || check.cause === 'not-run' || (check.cause === 'setup-failed' && !check.startedAt))
    return [headline, ...notes.map(indent)];
  const advice = (check.cause && ADVICE[check.cause]) || [];
  const log = check.log ? [style.dim(`Full log: ${oneLine(check.log)}`)] : [];
  return [
    headline,
    ...[
      style.dim(`${check.kind === 'command' ? '$ ' : ''}${clip(oneLine(check.command), 200)}`),
      ...notes,
      ...(check.excerpt ?? []).map(printable),
      ...advice,
      ...log,
    ].map(indent),
  ];
}

export function criterionEntry({ id, status, observe, checks }: CriterionResult, style: Style): string[] {
  const headline = `  ${markOf(status, style)} ${oneLine(id)}${observe === id ? '' : `: ${clip(oneLine(observe), 200)}`}`;
  return checks.length > 0
    ? [headline]
    : [headline, indent('No check proves this. Add one with the same id, or name some under "checks".')];
}

function codeLines(text: string | undefined, label: string, style: Style): string[] {
  const lines = text ? printable(text).split('\n') : [];
  const shown = lines.length > CODE_LINES ? [...lines.slice(0, CODE_LINES - 1), '…'] : lines;
  return shown.map(
    (line, index) => `${style.dim(`${index === 0 ? label : ' '.repeat(label.length)} │`)} ${clip(line, 160)}`,
  );
}

function findingMark({ approved, level }: Finding, style: Style): string {
  return approved ? style.green('✓') : level === 'block' ? style.red('✗') : style.yellow('!');
}

function findingEntry(finding: Finding, style: Style): string[] {
  const { id, rule, line, before, after, approved, level } = finding;
  const tag = approved ? '  approved' : level === 'review' ? '  for review' : '';
  const headline = `  ${findingMark(finding, style)} ${style.bold(rule)}  ${placeOf(finding)}  ${style.dim(`[${id}]${tag}`)}`;
  if (approved) return [headline];
  const now = String(line ?? 'now').padStart(before ? 3 : 0);
  const code = [...codeLines(before, 'was'.padStart(now.length), style), ...codeLines(after, now, style)];
  return [headline, ...[...code, oneLine(finding.message)].map(indent)];
}

/** Findings of one rule and standing are shown together, the first few in full. */
export function findingEntries(findings: readonly Finding[], style: Style): string[] {
  const groups = groupBy(
    findings,
    ({ approved, level, rule }) => `${approved ? 2 : level === 'block' ? 0 : 1} ${rule}`,
  );
  return [...groups]
    .sort(([one], [other]) => one.charCodeAt(0) - other.charCodeAt(0))
    .flatMap(([, group]) => {
      const [next, ...rest] = group.length > DETAILED + 1 ? group.slice(DETAILED) : [];
      const detailed = (next ? group.slice(0, DETAILED) : group).flatMap((finding) => findingEntry(finding, style));
      if (!next) return detailed;
      const listed = [next, ...rest]
        .slice(0, LISTED)
        .map((finding) => indent(`${placeOf(finding)}  ${style.dim(`[${finding.id}]`)}`));
      const hidden = rest.length + 1 - listed.length;
      const heading = `  ${findingMark(next, style)} ${style.bold(next.rule)}  ${plural(rest.length + 1, 'more', 'more')}`;
      return [
        ...detailed,
        heading,
        ...listed,
        ...(hidden > 0 ? [indent(`and ${plural(hidden, 'other')}; --json lists them all`)] : []),
      ];
    });
}
