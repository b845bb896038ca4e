import type { RecordedCheck, RunRecord } from '../gate/run-record.js';
import type { Artifact } from './bundle/manifest.js';

const wasRun = ({ cause }: RecordedCheck): boolean => cause !== 'not-run';

/** A check under the names of agent-done-check's report as well as its own. */
function dropInCheck(check: RecordedCheck, record: RunRecord): object {
  return {
    ...check,
    type: check.kind === 'browser' ? 'playwright' : check.kind,
    criteria: record.criteria.filter(({ checks }) => checks.includes(check.id)).map(({ id }) => id),
    startedAt: check.startedAt ?? record.startedAt,
    error: check.message,
    exitCode: check.exitCode ?? null,
    signal: check.signal ?? (check.cause === 'timed-out' ? 'TIMEOUT' : null),
    expectedExitCode: check.expectedExitCodes?.[0],
  };
}

/** A superset of agent-done-check's report, version 4, whose schema fixes the tool's name. */
function dropInReport(record: RunRecord): object {
  const omitted = record.checks.filter((check) => !wasRun(check));
  return {
    ...record,
    schemaVersion: 4,
    tool: { ...record.tool, name: 'agent-done-check' },
    generator: record.tool,
    criteria: record.criteria.map((criterion) => ({
      ...criterion,
      description: criterion.observe,
      unrunChecks: criterion.checks.filter((id) => omitted.some((check) => check.id === id)),
    })),
    checks: record.checks.filter(wasRun).map((check) => dropInCheck(check, record)),
    omittedChecks: omitted,
  };
}

export const isDropInRun = ({ contract, commit }: RunRecord): boolean =>
  contract.format === 'agent-done-check' && commit !== undefined;

export function renderJson(record: RunRecord, evidence: readonly Artifact[]): string {
  const checks = record.checks.map((check) => {
    const artifacts = evidence.filter(({ checkId, role }) => checkId === check.id && role === 'browser-screenshot');
    return check.browser ? { ...check, browser: { ...check.browser, artifacts } } : check;
  });
  const whole = { ...record, checks };
  return `${JSON.stringify(isDropInRun(record) ? dropInReport(whole) : whole, null, 2)}\n`;
}

/** The record that `renderJson` was given, from what it wrote. */
export function recordFrom(
  report: RunRecord & { generator?: RunRecord['tool']; omittedChecks?: RecordedCheck[] },
): RunRecord {
  const { generator, omittedChecks = [], ...record } = report;
  const position = ({ id }: RecordedCheck): number => record.contract.checks.indexOf(id);
  const checks = [...record.checks, ...omittedChecks].sort((one, other) => position(one) - position(other));
  return { ...record, schemaVersion: 1, tool: generator ?? record.tool, checks };
}
