import picomatch from 'picomatch';
import type { Tree } from '../../../repo/change.js';
import type { GuardContext } from '../../rule.js';
import { ciFormatOf } from '../ci/index.js';
import { readOrNote } from '../formats/parse.js';
import { folderOf, holdsTests, joinPath, nameOf } from '../paths.js';
import { dryRun, REACH, type ScriptCommand } from '../shell/dry-run.js';
import { shellFlags } from '../shell/machine.js';
import { quoteWords } from '../shell/tokens.js';
import { TASK_RUNNERS } from '../tasks/index.js';
import { operands, type Step, type Task, type TaskCall, type TaskRunner } from '../tasks/task.js';
import {
  identify,
  isShellScript,
  isTrivial,
  kindOfFile,
  kindOfName,
  startedFile,
  unwrapped,
  withPlainProgram,
} from './commands.js';
import { commandLine, type Run } from './run.js';

export interface PlacedTask extends Task, Pick<TaskCall, 'overrides'> {
  path: string;
  /** Where it runs. */
  folder: string;
}

const MAX_DEPTH = 12;

export const taskKey = ({ path, name }: PlacedTask): string => `${path}#${name}`;

export function scriptTask(path: string, script: string, folder: string): PlacedTask {
  return { path, folder, name: nameOf(path), steps: [{ script, errexit: path.includes('.husky/') }] };
}

/** `inner` as started by `outer`: it counts only as far as both do. */
function through<Inner extends ScriptCommand>(
  outer: Pick<ScriptCommand, 'reach' | 'env' | 'enforced'>,
  inner: Inner,
): Inner {
  const [reach, env] = [Math.min(outer.reach, inner.reach), { ...outer.env, ...inner.env }];
  return { ...inner, reach, env, enforced: () => outer.enforced() && inner.enforced() };
}

const DELEGATES = /^(npm|pnpm|yarn|bun|turbo|nx|lerna|g?make|just|task|tox|nox|rake|composer|poe|uses)$/;
const IN_WORKSPACES = /^(-r|-ws|--(workspace|filter|recursive))/;

/** A call to a task that cannot be found is known by the task's name alone. */
function unresolved(run: Run): Run[] {
  // A loop starts test files by a pattern.
  if (!DELEGATES.test(run.id)) return [holdsTests(startedFile(run.words) ?? '') ? { ...run, kind: 'test' } : run];
  if (run.args.includes('--if-present') && !run.args.some((arg) => IN_WORKSPACES.test(arg))) return [];
  const named = run.args.filter(kindOfName).map((name) => ({ ...run, id: `task ${name}`, kind: kindOfName(name) }));
  return named.length > 0 ? named : [{ ...run, id: commandLine(run) }];
}

/** Follows tasks through the tasks and scripts that they call, in one tree, down to the programs that they start. */
export class Expander {
  /** The keys of the tasks that were entered. */
  readonly entered = new Set<string>();
  /** The project files that were started. */
  readonly started = new Set<string>();
  readonly #context: GuardContext;
  readonly #tree: Tree;
  readonly #tasks = new Map<string, Task[]>();
  readonly #runs = new Map<string, Run[]>();
  #depth = 0;

  constructor(context: GuardContext, tree: Tree) {
    this.#context = context;
    this.#tree = tree;
  }

  /** Calls must not overlap. */
  async expand(task: PlacedTask, args: readonly string[] = []): Promise<Run[]> {
    const key = JSON.stringify([taskKey(task), task.folder, args, task.overrides]);
    const known = this.#runs.get(key);
    if (known || this.#depth > MAX_DEPTH) return known ?? [];
    // A task that calls itself finds this.
    this.#runs.set(key, []);
    this.entered.add(taskKey(task));
    this.#depth++;
    const runs = new Map<string, Run>();
    const own = task.steps.findLast(({ script }) => !script.startsWith('npm run post'));
    for (const step of this.#isShadowed(task) ? [] : task.steps) {
      const script = step === own && args.length > 0 ? `${step.script} ${quoteWords(args)}` : step.script;
      for (const command of await this.#commands(task, { ...step, script })) {
        for (const run of await this.#follow(task, command)) {
          const placed = { ...run, via: commandLine(command), path: task.path, owner: task.name };
          runs.set([run.folder, run.id, commandLine(run), run.reach, run.kind && run.enforced()].join('\0'), placed);
        }
      }
    }
    this.#depth--;
    const all = [...runs.values()];
    // A task named like a check that starts no known one has its last real command for its check.
    const main = all.some(({ kind }) => kind) ? undefined : all.findLast(({ words }) => !isTrivial(words));
    if (main && !ciFormatOf(task.path)) main.kind = kindOfName(task.name);
    this.#runs.set(key, all);
    return all;
  }

  #isShadowed({ yieldsToFile, folder, name }: PlacedTask): boolean {
    const target = joinPath(folder, name);
    return !!yieldsToFile && this.#tree.paths().some((path) => path === target || path.startsWith(`${target}/`));
  }

  async #commands(task: PlacedTask, step: Step): Promise<ScriptCommand[]> {
    const read = (script: string): Promise<ScriptCommand[] | undefined> =>
      readOrNote(this.#context, `A script in ${task.path}`, () => dryRun(script, step));
    const lineByLine = async (): Promise<ScriptCommand[]> =>
      (await Promise.allSettled(step.script.split('\n').map(async (line) => dryRun(line)))).flatMap((line) =>
        line.status === 'fulfilled' ? line.value : [],
      );
    const frame = { reach: step.reach ?? REACH.always, env: step.env ?? {}, enforced: () => !step.tolerated };
    const start = joinPath(task.folder, step.folder?.includes('$') ? '' : (step.folder ?? ''));
    const commands = (await read(step.script)) ?? (await lineByLine());
    return commands.map((command) => through(frame, { ...command, folder: joinPath(start, command.folder) }));
  }

