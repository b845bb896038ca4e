import type { GuardContext } from '../../rule.js';
import { isWithin } from '../paths.js';
import type { Moves } from '../settings/compare.js';
import { forReview } from '../weakening.js';
import type { Sides, TaskPair } from './changed-tasks.js';
import { isCasual, isTrivial, kindOfName } from './commands.js';
import { compareRuns, type RunWeakening } from './compare.js';
import { taskKey } from './expander.js';
import { followChecks } from './gate.js';
import { commandLine, type Run } from './run.js';
import { newTampering } from './tampering.js';

function addedRuns({ before = [], after = [] }: Partial<Sides<Run[]>>, key: (run: Run) => string = commandLine): Run[] {
  const known = new Set(before.map(key));
  return after.filter((run) => !known.has(key(run)));
}

/** In a task that the contract calls and that starts no known tool, every real command is the check. */
function allAsChecks(runs: Run[]): Run[] {
  if (runs.some(({ tool }) => tool)) return runs;
  return runs.map((run) => (run.kind || isTrivial(run.words) ? run : { ...run, kind: 'check' }));
}

/** `ci` holds what the changed CI files run, since a task's work may have moved there. */
export async function judgeTasks(
  context: GuardContext,
  pairs: TaskPair[],
  ci: Sides<Run[]>,
  moves: Moves,
): Promise<RunWeakening[]> {
  if (pairs.length === 0) return [];
  const { entered, started } = await followChecks(context);
  const added = [...pairs.flatMap((pair) => addedRuns(pair)), ...ci.after];
  const known = pairs.flatMap(({ before = [] }) => before);
  const takenOver = new Set(addedRuns(ci, ({ via }) => via).map(({ id }) => id));
  return pairs.flatMap(({ task, before = [], after }) => {
    // A file that a check starts may be the program under development, so only the known tools in it count.
    const gate = entered.has(taskKey(task)) && !started.has(task.path);
    const projectGone = !after && !context.change.after.paths().some((path) => isWithin(task.folder, path));
    if (projectGone || (!gate && (task.implicit || isCasual(task.name)))) return [];
    const now = after ?? added.filter(({ folder }) => isWithin(folder, task.folder) || isWithin(task.folder, folder));
    const found = [
      ...(gate
        ? compareRuns(allAsChecks(before), allAsChecks(now), moves, added)
        : compareRuns(before, now, moves, added)),
      ...newTampering(known, after ?? []),
    ];
    if (gate) return found.map((one): RunWeakening => (one.opaque ? { ...one, level: 'block' } : one));
    const decides = after
      ? started.has(task.path) || kindOfName(task.name) || /^(|all|default|run\.sh)$/.test(task.name)
      : task.name === 'test';
    // What is doubtful in a task that decides nothing is not worth a person's time.
    return found
      .filter(({ level, concern }) => decides || !after || level === 'block' || concern === 'tampering')
      .map((one) => (decides && !(one.concern === 'selection' && takenOver.has(one.run.id)) ? one : forReview(one)));
  });
}
