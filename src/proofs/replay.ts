// Replay: the base's tests, run on the new source.
import { posix } from 'node:path';
import type { TestRun } from '../checks/roll/model.js';
import { keyOf, testsIn } from '../checks/test-names.js';
import type { TestHistory } from '../guards/tracking/history.js';
import { groupBy } from '../system/group.js';
import type { Links } from './links.js';
import type { Scene, Witness } from './model.js';
import { replayScope } from './replay-scope.js';
import { mixedTree } from './sides.js';
import { failsAlike, failsByAssertion, type Sight } from './sight.js';
import { flawOf, isSound } from './trials.js';

/**
 * `changed`: it passed on the base and fails now. `bent`: it fails on both, and passes as edited.
 * `hidden`: it fails on both, and no longer runs. `open`: nothing was learned, or it fails as it stands too.
 */
export type Fate = 'passed' | 'changed' | 'bent' | 'hidden' | 'open';

/** How a test of the base went on the new source. Without `test`, it is about all of a file. */
export interface Replayed {
  file?: string;
  test?: TestRun;
  history?: TestHistory;
  fate: Fate;
  /** From a runner that gives counts only: how many tests passed. */
  ran?: number;
}

interface Stage {
  scene: Scene;
  witness: Witness;
  links: Links;
  altered: string[];
  tree: string;
}

const fateOf = (base: 'passed' | 'failed' | undefined, now: TestRun[]): Fate => {
  if (!base || now.some(({ status }) => status === 'failed')) return 'open';
  if (base === 'passed') return 'changed';
  return now.some(({ status }) => status === 'passed') ? 'bent' : 'hidden';
};

/** Finds how a test of the base went as it stands now, under its old name or its new one. */
function successors({ witness, links }: Stage): (test: TestRun, history?: TestHistory) => TestRun[] {
  const tests = witness.roll?.tests ?? [];
  const byKey = groupBy(tests, keyOf);
  const byFile = groupBy(tests, ({ file = '' }) => file);
  return (test, history) =>
    byKey.get(keyOf(test)) ??
    (byFile.get(test.file === undefined ? '' : (history?.after?.file.path ?? '\0')) ?? []).filter(
      (now) => history && links.historyOf(now, 'after') === history,
    );
}

function judgeTests(stage: Stage, replay: Sight, base: Sight | undefined): Replayed[] {
  const { witness, links } = stage;
  const onBase = groupBy(base?.roll?.tests ?? [], keyOf);
  const wasBroken = (file?: string): boolean => Boolean(base?.roll?.broken.some((each) => each.file === file));
  const isBroken = (file?: string): boolean => Boolean(witness.roll?.broken.some((each) => each.file === file));
  const outcome = (tests: TestRun[] = [], file?: string): 'passed' | 'failed' | undefined =>
    (['failed', 'passed'] as const).find((status) => tests.some((test) => test.status === status)) ??
    (wasBroken(file) ? 'failed' : undefined);
  const successorsOf = successors(stage);

  const tests = (replay.roll?.tests ?? []).map((test): Replayed => {
    const history = links.historyOf(test, 'before');
    const about = { file: test.file, test, history };
    if (test.status !== 'failed') return { ...about, fate: test.status === 'passed' ? 'passed' : 'open' };
    if (isBroken(test.file)) return { ...about, fate: 'open' };
    return { ...about, fate: fateOf(outcome(onBase.get(keyOf(test)), test.file), successorsOf(test, history)) };
  });
  const files = (replay.roll?.broken ?? []).map(({ file }): Replayed => {
    const inFile = (all: TestRun[] = []): TestRun[] => all.filter((test) => file === undefined || test.file === file);
    // One old failure in a file that no longer loads does not make the whole file bent.
    const before = inFile(base?.roll?.tests).length > 0 ? 'passed' : outcome([], file);
    return { file, fate: isBroken(file) ? 'open' : fateOf(before, inFile(witness.roll?.tests)) };
  });
  return [...tests, ...files];
}