  async #follow(task: PlacedTask, command: ScriptCommand): Promise<Run[]> {
    const words = withPlainProgram(command.words);
    const run = {
      ...command,
      id: words[0] ?? '',
      args: words.slice(1),
      origin: taskKey(task),
      via: '',
      path: '',
      owner: '',
    };
    const known = identify(words);
    const inner = unwrapped(command.words);
    const wrapped = (): Promise<Run[]> => {
      const assignments = command.words.flatMap((word) => (/^\w+=/.test(word) ? [word.split(/=(.*)/s, 2)] : []));
      const env = { ...command.env, ...Object.fromEntries(assignments) };
      return inner ? this.#follow(task, { ...command, words: inner, env }) : Promise.resolve([]);
    };
    if (known) {
      const measures = known.tool.kind === 'coverage';
      const args = measures && inner ? known.args.slice(0, -inner.length) : known.args;
      return [
        { ...run, id: known.tool.id, kind: known.tool.kind, tool: known.tool, args },
        ...(measures ? await wrapped() : []),
      ];
    }
    if (isTrivial(words)) return [run];
    const called = (await this.#called(command, words)) ?? (await this.#inline(task, command, words));
    if (called) return called;
    const file = await this.#startedFile(task, command);
    if (file) return file.runs ?? [{ ...run, id: file.path, kind: kindOfFile(file.path) }];
    const viaWrapper = await wrapped();
    if (viaWrapper.some(({ kind }) => kind) || (inner && !/^(pnpm|yarn|bun)$/.test(run.id))) return viaWrapper;
    return unresolved(run);
  }

  /** `sh -c`, `eval` and `concurrently`. */
  async #inline(
    task: PlacedTask,
    command: ScriptCommand,
    [program = '', ...args]: string[],
  ): Promise<Run[] | undefined> {
    const inlined = /^(ba|z)?sh$/.test(program) && args.some((arg) => /^-[a-z]*c$/.test(arg));
    const parts = operands(args, /^(-n|--names|--success|-\w*o)$/).map((part) =>
      part.replace(/^(p?npm|yarn):/, 'run-s '),
    );
    const scripts =
      program === 'concurrently' ? parts : program === 'eval' ? [args.join(' ')] : inlined ? parts.slice(0, 1) : [];
    if (scripts.length === 0) return undefined;
    const steps = scripts.map((script) => ({ script, ...shellFlags(args) }));
    const runs = await this.expand({
      path: task.path,
      name: `inline ${scripts.join()}`,
      folder: command.folder,
      steps,
    });
    return runs.map((run) => through(command, { ...run, origin: taskKey(task) }));
  }

  async #startedFile(task: PlacedTask, command: ScriptCommand): Promise<{ path: string; runs?: Run[] } | undefined> {
    const named = startedFile(command.words)?.replace(/^\$(\(.*\)|\{.*\}|\w+)\//, '');
    if (!named || named.startsWith('/')) return undefined;
    const places = [command.folder, folderOf(task.path)].map((folder) => joinPath(folder, named));
    const [found] = this.#tree.read(places.filter((path) => !path.startsWith('..')));
    if (!found) return undefined;
    const [path, text] = found;
    this.started.add(path);
    if (!isShellScript(path, text) && !/^(ba|z)?sh$/.test(command.words[0] ?? '')) return { path };
    const position = command.words.findIndex((word) => word.endsWith(named));
    const options = { ...shellFlags(command.words.slice(0, position)), args: command.words.slice(position + 1) };
    const name = [nameOf(path), ...options.args].join(' ');
    const runs = await this.expand({ path, name, folder: command.folder, steps: [{ script: text, ...options }] });
    return { path, runs: runs.map((run) => through(command, run)) };
  }

  async #called(command: ScriptCommand, words: string[]): Promise<Run[] | undefined> {
    let runs: Run[] | undefined;
    for (const runner of TASK_RUNNERS) {
      for (const call of runner.calls(words)) {
        const caller = call.tolerated ? { ...command, enforced: () => false } : command;
        for (const task of await this.#find(runner, call, joinPath(command.folder, call.folder ?? ''))) {
          runs = [...(runs ?? []), ...(await this.expand(task, call.args)).map((run) => through(caller, run))];
        }
      }
    }
    return runs;
  }

  async #find(runner: TaskRunner, { name, overrides }: TaskCall, folder: string): Promise<PlacedTask[]> {
    if (folder.startsWith('..')) return [];
    // pnpm takes a regular expression, which is nearly always a prefix.
    const glob = name.replace(/^\/\^([\w:-]+).*\/$/, '$1*');
    const isCalled = glob.includes('*') ? picomatch(glob, { bash: true }) : (other: string) => other === name;
    for (const [path, text] of this.#tree.read(runner.files.map((file) => joinPath(folder, file)))) {
      const key = `${TASK_RUNNERS.indexOf(runner)} ${path} ${JSON.stringify(overrides)}`;
      const tasks =
        this.#tasks.get(key) ?? (await readOrNote(this.#context, path, () => runner.read(text, path, overrides))) ?? [];
      this.#tasks.set(key, tasks);
      if (tasks.length > 0)
        return tasks.filter((task) => isCalled(task.name)).map((task) => ({ ...task, path, folder, overrides }));
    }
    return [];
  }
}
