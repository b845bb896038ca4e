// Red before green: a check with `fails_before` must fail on the base with the new tests laid over it.
import { failed, unverified } from '../checks/result.js';
import { languageOf } from '../guards/languages/index.js';
import { belongsToTests, nameOf } from '../guards/toolchain/paths.js';
import type { ChangedFile } from '../repo/change.js';
import type { ProvenCheck, Scene, Witness } from './model.js';
import { isTestSide, mixedTree } from './sides.js';
import { failsByAssertion } from './sight.js';
import { flawOf, isSound, type Trial } from './trials.js';

const CHECKING_NAME = /(^|[._-])(repro\w*|check|verify|smoke|accept\w*|finish|regress\w*|assert|probe)s?([._-]|$)/i;

/** A script outside the test folders is a test if the check runs it and its name says that it checks. */
function isCheckingScript(file: ChangedFile, { check, result, roll }: Witness): boolean {
  if (roll?.tests?.some((test) => test.file === file.path && !languageOf(file.path)?.inlineTests)) return true;
  const name = nameOf(file.path);
  if (roll && /^(make|just)\b/.test(result.command) && /^(GNUmakefile|makefile|justfile)$/i.test(name)) return true;
  // A new script that is given nothing, and of which only the exit code is asked, judges by itself.
  const judgesAlone =
    file.status === 'added' &&
    /^scripts\/|\.sh$/.test(file.path) &&
    result.command.endsWith(file.path) &&
    check.kind === 'command' &&
    check.expect.output.length === 0;
  if (judgesAlone) return true;
  const soundsRight = belongsToTests(name) || CHECKING_NAME.test(name);
  const viaScript = file.status === 'added' && /^(npm|pnpm|yarn|bun|make|just)\b/.test(result.command);
  return soundsRight && (result.command.includes(name) || (viaScript && /^(scripts\/)?[^/]*$/.test(file.path)));
}

async function runOnBase(scene: Scene, witness: Witness, tree: string): Promise<{ trial: Trial; files?: string[] }> {
  const ran = new Set(witness.roll?.tests?.map(({ file }) => file));
  const files = scene.guards.change.files.map(({ path }) => path).filter((path) => ran.has(path) && isTestSide(path));
  if (scene.trials.inHook && files.length > 0 && files.length < ran.size) {
    const trial = await scene.trials.on(tree, witness, 'red', files);
    if (!isSound(trial) || trial.status === 'failed') return { trial, files };
  }
  return { trial: await scene.trials.on(tree, witness, 'red') };
}

function addsInlineTests({ guards: { change } }: Scene): boolean {
  const added = change.files.filter(({ path, status }) => status === 'added' && languageOf(path)?.inlineTests);
  return change
    .texts(added)
    .some(({ after = '' }, index) => languageOf(added[index]?.path ?? '')?.inlineTests?.test(after));
}

export async function proveRedBefore(scene: Scene, witness: Witness): Promise<ProvenCheck> {
  const { check, result } = witness;
  if (!check.failsBefore || result.status !== 'passed') return result;
  const red = { ...result, redBefore: true };
  const notRed = {
    ...result,
    ...failed('not-red', 'passes on the base too, so it proves nothing'),
    excerpt: ['It must fail without the change. Make it test what the change is for.'],
  };
  const unproven = (why = ''): ProvenCheck => ({
    ...result,
    ...unverified('unproven', `passes, but was not shown to fail on the base: ${why}`),
  });

  const tree = mixedTree(scene, 'after', (file) => isCheckingScript(file, witness));
  if (tree === scene.snapshot) return notRed;
  const { trial, files } = await runOnBase(scene, witness, tree);
  // What the check starts, or the file that holds its tests, is itself the new work.
  const isUnbuilt =
    !('problem' in trial) && (trial.cause === 'missing-file' || (trial.cause === 'no-tests' && addsInlineTests(scene)));
  if (!isUnbuilt) {
    if (!isSound(trial)) return unproven(flawOf(trial));
    if (trial.status === 'passed') return notRed;
    if (trial.cause === 'no-tests') return unproven('no test ran there');
    if (check.kind === 'file' || failsByAssertion(trial)) return red;
  }
  const doubt = await scene.trials.control(scene.snapshot, witness, tree, files);
  return doubt ? unproven(doubt) : red;
}
