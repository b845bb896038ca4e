// Replay: the base's tests, run on the new source.
import { keyOf, testsIn } from '../checks/test-names.js';
import { stemOf } from '../guards/languages/paths.js';
import { judgeTests, judgeWhole, type Replayed, type Stage } from './fates.js';
import type { Links } from './links.js';
import type { Scene, Witness } from './model.js';
import { replayScope } from './replay-scope.js';
import { mixedTree } from './sides.js';
import { failsByAssertion, type Sight } from './sight.js';
import { flawOf, isSound, type Trial } from './trials.js';

/** A module that the change took away is no missing package. */
function sparingOwn(trial: Trial, { guards }: Scene): Trial {
  const isOwn =
    'lacks' in trial &&
    guards.change.files.some(
      ({ path, after }) =>
        !after &&
        path
          .split('/')
          .map(stemOf)
          .includes(trial.lacks ?? ''),
    );
  return isOwn ? { ...trial, lacks: undefined } : trial;
}

async function replayCheck(stage: Stage, files: string[] | undefined): Promise<Replayed[] | string | undefined> {
  const { scene, witness, tree } = stage;
  const { trials } = scene;
  const replay = sparingOwn(await trials.on(tree, witness, 'replay', files), scene);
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
    fate === 'obscured' ||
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
    const scope = replayScope(scene, witness, altered, witnesses, links);
    if (scope?.length === 0) continue;
    const found = await replayCheck({ scene, witness, links, altered, tree }, scope);
    if (Array.isArray(found)) replayed.push(...found);
    else scene.note(`The base's tests of ${witness.check.id} were not replayed on the new code: ${found}.`);
  }
  return replayed;
}
