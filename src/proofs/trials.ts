import type { Roll, TestRun } from '../checks/roll/model.js';
import { keyOf as testKey, testsIn } from '../checks/test-names.js';
import type { Check } from '../contract/model.js';
import type { Budget } from '../system/budget.js';
import { formatDuration } from '../system/duration.js';
import { fingerprint } from '../system/hash.js';
import type { Kept } from './kept.js';
import type { Witness } from './model.js';
import { lacksDependency, type ScratchRequest, type ScratchRun } from './scratch/index.js';
import { type Sight, sightOf } from './sight.js';

export type Trial = Sight | { problem: string };

interface Bench {
  base: string;
  kept: Kept;
  budget: Budget;
  signal?: AbortSignal;
  keyOf(check: Check): string;
  run(request: ScratchRequest): Promise<ScratchRun>;
}

const CHEAP_MS = 30_000;

function joined(one: Roll | undefined, other: Roll): Roll {
  const tests = [...(one?.tests ?? []), ...(other.tests ?? [])];
  const complete = other.complete && (one?.complete ?? true);
  return { ...other, tests, broken: [...(one?.broken ?? []), ...other.broken], complete };
}

/** A roll as a run of these files alone would have given it. */
function partOf(roll: Roll, files: readonly string[]): Sight {
  const wanted = new Set(files);
  const isWanted = ({ file }: { file?: string }): boolean => file === undefined || wanted.has(file);
  const [tests, broken] = [roll.tests?.filter(isWanted) ?? [], roll.broken.filter(isWanted)];
  const count = (status: TestRun['status']): number => tests.filter((test) => test.status === status).length;
  const counts = { passed: count('passed'), failed: count('failed'), skipped: count('skipped') };
  const status = counts.failed + broken.length > 0 ? 'failed' : 'passed';
  return { status, durationMs: 0, roll: { ...roll, tests, broken, counts, narrowed: true } };
}

/** Runs checks on other trees, never twice for the same answer and never past the budget. */
export class Trials {
  readonly #bench: Bench;

  constructor(bench: Bench) {
    this.#bench = bench;
  }

  get inHook(): boolean {
    return this.#bench.budget.limited;
  }

  /** Outside a hook, a check that is this quick runs whole on the base, and so only once. */
  isCheap({ result }: Witness): boolean {
    return !this.inHook && result.durationMs <= CHEAP_MS;
  }

  /** The whole check on a tree, if that is known already. */
  known(tree: string, { check }: Witness): Sight | undefined {
    return this.#bench.kept.get(tree, this.#bench.keyOf(check)).whole;
  }

  /** Whether a run of these files, or of all, is likely to end within the budget. */
  affords({ result, roll }: Witness, files?: readonly string[]): boolean {
    const all = new Set(roll?.tests?.map(({ file }) => file));
    // One slow file can take most of a suite's time, and one quick file none of it, so a few are always tried.
    const share = !files ? 1 : files.length <= 3 ? 0 : Math.min(1, files.length / Math.max(1, all.size));
    return result.durationMs * share < this.#bench.budget.leftMs;
  }

  /** The check on a tree: these test files at least, or all. `purpose` names the run across stops. */
  async on(tree: string, witness: Witness, purpose: string, wanted?: readonly string[]): Promise<Trial> {
    const { base, kept, keyOf } = this.#bench;
    const files = tree === base && this.isCheap(witness) ? undefined : wanted;
    const key = keyOf(witness.check);
    const { whole, part } = kept.get(tree, key);
    if (whole) return whole;
    const covered = new Set(part?.files);
    const missing = files?.filter((file) => !covered.has(file));
    if (files && part && missing?.length === 0) return partOf(part.roll, files);

    const sight = await this.#fresh(tree, witness, purpose, missing);
    if ('problem' in sight) return sight;
    if (!files || !missing || !sight.roll?.narrowed) {
      kept.add(tree, key, { whole: sight });
      return sight;
    }
    if (sight.lacks) return sight;
    const roll = joined(part?.roll, partOf(sight.roll, missing).roll ?? sight.roll);
    kept.add(tree, key, { part: { files: [...covered, ...missing], roll } });
    return partOf(roll, files);
  }

