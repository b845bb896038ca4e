// What has been said once in a session is not said again.
import { mendableChecks, type Report } from '../report.js';
import type { Session } from '../session/record.js';

const MOST_KEPT = 300;

/** Each failure that the base has too: a test where the runner names them, and otherwise the check. */
export function oldFailureKeys(report: Report | undefined): string[] {
  const checks = report ? mendableChecks(report).filter(({ failedBefore }) => failedBefore) : [];
  return checks.flatMap(({ id, oldFailures }) =>
    (oldFailures?.length ? oldFailures : ['']).map((test) => `old ${id} ${test}`),
  );
}

export const trespassKey = (path: string): string => `read ${path}`;

export const wasTold = ({ told }: Session, key: string): boolean => told?.includes(key) ?? false;

export function withTold({ told }: Session, keys: string[]): string[] | undefined {
  return keys.length > 0 ? [...new Set([...(told ?? []), ...keys])].slice(-MOST_KEPT) : told;
}
