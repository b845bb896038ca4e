// `--reporter` would replace the configured reporters, so one is added to the running instance.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isWanted, type Wanted } from '../protocol.js';
import { begin, failureOf, messageOf, type Recorder, realFile, safely, titlePattern } from './recorder.js';

interface Task {
  name: string;
  mode: string;
  fails?: boolean;
  tasks?: Task[];
  location?: { line: number };
  result?: { state: string; errors?: unknown[] };
}

interface Filtered {
  testNamePattern?: RegExp;
}

type Specification = { moduleId?: string; 1?: string };

interface Vitest {
  config: Filtered & { bail?: number };
  configOverride: Filtered;
  reporters: object[];
  state: { getFiles(): (Task & { filepath: string; projectName?: string })[]; getUnhandledErrors(): unknown[] };
  runFiles(specifications: Specification[], ...rest: unknown[]): unknown;
}

/** `inherited` is the error of a hook around the task, for which vitest shows its tests as skipped. */
function record(recorder: Recorder, file: string, task: Task, name: string[], inherited?: unknown): void {
  const { state, errors: [own] = [] } = task.result ?? {};
  if (task.tasks) {
    const began = task.tasks.some(({ result }) => result?.state === 'pass' || result?.state === 'fail');
    for (const each of task.tasks)
      record(recorder, file, each, [...name, each.name], began ? inherited : (own ?? inherited));
    if (own && (began || task.tasks.length === 0)) recorder.say({ event: 'broken', file, message: messageOf(own) });
    return;
  }
  const error = state === 'fail' ? (own ?? 'failed') : task.mode === 'todo' ? undefined : inherited;
  if (!error && (state === 'run' || (!state && task.mode === 'run'))) return;
  const status = error ? 'failed' : state === 'pass' && !task.fails ? 'passed' : 'skipped';
  recorder.test({
    file,
    name,
    status,
    ...(error ? failureOf(error, file) : {}),
    ...(task.location && { line: task.location.line }),
  });
}

function recordAll(recorder: Recorder, { state, config }: Vitest): void {
  const files = state.getFiles().sort((a, b) => (a.filepath < b.filepath ? -1 : 1));
  files.forEach((each, at) => {
    const isShared = [files[at - 1], files[at + 1]].some((other) => other?.filepath === each.filepath);
    record(recorder, realFile(each.filepath), each, isShared ? [`[${each.projectName}]`] : []);
  });
  for (const error of state.getUnhandledErrors()) recorder.say({ event: 'broken', message: messageOf(error) });
  recorder.say({ event: 'end', complete: !(config.bail && files.some(({ result }) => result?.state === 'fail')) });
}

function narrow(vitest: Vitest, wanted: Wanted): void {
  const { runFiles, config, configOverride } = vitest;
  vitest.runFiles = (specifications, ...rest) => {
    const kept = specifications.filter((each) => isWanted(wanted, realFile(each.moduleId ?? each[1] ?? '')));
    return runFiles.call(vitest, kept, ...rest);
  };
  const pattern = titlePattern(wanted, config.testNamePattern?.source);
  if (pattern) configOverride.testNamePattern = new RegExp(pattern, config.testNamePattern?.flags);
}

const moduleWithClass = (dist: string): string | undefined =>
  safely(() => readdirSync(join(dist, 'chunks')))
    ?.filter((name) => name.startsWith('cli-api.'))
    .map((name) => join(dist, 'chunks', name))
    .find((file) => /^export \{.* Vitest as /m.test(readFileSync(file, 'utf8')));

/** `dist` is that folder of the vitest that is starting. */
export function listenToVitest(dist: string): void {
  let adopted = false;
  const adopt = (vitest: Vitest): void => {
    if (adopted) return;
    adopted = true;
    const recorder = begin('vitest');
    let recorded = false;
    const finish = (): void => {
      if (!recorded) safely(() => recordAll(recorder, vitest));
      recorded = true;
    };
    vitest.reporters.push({ onFinished: finish, onTestRunEnd: finish });
    if (!recorder.wanted) return;
    narrow(vitest, recorder.wanted);
    recorder.say({ event: 'narrowed' });
  };

  // Newer versions export the class itself. In older ones, the built-in reporters are handed the instance.
  const patch = (exported: unknown): void => {
    const { name, prototype } = Object(exported);
    const method = name === 'Vitest' ? 'start' : 'onInit';
    const original = prototype?.[method];
    if (typeof original !== 'function') return;
    prototype[method] = function (this: Vitest, ...args: Vitest[]): unknown {
      safely(() => adopt(method === 'start' ? this : (args[0] as Vitest)));
      return original.apply(this, args);
    };
  };
  // The command line loads the same module, and has its configuration to read before it uses it.
  import(pathToFileURL(moduleWithClass(dist) ?? join(dist, 'reporters.js')).href)
    .then((module) => Object.values(module).forEach(patch))
    .catch(() => {});
}
