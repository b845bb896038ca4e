import { openChecks, wishes } from '../gate/report.js';
import type { RunRecord } from '../gate/run-record.js';
import { CATALOGUE } from '../guards/catalogue.js';
import { oneLine } from '../system/text.js';

interface Result {
  ruleId: string;
  level: 'error' | 'warning';
  message: { text: string };
  [more: string]: unknown;
}

/** In SARIF, square brackets make a link and braces a placeholder. */
const message = (text: string): Result['message'] => ({
  text: oneLine(text).replaceAll(/[[\]]/g, '\\$&').replaceAll(/[{}]/g, '$&$&'),
});

function locations(path: string, startLine = 1): object[] {
  const uri = Buffer.from(path).toString().split('/').map(encodeURIComponent).join('/');
  return [{ physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region: { startLine } } }];
}

/** A check's result holds its id and status alone: a code-scanning service is no place for its output. */
export function renderSarif(record: RunRecord): string {
  const { commit: targetCommit, runId, tool } = record;
  const inContract = locations(record.reproducibility.configPath);
  const results: Result[] = [
    ...openChecks(record).map(({ id, status }): Result => {
      const criteria = record.criteria.filter(({ checks }) => checks.includes(id)).map((criterion) => criterion.id);
      return {
        ruleId: id,
        level: status === 'failed' ? 'error' : 'warning',
        message: message(`Check ${id} ${status}.`),
        locations: inContract,
        properties: { checkId: id, criteria, status, targetCommit },
      };
    }),
    ...wishes(record).map(
      ({ id }): Result => ({
        ruleId: 'criterion-unproved',
        level: 'warning',
        message: message(`No check proves the criterion ${id}.`),
        locations: inContract,
      }),
    ),
    ...record.findings.map(
      (finding): Result => ({
        ruleId: finding.rule,
        level: finding.level === 'block' ? 'error' : 'warning',
        message: message(finding.message),
        locations: locations(finding.path, finding.line),
        partialFingerprints: { 'donewhen/v1': finding.id },
        suppressions: finding.approved ? [{ kind: 'external' }] : [],
      }),
    ),
  ];
  const ids = [...new Set(results.map(({ ruleId }) => ruleId))];
  const summaryOf = (id: string): string =>
    CATALOGUE.find((rule) => rule.id === id)?.summary ?? 'A demand of the contract.';
  const run = {
    tool: { driver: { ...tool, rules: ids.map((id) => ({ id, shortDescription: message(summaryOf(id)) })) } },
    results: results.map((result) => ({ ...result, ruleIndex: ids.indexOf(result.ruleId) })),
    properties: { targetCommit, runId, verdict: record.verdict },
  };
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
  return `${JSON.stringify(log, null, 2)}\n`;
}