  /** Runs these files of a tree a second time, once. A test that failed there and passes now is kept as passed. */
  async again(tree: string, witness: Witness, files: string[] | undefined): Promise<void> {
    const { kept, keyOf } = this.#bench;
    const key = keyOf(witness.check);
    const { whole, part, repeated = [] } = kept.get(tree, key);
    const names = files ?? [''];
    if (names.every((name) => repeated.includes(name))) return;
    const trial = await this.#fresh(tree, witness, 'again', files);
    if (!isSound(trial)) return;
    const passed = new Set(testsIn(trial.roll, 'passed').map(testKey));
    for (const test of [whole?.roll, part?.roll].flatMap((roll) => testsIn(roll, 'failed')))
      if (passed.has(testKey(test))) test.status = 'passed';
    kept.add(tree, key, { repeated: [...repeated, ...names] });
  }

  /**
   * A failure on the `suspect` tree may be the scratch checkout's doing. This runs the snapshot there too, and says
   * what went wrong unless `holds`, by default a pass, is true of it. A good answer is kept with the suspect.
   */
  async control(
    snapshot: string,
    witness: Witness,
    suspect: string,
    files?: string[],
    holds = (sight: Sight): boolean =>
      sight.roll?.narrowed ? !sight.roll.counts.failed && !sight.roll.broken.length : sight.status === 'passed',
  ): Promise<string | undefined> {
    const { kept, keyOf } = this.#bench;
    const [key, subject] = [keyOf(witness.check), fingerprint(files ?? null)];
    if (kept.get(suspect, key).controlled === subject) return undefined;
    const trial = await this.#fresh(snapshot, witness, 'control', files);
    if (!isSound(trial)) return flawOf(trial);
    if (!holds(trial)) return 'the new code fails in a scratch checkout too';
    kept.add(suspect, key, { controlled: subject });
    return undefined;
  }

  async #fresh(tree: string, witness: Witness, purpose: string, files?: string[]): Promise<Trial> {
    const { base, kept, keyOf, budget, signal, run } = this.#bench;
    const { check } = witness;
    const [key, attempt] = [keyOf(check), fingerprint([purpose, files, budget.totalMs])];
    const { givenUp = {} } = kept.get(base, key);
    const tooSlow = `it needs more than the ${formatDuration(budget.totalMs)} that a stop allows; donewhen check has no limit`;
    if (this.inHook && givenUp[attempt]) return { problem: givenUp[attempt] };
    if (signal?.aborted) return { problem: 'it was interrupted' };
    if (!this.affords(witness, files)) return { problem: tooSlow };

    const hadMost = budget.leftMs > budget.totalMs / 2;
    const ran = await budget.spend(signal, (limit) =>
      run({ tree, check, selection: files && { files }, signal: limit }),
    );
    if (signal?.aborted) return { problem: 'it was interrupted' };
    const wasCut = budget.leftMs < 50 && ('problem' in ran || ran.result.cause === 'interrupted');
    if (!wasCut && !('problem' in ran))
      return { ...sightOf(ran.result, ran.roll, ran.output), lacks: lacksDependency(ran) };
    const problem = !wasCut && 'problem' in ran ? ran.problem : tooSlow;
    if (this.inHook && (hadMost || !wasCut)) kept.add(base, key, { givenUp: { ...givenUp, [attempt]: problem } });
    return { problem };
  }
}

/** Why a trial says nothing about the code, if it does not. */
export function flawOf(trial: Trial): string | undefined {
  if ('problem' in trial) return trial.problem;
  if (trial.status === 'passed') return undefined;
  if (trial.lacks) return `${trial.lacks} is not installed`;
  return trial.status === 'unverified' && trial.cause !== 'no-tests' ? trial.message : undefined;
}

export const isSound = (trial: Trial): trial is Sight => flawOf(trial) === undefined;
