// Was it failing already?
import { readFileSync } from 'node:fs';
import { failed } from '../checks/result.js';
import { keyOf, labelOf, MOST_NAMED, testsIn } from '../checks/test-names.js';
import { plural } from '../system/text.js';
import type { ProvenCheck, Scene, Witness } from './model.js';
import { failsAlike, type Sight, sightOf } from './sight.js';
import { flawOf, isSound } from './trials.js';

export function outputOf({ log, excerpt = [] }: ProvenCheck): string {
  try {
    return log ? readFileSync(log, 'utf8') : excerpt.join('\n');
  } catch {
    return excerpt.join('\n');
  }
}

const brokenLabel = ({ file }: { file?: string }): string => `${file ?? 'a test file'} does not load`;

function byTest({ roll }: Witness, base: Sight): { fresh: string[]; old: string[] } {
  const [fresh, old]: [string[], string[]] = [[], []];
  const unmatched = new Map<string, number>();
  for (const test of testsIn(base.roll, 'failed')) unmatched.set(keyOf(test), (unmatched.get(keyOf(test)) ?? 0) + 1);
  for (const test of testsIn(roll, 'failed')) {
    const left = unmatched.get(keyOf(test)) ?? 0;
    unmatched.set(keyOf(test), left - 1);
    (left > 0 ? old : fresh).push(labelOf(test));
  }
  for (const breakage of roll?.broken ?? []) {
    const wasBroken = breakage.file && base.roll?.broken.some(({ file }) => file === breakage.file);
    (wasBroken ? old : fresh).push(brokenLabel(breakage));
  }
  return { fresh, old };
}

/** Tells a failed check's new failures from those that the base has too. */
export async function dateFailures({ base, trials, note }: Scene, witness: Witness): Promise<ProvenCheck> {
  const { check, result, roll, isTask } = witness;
  if (check.kind !== 'command' || result.status !== 'failed' || isTask) return result;
  const failures = [...testsIn(roll, 'failed'), ...(roll?.broken ?? [])];
  const files = [...new Set(failures.map(({ file }) => file))];
  const narrowable = files.length > 0 && files.every((file) => file !== undefined);
  const before = await trials.on(base, witness, 'base', narrowable ? files : undefined);
  if (!isSound(before)) {
    note(`Whether ${check.id} failed on the base is not known: ${flawOf(before)}.`);
    return result;
  }
  if (failures.length === 0 || !before.roll?.tests) {
    const failedBefore = failsAlike(before, sightOf(result, roll, outputOf(result)));
    return failedBefore ? { ...result, failedBefore } : result;
  }
  const { fresh, old } = byTest(witness, before);
  const some = (labels: string[]): string[] | undefined =>
    labels.length > 0 ? labels.slice(0, MOST_NAMED) : undefined;
  const failedBefore = fresh.length === 0 || undefined;
  return { ...result, failedBefore, newFailures: some(fresh), oldFailures: some(old) };
}

/** The contract itself may ask for a failure, or let one pass. */
const TOLERANT = /\|\||(^|\s)!\s/;

/** A command that exits 0 over failed tests passes only if it did the same on the base. */
export async function unmaskFailures({ base, trials, note }: Scene, witness: Witness): Promise<ProvenCheck> {
  const { check, result, roll } = witness;
  const retried = new Set(testsIn(roll, 'passed').map(keyOf));
  const standing = testsIn(roll, 'failed').filter((test) => !retried.has(keyOf(test)));
  if (standing.length === 0 || result.exitCode !== 0 || TOLERANT.test(result.command)) return result;
  const before = await trials.on(base, witness, 'base');
  if (!isSound(before)) {
    note(`${check.id} exits 0 over failed tests. Whether it did on the base is not known: ${flawOf(before)}.`);
    return result;
  }
  const tolerated = new Set(before.status === 'passed' ? testsIn(before.roll, 'failed').map(keyOf) : []);
  const masked = standing.filter((test) => !tolerated.has(keyOf(test)));
  if (masked.length === 0) return result;
  return {
    ...result,
    ...failed('output', `exit 0, but ${plural(masked.length, 'test')} failed`),
    excerpt: masked.slice(0, 5).flatMap((test) => [labelOf(test), ...(test.message?.split('\n', 3) ?? [])]),
  };
}
