import { existsSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { confirm, multiselect, text } from '@clack/prompts';
import { STANDING_CONTRACT } from '../../contract/model.js';
import { withWorkspace } from '../../gate/workspace.js';
import { claude } from '../../harnesses/claude.js';
import type { Harness } from '../../harnesses/harness.js';
import { HARNESSES } from '../../harnesses/index.js';
import { harnessesNamed } from '../../harnesses/named.js';
import { openTree } from '../../repo/diff.js';
import { requireRepository } from '../../repo/repository.js';
import { takeSnapshot } from '../../repo/snapshot.js';
import { styleFor } from '../../report/style.js';
import { detectChecks, type ProposedCheck } from '../../setup/detect/index.js';
import { Edits, isUserWide } from '../../setup/edits.js';
import { applyInstall, harnessesInUse, launcherOf, planInstall } from '../../setup/install.js';
import { ALLOWLIST, planAllowlist, planContract } from '../../setup/proposal.js';
import { oneLine } from '../../system/text.js';
import { EXIT, printLines } from '../output.js';
import { answerTo, atTerminal } from '../questions.js';

interface InitFlags {
  yes?: boolean;
  allowlist?: boolean;
  local?: boolean;
}

async function chooseChecks(detected: ProposedCheck[]): Promise<ProposedCheck[]> {
  const runnable = detected.filter(({ lacks }) => !lacks);
  if (runnable.length === 0) {
    const run = (
      await answerTo(text({ message: 'No test command was found. Which command proves that the project works?' }))
    )?.trim();
    return run ? [...detected, { id: 'tests', run }] : detected;
  }
  const options = runnable.map((check) => ({ value: check, label: oneLine(`${check.id}: ${check.run}`) }));
  const chosen = await answerTo(
    multiselect({ message: 'Which must pass before work is done?', options, initialValues: runnable }),
  );
  return detected.filter((check) => check.lacks || chosen.includes(check));
}

/** A user-wide file is touched only for an agent that was named, or after a question. */
async function chooseHarnesses(root: string, named: Harness[], interactive: boolean): Promise<Harness[]> {
  const inUse = harnessesInUse(root).filter(({ hooks }) => interactive || !isUserWide(hooks.file));
  const likely = named.length > 0 ? named : inUse.length > 0 ? inUse : [claude];
  if (!interactive) return likely;
  const options = HARNESSES.map((harness) => ({ value: harness, label: harness.name }));
  const chosen =
    named.length > 0
      ? named
      : await answerTo(
          multiselect({ message: 'Install hooks for which agents?', options, initialValues: likely, required: false }),
        );
  const agreed: Harness[] = [];
  for (const harness of chosen) {
    const message = `${harness.name} reads hooks only from ${harness.hooks.file}, which serves all your projects. Add them there?`;
    if (!isUserWide(harness.hooks.file) || (await answerTo(confirm({ message })))) agreed.push(harness);
  }
  return agreed;
}

function summary(root: string, edits: Edits, checks: ProposedCheck[] | undefined, harnesses: Harness[]): string[] {
  const style = styleFor(process.stdout);
  const files = edits.all.flatMap(({ file, what, before, after }) => {
    const action = before === after ? style.dim('kept   ') : style.green(before === undefined ? 'created' : 'updated');
    const details = file === STANDING_CONTRACT ? (checks ?? []) : [];
    return [
      `${action} ${file.startsWith(root) ? relative(root, file) : file} ${style.dim(`(${what})`)}`,
      ...details
        .map(({ id, run, lacks }) =>
          oneLine(`${id}: ${run}${lacks ? ` (commented out: ${lacks} is not installed)` : ''}`),
        )
        .map((line) => `          ${line}`),
    ];
  });
  const skipped = harnessesInUse(root).filter(
    (harness) => !harnesses.includes(harness) && isUserWide(harness.hooks.file),
  );
  const warnings = [
    ...(harnesses.some((harness) => !launcherOf(root, harness).found)
      ? ['The hooks run "donewhen", which is not on PATH. Install it globally, or they will do nothing.']
      : []),
    ...[...edits.linkedOutside].map(
      (file) => `${file} is a link to a file outside this repository, so it was left as it is.`,
    ),
    ...(checks?.length && !checks.some(({ id }) => id.endsWith('tests'))
      ? [`No test command was found. Add yours to ${STANDING_CONTRACT}.`]
      : []),
    ...harnesses.flatMap(({ afterInstall }) => afterInstall ?? []),
    ...skipped.map(
      ({ id, name, hooks }) => `${name} needs its hooks in ${hooks.file}. To add them there: donewhen init ${id}`,
    ),
  ];
  const empty = checks?.every(({ lacks }) => lacks);
  const next = empty
    ? `No command was found. Add one under "verify" in ${STANDING_CONTRACT}, then run: donewhen check`
    : 'Next: donewhen check, and donewhen doctor. Then commit these files.';
  return [
    ...files,
    ...(warnings.length > 0 ? ['', ...warnings.map((warning) => `${style.yellow('!')} ${warning}`)] : []),
    '',
    next,
  ];
}

export function initCommand(names: string[], flags: InitFlags): Promise<number> {
  const named = harnessesNamed(names);
  const interactive = !flags.yes && atTerminal();
  return withWorkspace(requireRepository(process.cwd()), async (git) => {
    const { root } = git.repository;
    const tree = openTree(git, takeSnapshot(git).tree);
    const detected = existsSync(join(root, STANDING_CONTRACT)) ? undefined : detectChecks(root, tree);
    const checks = detected && interactive ? await chooseChecks(detected) : detected;
    const harnesses = await chooseHarnesses(root, named, interactive);
    const offer = interactive && detected && !existsSync(join(root, ALLOWLIST));
    const message = `Write ${ALLOWLIST} from today's manifests, so that a new dependency needs your say?`;
    const allowlist = flags.allowlist ?? (offer ? await answerTo(confirm({ message, initialValue: false })) : false);

    const edits = new Edits(root);
    planContract(root, tree, edits, checks ?? [], allowlist);
    if (allowlist) await planAllowlist(tree, edits);
    // Whoever runs init in a subfolder is likely to start the agent there too.
    const local = flags.local ?? realpathSync.native(process.cwd()) !== root;
    for (const harness of harnesses) planInstall(git, edits, harness, local);
    applyInstall(git, edits);
    printLines(summary(root, edits, checks, harnesses));
    return EXIT.done;
  });
}
