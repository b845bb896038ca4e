import type { ChangedFile } from '../../../repo/change.js';
import type { GuardContext } from '../../rule.js';
import { readOrNote } from '../formats/parse.js';
import { folderOf, isForeign, nameOf } from '../paths.js';
import { TASK_RUNNERS } from '../tasks/index.js';
import type { TaskRunner } from '../tasks/task.js';
import { isShellScript } from './commands.js';
import { type Expander, type PlacedTask, scriptTask } from './expander.js';
import type { Run } from './run.js';

export interface Sides<Side> {
  before: Side;
  after: Side;
}

/** A task whose definition changed. A side on which it does not exist has no runs. */
export interface TaskPair extends Partial<Sides<Run[]>> {
  task: PlacedTask;
}

function runnersOf(name: string): TaskRunner[] {
  return TASK_RUNNERS.filter(({ files }) => files.includes(name));
}

function mayHoldTasks(name: string): boolean {
  return runnersOf(name).length > 0 || /^(?!(gradlew|mvnw|configure)$)[^.]+$|\.(ba|z)?sh$/.test(name);
}

async function tasksIn(context: GuardContext, path: string, text?: string): Promise<PlacedTask[] | undefined> {
  if (text === undefined) return [];
  const folder = folderOf(path);
  if (isShellScript(path, text))
    return [scriptTask(path, text, folder.replace(/(^|\/)(scripts?|bin|tools|ci|hack|tests?|\.\w+)(\/.*)?$/, ''))];
  const runners = runnersOf(nameOf(path));
  const tasks = await readOrNote(context, path, () => Promise.all(runners.map((runner) => runner.read(text, path))));
  return tasks?.flat().map((task) => ({ ...task, path, folder }));
}

export async function changedTasks(
  context: GuardContext,
  candidates: readonly ChangedFile[],
  expanders: Sides<Expander>,
): Promise<TaskPair[]> {
  const files = candidates.filter(
    ({ path }) => mayHoldTasks(nameOf(path)) && !isForeign(path) && !/(^|\/)(examples?|templates?|docs?)\//.test(path),
  );
  const texts = context.change.texts(files);
  // Tasks call their neighbours. One read for all of them saves a git process a file.
  const neighbours = files.map(({ path }) => path).filter((path) => runnersOf(nameOf(path)).length > 0);
  if (neighbours.length > 1) for (const tree of [context.change.before, context.change.after]) tree.read(neighbours);
  const pairs: TaskPair[] = [];
  for (const [index, { path }] of files.entries()) {
    const [before, after] = [
      await tasksIn(context, path, texts[index]?.before),
      await tasksIn(context, path, texts[index]?.after),
    ];
    if (!before || !after) continue;
    const [earlier, later] = [
      new Map(before.map((task) => [task.name, task])),
      new Map(after.map((task) => [task.name, task])),
    ];
    for (const [name, task] of new Map([...earlier, ...later])) {
      const [old, now] = [earlier.get(name), later.get(name)];
      if (JSON.stringify(old) === JSON.stringify(now)) continue;
      pairs.push({
        task,
        before: old && (await expanders.before.expand(old)),
        after: now && (await expanders.after.expand(now)),
      });
    }
  }
  return pairs;
}
