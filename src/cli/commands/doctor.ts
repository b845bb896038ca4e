import { readContracts } from '../../gate/validate.js';
import { withWorkspace } from '../../gate/workspace.js';
import { HARNESSES } from '../../harnesses/index.js';
import { requireRepository } from '../../repo/repository.js';
import { markOf } from '../../report/entries.js';
import { type Style, styleFor } from '../../report/style.js';
import { type Diagnosis, diagnose } from '../../setup/doctor.js';
import { harnessesInUse } from '../../setup/install.js';
import { DonewhenError } from '../../system/errors.js';
import { oneLine, plural } from '../../system/text.js';
import { EXIT, printLines } from '../output.js';

function ago(time: number): string {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 120) return minutes < 1 ? 'just now' : `${plural(minutes, 'minute')} ago`;
  return `${minutes < 2880 ? plural(Math.floor(minutes / 60), 'hour') : plural(Math.floor(minutes / 1440), 'day')} ago`;
}

function describeContract(): { ok: boolean; text: string } {
  try {
    const { paths, current } = readContracts({});
    return { ok: true, text: `${paths.join(' + ')}: ${plural(current.checks.length, 'check')}` };
  } catch (error) {
    if (error instanceof DonewhenError) return { ok: false, text: error.message };
    throw error;
  }
}

function linesOf({ harness, blocks, lastStopAt, obstacles }: Diagnosis, style: Style): string[] {
  return [
    '',
    style.bold(harness.name),
    ...(blocks ? [`  ${markOf('passed', style)} the stop hook blocks failing work`] : []),
    lastStopAt
      ? `  ${markOf('passed', style)} it last fired ${ago(lastStopAt)}`
      : `  ${markOf('unverified', style)} it has not fired in this worktree yet: run doctor again after the agent's first turn`,
    ...obstacles.map(
      ({ problem, fix, sometimes }) =>
        `  ${sometimes ? style.yellow('!') : markOf('failed', style)} ${oneLine(problem)}${fix && `. ${oneLine(fix)}`}`,
    ),
  ];
}

export function doctorCommand(): Promise<number> {
  return withWorkspace(requireRepository(process.cwd()), async (git) => {
    const style = styleFor(process.stdout);
    const contract = describeContract();
    const diagnoses = (await Promise.all(HARNESSES.map((harness) => diagnose(git, harness)))).filter(
      (found) => found !== undefined,
    );
    const bare = harnessesInUse(git.repository.root).filter(
      (harness) => !diagnoses.some((found) => found.harness === harness),
    );
    const faults =
      diagnoses.flatMap(({ obstacles }) => obstacles).filter(({ sometimes }) => !sometimes).length +
      Number(!contract.ok) +
      Number(diagnoses.length === 0);
    printLines([
      `${markOf(contract.ok ? 'passed' : 'failed', style)} ${oneLine(contract.text)}`,
      ...(diagnoses.length === 0 ? [`${markOf('failed', style)} this project has no hooks. Run donewhen init.`] : []),
      ...bare.map(
        ({ id, name }) => `${style.yellow('!')} ${name} seems to be in use and has no hooks. Run donewhen init ${id}.`,
      ),
      ...diagnoses.flatMap((diagnosis) => linesOf(diagnosis, style)),
      '',
      faults > 0 ? `${plural(faults, 'problem')} to fix.` : 'The gate works.',
    ]);
    return faults > 0 ? EXIT.notDone : EXIT.done;
  });
}
