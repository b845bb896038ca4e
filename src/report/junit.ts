import type { Status } from '../checks/result.js';
import { blockingFindings, wishes } from '../gate/report.js';
import type { RunRecord } from '../gate/run-record.js';
import { isDropInRun } from './json.js';
import { type Markup, markup } from './markup.js';
import { placeOf } from './summary.js';
import { testSummary } from './test-facts.js';

interface Case {
  group: string;
  name: string;
  status: Status;
  message: string;
  durationMs: number;
  /** How many tests it ran. */
  summary?: string;
}

const seconds = (ms: number): string => (ms / 1000).toFixed(3);

function testCase({ group, name, status, message, durationMs, summary }: Case): Markup {
  const opening = markup`    <testcase classname="${group}" name="${name}" time="${seconds(durationMs)}"`;
  if (status === 'passed' && !summary) return markup`${opening}/>\n`;
  const flaw = status === 'failed' ? markup`<failure message="${message}"/>` : markup`<skipped>${message}</skipped>`;
  const counts = summary ? markup`<system-out>${summary}</system-out>` : '';
  return markup`${opening}>${status === 'passed' ? '' : flaw}${counts}</testcase>\n`;
}

/** One case for each check, and one for all else that stands in the way. No output goes in. */
export function renderJunit(record: RunRecord): string {
  const dropIn = isDropInRun(record);
  const cases: Case[] = [
    ...record.checks.map((check) => ({
      group: dropIn ? 'agent-done-check' : 'donewhen.checks',
      name: check.id,
      status: check.status,
      message: `check ${check.status}`,
      durationMs: check.durationMs,
      summary: testSummary(check),
    })),
    ...(dropIn ? [] : wishes(record)).map(({ id, status }) => ({
      group: 'donewhen.criteria',
      name: id,
      status,
      message: 'no check proves it',
      durationMs: 0,
    })),
    ...blockingFindings(record).map((finding) => ({
      group: 'donewhen.findings',
      name: `${finding.rule} ${placeOf(finding)} [${finding.id}]`,
      status: 'failed' as const,
      message: finding.message,
      durationMs: 0,
    })),
  ];
  const count = (wanted: Status): number => cases.filter(({ status }) => status === wanted).length;
  const time = seconds(cases.reduce((sum, { durationMs }) => sum + durationMs, 0));
  const totals = markup`tests="${cases.length}" failures="${count('failed')}" errors="0" time="${time}"`;
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${totals}>
  <testsuite name="donewhen" ${totals} skipped="${count('unverified')}" timestamp="${record.startedAt}">
    <properties>
      <property name="runId" value="${record.runId}"/>
      <property name="${record.commit ? 'targetCommit' : 'tree'}" value="${record.commit ?? record.snapshot}"/>
    </properties>
${cases.map(testCase)}  </testsuite>
</testsuites>
`.source;
}
