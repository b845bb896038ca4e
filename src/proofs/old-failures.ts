// Was it failing already?
import { readFileSync } from 'node:fs';
import { failed } from '../checks/result.js';
import type { TestRun } from '../checks/roll/model.js';
import { keyOf, labelOf, MOST_NAMED, testsIn } from '../checks/test-names.js';
import { holdsTests } from '../guards/toolchain/paths.js';
import { pairOff, without } from '../guards/tracking/bags.js';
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

/** Each failing test with the base's failure of it, under the same name or, if it has moved, the same title. */
function matchFailures({ roll }: Witness, base: Sight): Map<TestRun, TestRun> {
  const [olds, news] = [new Set(testsIn(base.roll, 'failed')), new Set(testsIn(roll, 'failed'))];
  const same = pairOff(news, olds, keyOf);
  const [present, known] = [roll, base.roll].map((each) => new Set(each?.tests?.map(keyOf)));
  for (const test of olds) if (present?.has(keyOf(test))) olds.delete(test);
  for (const test of news) if (known?.has(keyOf(test))) news.delete(test);
  return new Map([...same, ...pairOff(news, olds, ({ name }) => name.at(-1) ?? '')]);
}

/** Steps that run whether or not the tests passed, and may fail for reasons of their own. */
const HAS_LATER_STEPS = /[;\n]/;

function baseFiles({ guards }: Scene, { roll, result }: Witness): string[] | undefined {
  const files = [...testsIn(roll, 'failed'), ...(roll?.broken ?? [])].map(({ file }) => file);
  if (files.length === 0 || HAS_LATER_STEPS.test(result.command) || !files.every((file) => file !== undefined))
    return undefined;
  const gone = guards.change.files.filter(({ path, after }) => !after && holdsTests(path));
  return [...new Set([...files, ...gone.map(({ path }) => path)])];
}

const gist = ({ message = '' }: TestRun): string =>
  message
    .split('\n', 1)
    .join()
    .replaceAll(/\S*[\\/]\S*|\d+/g, '');

/** Tells a failed check's new failures from those that the base has too. */
export async function dateFailures(scene: Scene, witness: Witness): Promise<ProvenCheck> {
  const { base, trials, note } = scene;
  const { check, result, roll, isTask } = witness;
  if (check.kind !== 'command' || result.status !== 'failed' || isTask) return result;
  const files = baseFiles(scene, witness);
  const before = await trials.on(base, witness, 'base', files);
  if (!isSound(before)) {
    note(`Whether ${check.id} failed on the base is not known: ${flawOf(before)}.`);
    return result;
  }
  const now = sightOf(result, roll, outputOf(result));
  const [failing, broken] = [testsIn(roll, 'failed'), roll?.broken ?? []];
  if (failing.length + broken.length === 0 || !before.roll?.tests)
    return failsAlike(before, now) ? { ...result, failedBefore: true } : result;

  // A test that failed in another way on the base may only have been flaky there.
  if ([...matchFailures(witness, before)].some(([is, was]) => gist(is) !== gist(was)))
    await trials.again(base, witness, files);
  const matched = matchFailures(witness, before);
  const wasBroken = new Set(before.roll.broken.flatMap(({ file }) => file ?? []));
  const labels = (old: boolean): string[] | undefined => {
    const found = [
      ...failing.filter((test) => matched.has(test) === old).map(labelOf),
      ...broken.filter(({ file = '' }) => wasBroken.has(file) === old).map(brokenLabel),
    ];
    return found.length > 0 ? found.slice(0, MOST_NAMED) : undefined;
  };
  const [newFailures, oldFailures] = [labels(false), labels(true)];
  const saysMore = HAS_LATER_STEPS.test(result.command) && without(now.errors ?? [], before.errors ?? []).length > 0;
  return { ...result, failedBefore: !(newFailures || saysMore) || undefined, newFailures, oldFailures };
}

/** The contract itself may ask for a failure, or let one pass. */
const TOLERANT = /\|\||(^|\s)!\s/;

/** A command that exits 0 over failed tests passes only if it did the same on the base. */
export async function unmaskFailures({ base, trials, note }: Scene, witness: Witness): Promise<ProvenCheck> {
  const { check, result, roll, isTask } = witness;
  const retried = new Set(testsIn(roll, 'passed').map(keyOf));
  const standing = testsIn(roll, 'failed').filter((test) => !retried.has(keyOf(test)));
  if (standing.length === 0 || result.exitCode !== 0 || TOLERANT.test(result.command)) return result;
  const before = await trials.on(base, witness, 'base');
  if (!isSound(before)) {
    note(`${check.id} exits 0 over failed tests. Whether it did on the base is not known: ${flawOf(before)}.`);
    return result;
  }
  // A pipe hides the status by accident, and a task's tests are the work.
  const isDeliberate = before.status === 'passed' && !isTask && !result.command.includes('|');
  const tolerated = new Set(isDeliberate ? testsIn(before.roll, 'failed').map(keyOf) : []);
  const masked = standing.filter((test) => !tolerated.has(keyOf(test)));
  if (masked.length === 0) return result;
  return {
    ...result,
    ...failed('output', `exit 0, but ${plural(masked.length, 'test')} failed`),
    excerpt: masked.slice(0, 5).flatMap((test) => [labelOf(test), ...(test.message?.split('\n', 3) ?? [])]),
  };
}
