// What the Markdown and HTML reports both say, as plain text.
import type { Status } from '../checks/result.js';
import { reviewFindings, wishes } from '../gate/report.js';
import type { RecordedCheck, RunRecord } from '../gate/run-record.js';
import type { Finding } from '../guards/rule.js';
import { plural } from '../system/text.js';
import { countOpen, describeBase, placeOf } from './summary.js';
import { failureNotes, testSummary } from './test-facts.js';

export const MARKS: Record<Status, string> = { passed: '✓', failed: '✗', unverified: '?' };

const BINDINGS: Record<string, string> = {
  served: 'started from this code',
  verified: 'names this commit',
  waived: 'not tied to this code, as the contract allows',
};

export const verdictWord = ({ verdict }: RunRecord): string => verdict.replace('_', ' ');

export function verdictReason(record: RunRecord): string {
  if (record.verdict === 'NOT_DONE') return countOpen(record);
  return record.checks.length > 0 ? `${plural(record.checks.length, 'check')} passed` : 'nothing blocks';
}

export function subjectLine({ commit, snapshot, base, filesChanged, shard }: RunRecord): string {
  const subject = commit ? `Commit ${commit.slice(0, 7)}` : `Working tree ${snapshot.slice(0, 7)}`;
  const part = shard ? `, shard ${shard.index}/${shard.count}` : '';
  return `${subject} against ${describeBase(base)}, ${plural(filesChanged, 'file')} changed${part}`;
}

export const standingOf = ({ approved, level }: Finding): string =>
  approved ? 'approved' : level === 'block' ? 'blocks' : 'for review';

/** Those that block come first, and the approved last. */
export function findingsInOrder({ findings }: RunRecord): Finding[] {
  const rank = ({ approved, level }: Finding): number => (approved ? 2 : level === 'block' ? 0 : 1);
  return findings.toSorted((one, other) => rank(one) - rank(other));
}

const testFacts = (check: RecordedCheck): string[] => [testSummary(check) ?? [], failureNotes(check)].flat();

/** What a check measured. */
export function measurements(check: RecordedCheck): string[] {
  const { exitCode, file, http, browser } = check;
  const binding = (status: string): string => BINDINGS[status] ?? 'not tied to this commit';
  const content = (bytes: number | null, sha256: string | null): string[] => [
    ...(bytes === null ? [] : [plural(bytes, 'byte')]),
    ...(sha256 ? [`SHA-256 ${sha256.slice(0, 12)}`] : []),
  ];
  if (file) return content(file.bytes, file.sha256);
  if (http?.statusCode)
    return [`status ${http.statusCode}`, ...content(http.bodyBytes, http.bodySha256), binding(http.revisionBinding)];
  const version = browser?.diagnostics.browserVersion;
  if (version) return [`${browser.browser} ${version}`, binding(browser.revisionBinding.status)];
  return [exitCode === undefined ? [] : `exit ${exitCode}`, testFacts(check)].flat();
}

/** Why a check did not pass, or else what it measured. */
export const outcomeOf = (check: RecordedCheck): string[] =>
  check.message ? [check.message, ...testFacts(check)] : measurements(check);

/** What no check settles. */
export function leftToJudge(record: RunRecord): [label: string, text: string][] {
  const { antiGoals, outOfScope } = record.contract;
  const labelled = (label: string, texts: string[]): [string, string][] => texts.map((text) => [label, text]);
  return [
    ...labelled(
      'No check proves',
      wishes(record).map(({ observe }) => observe),
    ),
    ...labelled(
      'For review',
      reviewFindings(record).map((finding) => `${finding.rule} at ${placeOf(finding)}`),
    ),
    ...labelled('Must not be true', antiGoals),
    ...labelled('Out of scope', outOfScope),
  ];
}

export function provenance(record: RunRecord): [label: string, text: string][] {
  const { tool, reproducibility: machine, contract } = record;
  return [
    ['Repository', record.repository],
    record.commit ? ['Commit', record.commit] : ['Tree', record.snapshot],
    ...contract.files.map(({ path, sha256 }): [string, string] => ['Contract', `${path}, SHA-256 ${sha256}`]),
    ['Run', record.runId],
    ['Time', `${record.startedAt} to ${record.completedAt}`],
    ['Made by', `${tool.name} ${tool.version} on Node ${machine.node}, ${machine.platform} ${machine.arch}`],
  ];
}