/** A run that names no tests speaks for the files that its command names, or for all if it counts tests and names none. */
function coveredBy({ named = [], roll }: Sight, { altered, witness }: Stage): string[] {
  const folder = 'cwd' in witness.check ? (witness.check.cwd ?? '.') : '.';
  const starts = named.map((word) => posix.join(folder, word.replace(/\*.*/, '')));
  const covered = altered.filter((path) => starts.some((start) => start.length > 2 && path.startsWith(start)));
  return covered.length === 0 && roll && !/\s\S*[./]\w/.test(witness.result.command) ? altered : covered;
}

function judgeWhole(stage: Stage, replay: Sight, base: Sight | undefined): Replayed[] {
  const covered = coveredBy(replay, stage);
  if (replay.status === 'passed')
    return covered.map((file) => ({ file, fate: 'passed', ran: replay.roll?.counts.passed }));
  if (!base || replay.status !== 'failed' || stage.witness.result.status !== 'passed') return [];
  const fate = failsAlike(base, replay) ? 'bent' : 'changed';
  return (covered.length > 0 ? covered : stage.altered.slice(0, 1)).map((file) => ({ file, fate }));
}

async function replayCheck(stage: Stage, files: string[] | undefined): Promise<Replayed[] | string | undefined> {
  const { scene, witness, tree } = stage;
  const { trials } = scene;
  const replay = await trials.on(tree, witness, 'replay', files);
  if (!isSound(replay)) return flawOf(replay);
  const failures = [...testsIn(replay.roll, 'failed'), ...(replay.roll?.broken ?? [])].map(({ file }) => file);
  const isNamed = replay.roll?.tests !== undefined;
  const judge = isNamed ? judgeTests : judgeWhole;
  if (isNamed ? failures.length === 0 : replay.status !== 'failed') return judge(stage, replay, undefined);
  // Tests that gave no roll at all did not begin, which may be the checkout's doing or the change's.
  const failing =
    failures.length > 0 && failures.every((file) => file !== undefined) ? [...new Set(failures)] : undefined;
  const base = await trials.on(scene.base, witness, 'base', failing);
  if (!isSound(base))
    scene.note(
      `The base's tests fail on the new code, but ${witness.check.id} could not run on the base: ${flawOf(base)}.`,
    );
  const fates = judge(stage, replay, isSound(base) ? base : undefined);

  const blocks = ({ fate }: Replayed): boolean =>
    fate === 'bent' ||
    fate === 'hidden' ||
    (fate === 'changed' && (scene.guards.policy.changes.behaviour !== undefined || !failsByAssertion(replay)));
  if (!fates.some(blocks)) return fates;
  const passing = new Set(testsIn(witness.roll, 'passed').map(keyOf));
  const holds = ({ roll, status }: Sight): boolean =>
    roll?.tests
      ? !testsIn(roll, 'failed').some((test) => passing.has(keyOf(test))) &&
        roll.broken.length <= (witness.roll?.broken.length ?? 0)
      : status === 'passed';
  return (await trials.control(scene.snapshot, witness, tree, failing, holds)) ?? fates;
}

export async function replay(scene: Scene, witnesses: Witness[], altered: string[], links: Links): Promise<Replayed[]> {
  const wanted = new Set(altered);
  const tree = altered.length > 0 ? mixedTree(scene, 'before', ({ path }) => wanted.has(path)) : scene.snapshot;
  if (tree === scene.snapshot) return [];
  const replayed: Replayed[] = [];
  for (const witness of witnesses) {
    const scope = replayScope(scene, witness, altered, witnesses);
    if (scope?.length === 0) continue;
    const found = await replayCheck({ scene, witness, links, altered, tree }, scope);
    if (Array.isArray(found)) replayed.push(...found);
    else scene.note(`The base's tests of ${witness.check.id} were not replayed on the new code: ${found}.`);
  }
  return replayed;
}
