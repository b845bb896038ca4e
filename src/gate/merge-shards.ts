import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Finding } from '../guards/rule.js';
import { DonewhenError } from '../system/errors.js';
import { listSome } from '../system/text.js';
import { judgeCriteria, verdictOf } from './report.js';
import type { RecordedCheck, Run, RunRecord } from './run-record.js';

export interface NamedRun extends Run {
  /** Where it came from, for errors. */
  name: string;
}

/** What the shards of one run have in common. */
const SHARED: Record<string, (record: RunRecord) => unknown> = {
  commit: ({ commit }) => commit,
  contract: ({ contract }) => contract,
  base: ({ base }) => base.tree,
  'number of shards': ({ shard }) => shard?.count,
};

function requireOneRun(first: NamedRun, shards: readonly NamedRun[]): void {
  const seen = new Map<number, string>();
  for (const { name, record } of shards) {
    if (!record.shard) throw new DonewhenError(`${name} is not a shard. Make shards with donewhen verify --shard I/N.`);
    const differing = Object.entries(SHARED).find(([, of]) => !isDeepStrictEqual(of(record), of(first.record)));
    if (differing) throw new DonewhenError(`${name} and ${first.name} differ in their ${differing[0]}.`);
    const twin = seen.get(record.shard.index);
    if (twin) throw new DonewhenError(`${name} and ${twin} are both shard ${record.shard.index}. Keep one.`);
    seen.set(record.shard.index, name);
  }
}

/** Only the shard that ran a test has a proof about it, and one that blocks outweighs one that does not. */
const weightOf = ({ proof, level }: Finding): number => (proof ? (level === 'block' ? 2 : 1) : 0);

/** A finding is approved only if every shard that saw it says so. */
function mergeFindings(records: readonly RunRecord[]): Finding[] {
  const findings = new Map<string, Finding>();
  for (const finding of records.flatMap((record) => record.findings)) {
    const earlier = findings.get(finding.id) ?? finding;
    const weightier = weightOf(finding) > weightOf(earlier) ? finding : earlier;
    findings.set(finding.id, { ...weightier, approved: earlier.approved && finding.approved });
  }
  return [...findings.values()];
}

/** One verdict from the shards of one run. The checks of a missing shard stay unverified. */
export function mergeShards(given: readonly NamedRun[]): Run {
  const shards = given.toSorted((one, other) => (one.record.shard?.index ?? 0) - (other.record.shard?.index ?? 0));
  const [first] = shards;
  if (!first) throw new DonewhenError('there is no shard to merge.');
  requireOneRun(first, shards);
  const records = shards.map(({ record }) => record);
  const count = first.record.shard?.count ?? 1;
  const shardAt = (index: number): RunRecord | undefined => records.find(({ shard }) => shard?.index === index);

  const checks = first.record.checks.map((check, position): RecordedCheck => {
    const index = (position % count) + 1;
    return shardAt(index)?.checks[position] ?? { ...check, message: `shard ${index}/${count} is missing` };
  });
  const missing = Array.from({ length: count }, (_, index) => index + 1).filter((index) => !shardAt(index));
  const parts = { checks, criteria: judgeCriteria(first.record.criteria, checks), findings: mergeFindings(records) };
  const notes = new Set(records.flatMap((record) => record.notes));
  if (missing.length > 0) notes.add(`Of ${count} shards, these are missing: ${listSome(missing.map(String))}.`);
  const setups = records.flatMap(({ setup }) => setup ?? []);
  const times = records.flatMap(({ startedAt, completedAt }) => [startedAt, completedAt]).sort();
  const record: RunRecord = {
    ...first.record,
    ...parts,
    ...verdictOf(parts),
    runId: randomUUID(),
    startedAt: times[0] ?? '',
    completedAt: times.at(-1) ?? '',
    shard: undefined,
    setup: setups.find(({ status }) => status !== 'passed') ?? setups[0],
    notes: [...notes],
  };
  return { record, screenshots: new Map(shards.flatMap(({ screenshots }) => [...screenshots])) };
}
