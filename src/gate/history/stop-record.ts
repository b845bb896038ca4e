import type { Report } from '../report.js';
import type { StopRecord } from './record.js';

const MOST_LISTED = 50;

/** What the history keeps of an evaluation: names and numbers, and none of the project's text. */
export function briefOf({ verdict, checks, findings }: Report): Pick<StopRecord, 'verdict' | 'checks' | 'findings'> {
  return {
    verdict,
    checks: checks
      .filter(({ cause }) => cause !== 'not-run')
      .slice(0, MOST_LISTED)
      .map(({ id, status, durationMs, reused, flaky }) => ({
        id: id.slice(0, 100),
        status,
        durationMs: Math.round(durationMs),
        reused: reused || undefined,
        flaky: flaky?.length ? true : undefined,
      })),
    findings: findings
      .slice(0, MOST_LISTED)
      .map(({ id, rule, level, approved }) => ({ id, rule, level, approved: approved || undefined })),
  };
}
