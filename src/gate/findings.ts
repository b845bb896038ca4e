import type { Finding } from '../guards/rule.js';
import { CODE_RULES } from '../guards/rules/code/index.js';
import { type GuardResult, runGuards } from '../guards/run.js';
import { shareParsing } from '../guards/tracking/files.js';
import { HARNESSES } from '../harnesses/index.js';
import type { Change } from '../repo/change.js';
import { openChange } from '../repo/diff.js';
import type { Git } from '../repo/git.js';
import type { LoadedContracts } from './contracts.js';

export interface Trees {
  base: string;
  snapshot: string;
  /** The tree at the latest prompt. */
  turnStart?: string;
}

export interface Guarded extends GuardResult {
  turn?: { base: string } & Omit<GuardResult, 'notes'>;
}

/** This turn's change, and those of its files that an earlier turn had changed already. */
interface Turn {
  base: string;
  change: Change;
  earlier: Set<string>;
}

function turnOf(git: Git, whole: Change, { base, snapshot, turnStart = base }: Trees): Turn | undefined {
  if (turnStart === base) return undefined;
  const change = openChange(git, turnStart, snapshot);
  const sinceBase = new Map(whole.files.map((file) => [file.path, file]));
  const earlier = change.files.filter(
    ({ path, before }) => !sinceBase.has(path) || sinceBase.get(path)?.before?.oid !== before?.oid,
  );
  return earlier.length > 0
    ? { base: turnStart, change, earlier: new Set(earlier.map(({ path }) => path)) }
    : undefined;
}

/** What was done in this turn to tests that an earlier turn wrote, which the base knows nothing of. */
async function guardTurn(
  { base, change, earlier }: Turn,
  contracts: LoadedContracts,
  whole: GuardResult,
): Promise<Guarded['turn']> {
  shareParsing(change, whole.context);
  const { findings, context } = await runGuards(
    { change, policy: contracts.policy, contractPaths: contracts.paths },
    CODE_RULES,
  );
  const seen = new Set(whole.findings.map(({ id }) => id));
  return { base, context, findings: findings.filter(({ id, path }) => earlier.has(path) && !seen.has(id)) };
}

/** The turn's findings are added where the base's have nothing as grave to say about the line. */
export function withTurnFindings(findings: Finding[], inTurn: Finding[] = []): Finding[] {
  const placeOf = ({ path, line }: Finding): string => `${path}:${line}`;
  const lowered = new Set(findings.filter(({ proof }) => proof === 'passes').map(placeOf));
  const taken = new Set(findings.map(placeOf));
  return [
    ...findings,
    ...inTurn.filter(
      (finding) => !taken.has(placeOf(finding)) || (finding.level === 'block' && lowered.has(placeOf(finding))),
    ),
  ];
}

/** The files that `init` has just written to. No task would think to list them. */
function installedFiles(change: Change): string[] {
  const known = new Set(HARNESSES.flatMap(({ hooks, instructionFile }) => [hooks.file, instructionFile]));
  const files = change.files.filter(({ path }) => known.has(path));
  const texts = change.texts(files);
  const gainedMention = (_: unknown, index: number): boolean =>
    Boolean(texts[index]?.after?.includes('donewhen') && !texts[index]?.before?.includes('donewhen'));
  return files.filter(gainedMention).map(({ path }) => path);
}

export async function collectFindings(
  git: Git,
  change: Change,
  trees: Trees,
  contracts: LoadedContracts,
): Promise<Guarded> {
  const contractPaths = [...contracts.paths, ...installedFiles(change)];
  const whole = await runGuards({ change, policy: contracts.policy, contractPaths });
  const turn = turnOf(git, change, trees);
  return {
    ...whole,
    findings: [...contracts.findings, ...whole.findings],
    turn: turn && (await guardTurn(turn, contracts, whole)),
  };
}
