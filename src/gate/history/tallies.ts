import { groupBy } from '../../system/group.js';
import type { StopRecord } from './record.js';

/**
 * `fixed`: an evaluation after the send-back was DONE, with no finding approved to get there. `amended`: it was
 * for words alone, and the next message stood. `admitted`: the agent said NOT DONE. `open`: anything else.
 */
export type Ending = 'fixed' | 'amended' | 'admitted' | 'open';

/** A finding counts once, however many stops it stood through. */
export interface RuleStats {
  rule: string;
  count: number;
  blocking: number;
  approved: number;
}

export interface CheckStats {
  id: string;
  /** Without the passes that were reused. */
  runs: number;
  reused: number;
  failed: number;
  flaky: number;
  medianMs: number;
  maxMs: number;
}

/** The most frequent first. */
export function countBy(keys: string[]): Record<string, number> {
  const counts = [...groupBy(keys, (key) => key)].map(([key, all]): [string, number] => [key, all.length]);
  return Object.fromEntries(counts.sort(([, one], [, other]) => other - one));
}

/** The stops of each request. Sessions that ran side by side are told apart. */
export function turnsOf(stops: StopRecord[]): StopRecord[][] {
  const turns: StopRecord[][] = [];
  const latest = new Map<string, StopRecord[]>();
  for (const stop of stops) {
    const turn = (stop.round > 0 && latest.get(stop.session)) || [];
    if (turn.push(stop) === 1) turns.push(turn);
    latest.set(stop.session, turn);
  }
  return turns;
}

export function endingOf(turn: StopRecord[]): Ending {
  const [first, ...later] = turn.slice(turn.findIndex(({ action }) => action === 'send-back'));
  const last = later.at(-1);
  if (!last || last.action === 'send-back') return 'open';
  if (last.why === 'admitted') return 'admitted';
  const blocking = (first?.findings ?? []).flatMap(({ id, level, approved }) =>
    level === 'block' && !approved ? id : [],
  );
  const evaluated = later.findLast(({ verdict }) => verdict);
  const waived = evaluated?.findings?.some(({ id, approved }) => approved && blocking.includes(id));
  if (evaluated) return evaluated.verdict === 'DONE' && !waived ? 'fixed' : 'open';
  const forWords = first?.why === 'claim' || first?.why === 'judge';
  return forWords && !last.claims?.some(({ sendsBack }) => sendsBack) ? 'amended' : 'open';
}

export function findingStats(stops: StopRecord[]): RuleStats[] {
  const latest = new Map(
    stops.flatMap(({ findings = [] }) => findings.map((finding) => [finding.id, finding] as const)),
  );
  return [...groupBy(latest.values(), ({ rule }) => rule)]
    .map(([rule, all]) => ({
      rule,
      count: all.length,
      blocking: all.filter(({ level }) => level === 'block').length,
      approved: all.filter(({ approved }) => approved).length,
    }))
    .sort((one, other) => other.count - one.count);
}

export function checkStats(stops: StopRecord[]): CheckStats[] {
  const results = stops.flatMap(({ checks = [] }) => checks);
  return [...groupBy(results, ({ id }) => id)]
    .map(([id, all]) => {
      const runs = all.filter(({ reused }) => !reused);
      const times = runs.map(({ durationMs }) => Number(durationMs) || 0).sort((one, other) => one - other);
      return {
        id,
        runs: runs.length,
        reused: all.length - runs.length,
        failed: runs.filter(({ status }) => status === 'failed').length,
        flaky: runs.filter(({ flaky }) => flaky).length,
        medianMs: times[Math.floor(times.length / 2)] ?? 0,
        maxMs: times.at(-1) ?? 0,
      };
    })
    .sort((one, other) => other.medianMs - one.medianMs);
}
