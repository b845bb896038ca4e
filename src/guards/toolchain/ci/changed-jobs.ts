import type { ChangedFile } from '../../../repo/change.js';
import type { GuardContext } from '../../rule.js';
import { parseYaml, readOrNote } from '../formats/parse.js';
import type { Sides } from '../runs/changed-tasks.js';
import { compareRuns, type RunWeakening } from '../runs/compare.js';
import type { Expander } from '../runs/expander.js';
import type { Run } from '../runs/run.js';
import { newTampering } from '../runs/tampering.js';
import type { Moves } from '../settings/compare.js';
import { forReview } from '../weakening.js';
import { ciFormatOf } from './index.js';

async function runsIn(
  context: GuardContext,
  expander: Expander,
  path: string,
  text?: string,
): Promise<Run[] | undefined> {
  if (text === undefined) return [];
  const format = ciFormatOf(path);
  const jobs = await readOrNote(context, path, async () => format?.jobs(await (format.parse ?? parseYaml)(text)));
  const runs: Run[] = [];
  for (const job of jobs ?? []) {
    const expanded = await expander.expand({ ...job, path, folder: '' });
    runs.push(
      ...expanded.map((run) => ({ ...run, triggers: job.triggers, systems: job.systems, deliveries: job.deliveries })),
    );
  }
  return jobs && runs;
}

/** All changed CI files as one, so that a job may move between them. */
export async function changedJobs(
  context: GuardContext,
  candidates: readonly ChangedFile[],
  expanders: Sides<Expander>,
): Promise<Sides<Run[]>> {
  const files = candidates.filter(({ path }) => ciFormatOf(path));
  const texts = context.change.texts(files);
  const runs: Sides<Run[]> = { before: [], after: [] };
  for (const [index, { path }] of files.entries()) {
    const before = await runsIn(context, expanders.before, path, texts[index]?.before);
    const after = await runsIn(context, expanders.after, path, texts[index]?.after);
    if (!after) return { before: [], after: [] };
    runs.before.push(...(before ?? []));
    runs.after.push(...after);
  }
  return runs;
}

function lostSystems(before: Run[], after: Run[]): RunWeakening[] {
  const tests = (runs: Run[]): Run[] => runs.filter(({ kind }) => kind === 'test');
  const kept = new Set(tests(after).flatMap(({ systems = [] }) => systems));
  return tests(tests(after).length > 0 ? before : []).flatMap((run) =>
    (run.systems ?? [])
      .filter((system) => !kept.has(system))
      .map((system) => ({
        run,
        path: run.path,
        concern: 'removal',
        level: 'review',
        what: `the tests no longer run on ${system}`,
        needles: [system],
      })),
  );
}

function lostWaits(before: Run[], after: Run[]): RunWeakening[] {
  return before.flatMap((run) => {
    const tests = run.kind === 'test' ? after.filter(({ kind, path }) => kind === 'test' && path === run.path) : [];
    return Object.entries(run.deliveries ?? {})
      .filter(([name, waited]) => waited && tests.length > 0 && tests.every((now) => now.deliveries?.[name] === false))
      .map(([name]) => ({
        run,
        path: run.path,
        concern: 'outcome',
        level: 'block',
        what: `the job "${name}" no longer waits for the tests to pass`,
        needles: ['always()', 'cancelled()', 'needs:', `${name}:`],
      }));
  });
}

export async function judgeJobs(
  context: GuardContext,
  { before, after }: Sides<Run[]>,
  expander: Expander,
  moves: Moves,
): Promise<RunWeakening[]> {
  const certain = [...newTampering(before, after), ...lostSystems(before, after), ...lostWaits(before, after)];
  if (compareRuns(before, after, moves).length === 0) return certain;
  // A workflow that did not change may do the same work.
  const { files, after: tree } = context.change;
  const changed = new Set(files.map(({ path }) => path));
  const untouched: Run[] = [];
  for (const [path, text] of tree.read(tree.paths().filter((path) => ciFormatOf(path) && !changed.has(path)))) {
    untouched.push(...((await runsIn(context, expander, path, text)) ?? []));
  }
  // Another service may no longer be in use, so it stands in only for a file that is gone.
  const edited = new Set(files.flatMap((file) => (file.after && ciFormatOf(file.path)) || []));
  const standIns = untouched.filter(({ path }) => edited.size === 0 || [...edited].some((one) => one.files.test(path)));
  const found = compareRuns([...before, ...standIns], [...after, ...standIns], moves).filter(({ path }) =>
    changed.has(path),
  );
  const services = new Set([...edited, ...untouched.map(({ path }) => ciFormatOf(path))]);
  const retired = (path: string): boolean => services.size > 0 && !services.has(ciFormatOf(path));
  // A release or a nightly job gates no change, and neither does a service that the project has left for another.
  return [
    ...certain,
    ...found.map((one) => (one.run.triggers?.length === 0 || retired(one.path) ? forReview(one) : one)),
  ];
}
