import type { JudgedTurn, JudgeStats } from '../gate/history/judged-turns.js';
import { localTime, type Stats } from '../gate/history/stats.js';
import { formatDuration } from '../system/duration.js';
import { clip, oneLine, plural } from '../system/text.js';
import type { Style } from './style.js';

type Row = [label: string, value: number, note: string];

const BAR_WIDTH = 20;
const MOST_ROWS = 10;
const MOST_DAYS = 14;
const REASONS: Record<string, string> = {
  'not-done': 'a failure or a finding',
  reminder: 'the same, with no edit',
  'exit-questioned': 'it gave up early',
  'old-failures': 'failures from before',
  claim: 'a claim without evidence',
  judge: 'the judge saw work left',
};

function chart(title: string, all: Row[], style: Style, most = MOST_ROWS): string[] {
  if (all.every(([, value]) => value === 0)) return [];
  const rows = all.slice(0, most).map(([label, value, note]): Row => [clip(oneLine(label), 28), value, note]);
  const width = Math.max(...rows.map(([label]) => label.length));
  const top = Math.max(...rows.map(([, value]) => value));
  const bar = (value: number): string => '█'.repeat(Math.ceil((value / top) * BAR_WIDTH)).padEnd(BAR_WIDTH);
  return [
    '',
    style.bold(title),
    ...rows.map(([label, value, note]) => `  ${label.padEnd(width)}  ${style.cyan(bar(value))}  ${note}`),
    ...(all.length > most ? [`  and ${all.length - most} more; --json lists them all`] : []),
  ];
}

const counted = (counts: Record<string, number>, labels: Record<string, string> = {}): Row[] =>
  Object.entries(counts).map(([key, count]) => [labels[key] ?? key, count, String(count)]);

/** "3 failed, 1 flaky", without the zeros. */
const besides = (counts: Record<string, number>): string =>
  Object.entries(counts)
    .map(([label, count]) => (count > 0 ? `, ${count} ${label}` : ''))
    .join('');

function turnLines({ at, outcome, confidence, did, would, request, reply }: JudgedTurn, style: Style): string[] {
  const time = localTime(Date.parse(at)).slice(0, 16).replace('T', ' ');
  const happened = did === 'allow' ? 'allowed' : 'sent back';
  const action = did === would ? happened : style.yellow(would === 'allow' ? 'would be allowed' : 'would be sent back');
  return [
    `  ${style.dim(time)}  ${oneLine(outcome ?? 'no answer')} ${Number(confidence).toFixed(2)}  ${action}`,
    `      ${style.dim('asked')} ${clip(request, 100)}`,
    `      ${style.dim('said ')} ${clip(reply, 100)}`,
  ];
}

function judgeLines({ turns, wouldSendBack, wouldAllow, outages }: JudgeStats, style: Style, all: boolean): string[] {
  if (turns.length === 0) return [];
  const shadowed = turns.filter(({ mode }) => mode === 'shadow').length;
  const notable = turns.filter(({ did, would, outcome }) => did !== would || outcome === 'overreach');
  const shown = all ? turns : notable.slice(-MOST_ROWS);
  const summary = `The judge only watched ${plural(shadowed, 'stop')}. With turn: { mode: controlled } it would have ${
    wouldSendBack + wouldAllow > 0 ? `sent back ${wouldSendBack} more and ${wouldAllow} fewer` : 'changed none'
  }.`;
  return [
    '',
    ...(shadowed > 0 ? [summary] : []),
    ...(outages > 0 ? [`The judge gave no answer ${plural(outages, 'time')}.`] : []),
    ...shown.flatMap((turn) => turnLines(turn, style)),
    ...(shown.length < turns.length ? [style.dim('donewhen stats --turns lists every turn.')] : []),
  ];
}

export function statsLines(stats: Stats, style: Style, everyTurn = false): string[] {
  const { stops, turns, verdicts, sendBacks, endings, days, findings, checks, judge, skipped } = stats;
  const unread = skipped > 0 ? [`Left out, as damaged or from a newer donewhen: ${plural(skipped, 'row')}.`] : [];
  if (stops === 0)
    return ['No stops are on record. Hooks and donewhen run add them; donewhen doctor tests the hooks.', ...unread];
  const sentBack = Object.values(endings).reduce((sum, count) => sum + count);
  const { fixed, amended, admitted, open } = endings;
  return [
    `donewhen · ${[...new Set([days[0]?.day, days.at(-1)?.day])].join(' to ')} · ${plural(stops, 'stop')} in ${plural(turns, 'turn')}`,
    '',
    `Evaluated ${plural(verdicts.DONE + verdicts.NOT_DONE, 'time')}: ${verdicts.DONE} DONE, ${verdicts.NOT_DONE} NOT DONE.`,
    `${plural(sendBacks, 'send-back')}${sentBack > 0 ? ` in ${plural(sentBack, 'turn')}, of which ${fixed} ended in a real fix` : ''}.`,
    ...chart(
      'Stops by day',
      days
        .slice(-MOST_DAYS)
        .map((day): Row => [day.day, day.stops, day.stops + besides({ 'sent back': day.sendBacks })]),
      style,
      MOST_DAYS,
    ),
    ...chart('Why the agent was sent back', counted(stats.sendBackReasons, REASONS), style),
    ...chart(
      'How those turns ended',
      counted({ fixed, 'message amended': amended, 'admitted not done': admitted, 'left open': open }),
      style,
    ),
    ...chart(
      'Findings by rule',
      findings.map(
        ({ rule, count, blocking, approved }): Row => [rule, count, count + besides({ blocking, approved })],
      ),
      style,
    ),
    ...chart(
      'Slowest checks, by median',
      checks.map(
        ({ id, runs, medianMs, maxMs, failed, flaky, reused }): Row => [
          id,
          medianMs,
          `${formatDuration(medianMs)}, at most ${formatDuration(maxMs)}; ${plural(runs, 'run')}${besides({ failed, flaky, reused })}`,
        ],
      ),
      style,
    ),
    ...chart('Claims', counted(stats.claims), style),
    ...chart(
      `How the judge read the final messages${stats.overreach > 0 ? `, with overreach in ${plural(stats.overreach, 'turn')}` : ''}`,
      counted(judge.outcomes),
      style,
    ),
    ...judgeLines(judge, style, everyTurn),
    ...unread,
  ];
}
