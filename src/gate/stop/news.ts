// What has been said once in a session is not said again.
import { mendableChecks, type Report } from '../report.js';
import type { Session } from '../session/record.js';
import type { Deliberation } from './deliberate.js';

const MOST_KEPT = 300;

/** Each failure that the base has too: a test where the runner names them, and otherwise the check. */
export function oldFailureKeys(report: Report | undefined): string[] {
  const checks = report ? mendableChecks(report).filter(({ failedBefore }) => failedBefore) : [];
  return checks.flatMap(({ id, oldFailures }) =>
    (oldFailures?.length ? oldFailures : ['']).map((test) => `old ${id} ${test}`),
  );
}

export const wasTold = ({ told }: Session, key: string): boolean => told?.includes(key) ?? false;

export function withTold({ told }: Session, keys: string[]): string[] | undefined {
  return keys.length > 0 ? [...new Set([...(told ?? []), ...keys])].slice(-MOST_KEPT) : told;
}

type Heard = Pick<Deliberation, 'claims' | 'trespassed' | 'outage'>;

/** What the person has yet to hear, with the keys that mark it as told. */
export type News = Heard & { keys: string[] };

export const NO_NEWS: News = { claims: [], trespassed: [], keys: [] };

/** A claim is new again once the tree has changed. One that cannot be checked is news only if the contract refuses it. */
export function newsOf(session: Session, tree: string, { claims, trespassed, outage }: Heard): News {
  const keys: string[] = [];
  const isNews = (key: string): boolean => !wasTold(session, key) && !keys.includes(key) && keys.push(key) > 0;
  const doubtful = claims.filter(({ standing, refused }) => (standing === 'unknown' ? refused : standing !== 'backed'));
  return {
    claims: doubtful.filter(({ key, standing }) => isNews(`claim ${key} ${standing} ${tree.slice(0, 12)}`)),
    trespassed: trespassed.filter((path) => isNews(`read ${path}`)),
    outage: outage && isNews('outage') ? outage : undefined,
    keys,
  };
}
