// Gives the proofs their scratch checkouts and their memory.
import type { Check, Contract } from '../contract/model.js';
import type { Finding, GuardContext } from '../guards/rule.js';
import { Kept } from '../proofs/kept.js';
import type { ProvenCheck, Scene, Witness } from '../proofs/model.js';
import { outputOf } from '../proofs/old-failures.js';
import { prove, replayFindings } from '../proofs/prove.js';
import { toolchainOf, withScratch } from '../proofs/scratch/index.js';
import { sightOf } from '../proofs/sight.js';
import { Trials } from '../proofs/trials.js';
import type { Git } from '../repo/git.js';
import type { Snapshot } from '../repo/snapshot.js';
import type { Budget } from '../system/budget.js';
import { fingerprint } from '../system/hash.js';
import type { Redact } from '../system/redact.js';
import type { Guarded } from './findings.js';

export interface Bench {
  base: string;
  snapshot: Snapshot;
  contract: Contract;
  redact: Redact;
  budget: Budget;
  signal?: AbortSignal;
  /** Set by `verify`, which neither reads nor keeps results. */
  commit?: string;
}

export interface Proved {
  results: ProvenCheck[];
  findings: Finding[];
  inTurn: Finding[];
  notes: string[];
}

/** For a result that was reused: the tree that it was earned on. */
export type Sighted = Witness & { earnedOn?: string };

const KEY_VERSION = 1;

export function withTrials<T>(
  git: Git,
  { base, snapshot, contract, redact, budget, signal, commit }: Bench,
  work: (trials: Trials, kept: Kept, keyOf: (check: Check) => string) => Promise<T>,
): Promise<T> {
  const kept = new Kept(commit ? undefined : git.store);
  const keys = new Map<Check, string>();
  const keyOf = (check: Check): string => {
    const key =
      keys.get(check) ??
      fingerprint([KEY_VERSION, { ...check, line: 0 }, commit ?? toolchainOf(git, check)]).slice(0, 16);
    keys.set(check, key);
    return key;
  };
  return withScratch(git, { snapshot: snapshot.tree, head: snapshot.head, contract, redact, commit }, async (run) => {
    const done = await work(new Trials({ base, kept, budget, signal, keyOf, run }), kept, keyOf);
    kept.prune(base);
    return done;
  });
}

export function runProofs(git: Git, bench: Bench, sighted: Sighted[], guarded: Guarded): Promise<Proved> {
  const { tree } = bench.snapshot;
  return withTrials(git, bench, async (trials, kept, keyOf) => {
    // What ran on this tree is the base's result for the next piece of work.
    const witnesses = sighted.map(({ earnedOn, ...witness }): Witness => {
      const { check, result, roll } = witness;
      const earlier = result.reused ? kept.get(earnedOn ?? tree, keyOf(check)).whole : undefined;
      const isTelling = check.kind === 'command' && result.status !== 'unverified' && (!result.reused || earlier);
      if (isTelling && (!result.reused || earnedOn !== tree))
        kept.add(tree, keyOf(check), { whole: earlier ?? sightOf(result, roll, outputOf(result)) });
      return earlier ? { ...witness, roll: earlier.roll } : witness;
    });
    const notes = new Set<string>();
    const sceneOf = (base: string, guards: GuardContext): Scene => ({
      git,
      base,
      snapshot: tree,
      guards,
      trials,
      note: (text) => notes.add(text),
    });
    const proved = await prove(sceneOf(bench.base, guarded.context), witnesses, guarded.findings);
    const { turn } = guarded;
    const inTurn = turn?.findings.some(({ level }) => level === 'block')
      ? await replayFindings(sceneOf(turn.base, turn.context), witnesses, turn.findings)
      : (turn?.findings ?? []);
    return { ...proved, inTurn, notes: [...notes] };
  });
}
