import { resolve } from 'node:path';
import { requireRepository } from '../../repo/repository.js';
import { DonewhenError } from '../../system/errors.js';
import { groupBy } from '../../system/group.js';
import { type JudgeStats, judgeStats } from './judged-turns.js';
import { readHistory } from './log.js';
import type { StopRecord } from './record.js';
import {
  type CheckStats,
  checkStats,
  countBy,
  type Ending,
  endingOf,
  findingStats,
  type RuleStats,
  turnsOf,
} from './tallies.js';

export interface StatsOptions {
  /** Any folder in the repository. Default: the process's own. */
  cwd?: string;
  /** Count only the last so many days. Default: all that is kept. */
  days?: number;
}

export interface Stats {
  schemaVersion: 1;
  /** The times of the first and the last stop. */
  from?: string;
  to?: string;
  stops: number;
  /** A turn is a request, with the stops that it took. */
  turns: number;
  /** Of the stops at which the work was evaluated. */
  verdicts: { DONE: number; NOT_DONE: number };
  sendBacks: number;
  sendBackReasons: Record<string, number>;
  /** How the turns that had a send-back ended. */
  endings: Record<Ending, number>;
  /** The days on which there was a stop, in local time. */
  days: { day: string; stops: number; sendBacks: number }[];
  findings: RuleStats[];
  /** Slowest first. */
  checks: CheckStats[];
  /** By standing: backed, unbacked, contradicted or unknown. */
  claims: Record<string, number>;
  /** The turns that the judge took for work that nobody asked for. */
  overreach: number;
  judge: JudgeStats;
  /** Rows that are damaged, or from a newer donewhen. */
  skipped: number;
}

const DAY_MS = 24 * 3_600_000;

export const localTime = (at: number): string => new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString();
const isSendBack = ({ action }: StopRecord): boolean => action === 'send-back';

/** What the gate has done lately, in all the worktrees of this clone. */
export async function stats({ cwd = '.', days }: StatsOptions = {}): Promise<Stats> {
  if (days !== undefined && !(days > 0)) throw new DonewhenError('the number of days must be above 0.');
  const repository = requireRepository(resolve(cwd));
  const history = readHistory(repository);
  const stops = history.stops.filter(({ at }) => days === undefined || at >= Date.now() - days * DAY_MS);
  const turns = turnsOf(stops);
  const judge = await judgeStats(stops, repository.root);
  const strayed = new Set(
    judge.turns.flatMap(({ outcome, session, at }) => (outcome === 'overreach' ? `${session} ${at}` : [])),
  );
  const timeOf = (stop?: StopRecord): string | undefined => stop && new Date(stop.at).toISOString();
  return {
    schemaVersion: 1,
    from: timeOf(stops[0]),
    to: timeOf(stops.at(-1)),
    stops: stops.length,
    turns: turns.length,
    verdicts: { DONE: 0, NOT_DONE: 0, ...countBy(stops.flatMap(({ verdict }) => verdict ?? [])) },
    sendBacks: stops.filter(isSendBack).length,
    sendBackReasons: countBy(stops.filter(isSendBack).map(({ why }) => why)),
    endings: {
      fixed: 0,
      amended: 0,
      admitted: 0,
      open: 0,
      ...countBy(turns.filter((turn) => turn.some(isSendBack)).map(endingOf)),
    },
    days: [...groupBy(stops, ({ at }) => localTime(at).slice(0, 10))].map(([day, rows]) => ({
      day,
      stops: rows.length,
      sendBacks: rows.filter(isSendBack).length,
    })),
    findings: findingStats(stops),
    checks: checkStats(stops),
    claims: countBy(stops.flatMap(({ claims = [] }) => claims.map(({ status }) => status))),
    overreach: turns.filter((turn) => turn.some((stop) => strayed.has(`${stop.session} ${timeOf(stop)}`))).length,
    judge,
    skipped: history.skipped,
  };
}
