import type { ChangedFile } from '../../repo/change.js';
import { groupBy } from '../../system/group.js';
import type { GuardContext } from '../rule.js';
import { changedJobs, judgeJobs } from './ci/changed-jobs.js';
import { ciFormatOf } from './ci/index.js';
import { nameOf } from './paths.js';
import { changedTasks, type Sides } from './runs/changed-tasks.js';
import type { RunWeakening } from './runs/compare.js';
import { Expander } from './runs/expander.js';
import { judgeTasks } from './runs/judge-tasks.js';
import { commandLine, type Run, settingsOf } from './runs/run.js';
import { compareSettings, isCoverageFloor, type Moves, onlyIn } from './settings/compare.js';
import { type ConfigPair, changedConfigs, standingSettings } from './settings/configs.js';
import type { Setting } from './settings/setting.js';
import type { Tool } from './settings/tool.js';
import { loweredVariables } from './settings/variables.js';
import { forReview, type PlacedWeakening } from './weakening.js';

/** Tools write these lists of known problems anew whenever code or the tool itself changes. */
const BASELINE = /(baseline|_todo)\.\w+$/;

/** A weakened command shows in every task that leads to it. It is reported where it is written, at its highest level. */
function distinct(found: RunWeakening[]): PlacedWeakening[] {
  const groups = groupBy(found, ({ run, concern, what }) => [run.origin, commandLine(run), concern, what].join('\0'));
  return [...groups.values()].flatMap((same) => {
    const shown = same.find(({ run }) => run.origin === `${run.path}#${run.owner}`) ?? same[0];
    return shown ? { ...shown, level: same.some(({ level }) => level === 'block') ? 'block' : 'review' } : [];
  });
}

/** Another tool's options cannot be compared with those of the one it replaces, but a coverage floor can. */
function withoutReplaced(configs: ConfigPair[], runs: Partial<Sides<Run[]>>[]): ConfigPair[] {
  const toolsIn = (side: 'before' | 'after'): Tool[] =>
    runs.flatMap((one) => one[side] ?? []).flatMap(({ tool }) => tool ?? []);
  const [ran, run] = [new Set(toolsIn('before')), new Set(toolsIn('after'))];
  const configured = configs.flatMap(({ tool, after }) => (after.length > 0 ? tool : []));
  const arrivals = [...run, ...configured].filter((tool) => !ran.has(tool));
  return configs.map((pair) => {
    const { tool, before, after } = pair;
    const gone = after.length === 0 && ran.has(tool) && !run.has(tool);
    return gone && arrivals.some(({ kind }) => kind === tool.kind)
      ? { ...pair, before: before.filter(isCoverageFloor) }
      : pair;
  });
}

/** When a check is pointed at one new config, what that config says is compared with the main one. */
function withSpare(configs: ConfigPair[], found: RunWeakening[]): ConfigPair[] {
  const spares = configs.filter(({ spare }) => spare);
  const isUsed = ({ path }: ConfigPair): boolean => found.some(({ what }) => what.endsWith(nameOf(path)));
  return configs.map((pair) => {
    if (spares.length > 1 || !pair.spare || !isUsed(pair)) return pair;
    const before = (pair.above ?? []).filter(({ option }) => pair.after.some((one) => one.option === option));
    const after = pair.after.filter(({ option }) => option.sense !== 'parent');
    return { ...pair, before, after, above: [], inherited: true, unsureOfLosses: true, unjudged: false };
  });
}

/** Everything that the change's config files, scripts and CI files ask less than before. */
export async function inspectToolchain(
  context: GuardContext,
  files: readonly ChangedFile[],
): Promise<PlacedWeakening[]> {
  const { change } = context;
  const expanders = { before: new Expander(context, change.before), after: new Expander(context, change.after) };
  const configs = await changedConfigs(context, files);
  const tasks = await changedTasks(context, files, expanders);
  const jobs = await changedJobs(context, files, expanders);

  const flags = (runs: Run[] = []): Setting[] => runs.flatMap(settingsOf);
  const sides = [
    ...configs,
    ...[...tasks, jobs].map(({ before, after }) => ({ before: flags(before), after: flags(after) })),
  ];
  const added = sides.flatMap(({ before, after }) => onlyIn(after, before));
  const standing = await standingSettings(context, new Set(added.filter(isCoverageFloor).map(({ folder }) => folder)));
  const moves: Moves = {
    change,
    floors: standing.filter(isCoverageFloor),
    removed: sides.flatMap(({ before, after }) => onlyIn(before, after)),
    added,
  };

  const inTasks = await judgeTasks(context, tasks, jobs, moves);
  const inJobs = await judgeJobs(context, jobs, expanders.after, moves);
  const inConfigs = withSpare(withoutReplaced(configs, [...tasks, jobs]), [...inTasks, ...inJobs]).flatMap((pair) =>
    compareSettings(pair, moves).map((found) => ({
      ...(BASELINE.test(pair.path) ? forReview(found) : found),
      path: pair.path,
    })),
  );
  const inVariables = [...inTasks, ...inJobs].some(({ concern }) => concern === 'coverage')
    ? []
    : loweredVariables(change, files);
  return [
    ...inConfigs,
    ...inVariables,
    ...distinct([...inTasks, ...inJobs]).map((one) =>
      ciFormatOf(one.path) ? { ...one, concern: 'ci' as const } : one,
    ),
  ];
}
