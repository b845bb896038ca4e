// `node --test` runs each file in a process of its own. That process records its tests, and the parent what broke.
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isWanted, ROLL_FOLDER, type Wanted } from '../protocol.js';
import { kindOfScript } from './node-script.js';
import { begin, escaped, failureOf, messageOf, type Recorder, realFile, safely } from './recorder.js';

interface TestEvent {
  name: string;
  nesting: number;
  file?: string;
  line?: number;
  message?: string;
  skip?: unknown;
  todo?: unknown;
  expectFailure?: unknown;
  details?: { type?: string; error?: { cause?: unknown; failureType?: string; exitCode?: unknown } };
}

interface Spawning {
  file: string;
  args: string[];
  envPairs: string[];
}

type Hear = (type: string, data: TestEvent) => void;

const RUNNER = 'node:test';
const carried = ['NODE_OPTIONS', ROLL_FOLDER].map((name) => `${name}=${process.env[name]}`);

const fileOf = (file: string): string => realFile(file.startsWith('file:') ? fileURLToPath(file) : file);

/** Reporters cannot be added without replacing the default one, so the stream that feeds them is tapped. */
function tapEvents(hear: Hear): void {
  const readable: { emit?: unknown } = require('node:stream').Readable.prototype;
  const inherited = Object.getPrototypeOf(readable);
  readable.emit = function emit(this: object, ...args: [unknown, TestEvent]): boolean {
    const [type, data] = args;
    if (typeof type === 'string' && type.startsWith('test:')) {
      // Now that its class is known, other streams can be left alone.
      Object.getPrototypeOf(this).emit = emit;
      delete readable.emit;
      safely(() => hear(type, data));
    }
    return inherited.emit.apply(this, args);
  };
}

function testsOf(recorder: Recorder, entry: string | undefined): Hear {
  const titles: string[] = [];
  return (type, { name, nesting, details, line, ...data }) => {
    if (type === 'test:start') titles[nesting] = name;
    if (type !== 'test:pass' && type !== 'test:fail') return;
    const error = details?.error;
    const skipped = [data.skip, data.todo, data.expectFailure].some((mark) => mark !== undefined && mark !== false);
    // A suite is listed only for what its tests cannot show: that it was skipped whole, or failed by itself.
    const isTelling = error ? error.failureType !== 'subtestsFailed' : data.skip !== undefined;
    if (details?.type === 'suite' && !isTelling) return;
    const declaredIn = data.file && fileOf(data.file);
    const file = entry ?? declaredIn;
    recorder.test({
      file,
      name: [...titles.slice(0, nesting), name],
      status: skipped ? 'skipped' : type === 'test:pass' ? 'passed' : 'failed',
      ...(error && failureOf(error.cause ?? error, file)),
      ...(declaredIn === file && { line }),
    });
  };
}

function narrow(spawning: Spawning, wanted: Wanted): void {
  const { args } = spawning;
  const file = realFile(args[args.length - 1] ?? '');
  const names = wanted[file] ?? [];
  if (!isWanted(wanted, file)) {
    const nothing = process.platform === 'win32' ? [process.execPath, '-e', '0'] : ['/bin/sh', '-c', ':'];
    Object.assign(spawning, { file: nothing[0], args: nothing });
    return;
  }
  // A second pattern would add to the user's. The outermost title is matched, as a subtest runs only inside its parent.
  const isFiltered = [...args, ...spawning.envPairs].some((arg) => arg.includes('--test-name-pattern'));
  if (isFiltered || names.some(([title]) => !title || title === basename(file))) return;
  args.splice(1, 0, ...names.map(([title = '']) => `--test-name-pattern=/^${escaped(title)}$/`));
}

/** In the process of one file under `node --test`. */
export function listenToTestFile(): void {
  const entry = realFile(process.argv[1] ?? '');
  const recorder = begin(RUNNER, null);
  const hear = testsOf(recorder, entry);
  let [declared, finished] = [false, false];
  if (recorder.wanted) recorder.say({ event: 'narrowed' });
  tapEvents((type, data) => {
    declared = true;
    finished ||= type === 'test:plan' && data.nesting === 0;
    hear(type, data);
  });
  process.on('exit', (code) =>
    safely(() => {
      const kind = declared || code !== 0 ? 'nothing' : kindOfScript(entry);
      if (kind === 'test') recorder.test({ file: entry, name: [basename(entry)], status: 'passed' });
      if (kind === 'helper') recorder.say({ event: 'padding' });
      // A file that never began is told of as broken.
      recorder.say({ event: 'end', complete: finished || !declared || code === 0 });
    }),
  );
}

/** In `node --test` itself, in a script that calls `run()`, and in a test file that is run directly. */
export function listenToNodeTest(): void {
  const isRunner = process.execArgv.includes('--test');
  const recorder = begin(RUNNER, process.execArgv);
  const hear = testsOf(recorder, isRunner || !process.argv[1] ? undefined : realFile(process.argv[1]));
  const complaints = new Map<string, string>();
  let [delegated, finished] = [false, false];

  const { prototype } = require('node:child_process').ChildProcess;
  const { spawn } = prototype;
  prototype.spawn = function (this: object, spawning: Spawning): unknown {
    safely(() => {
      if (!spawning.envPairs.some((pair) => pair.startsWith('NODE_TEST_CONTEXT=child'))) return;
      spawning.envPairs = [...spawning.envPairs.filter((pair) => !pair.startsWith('NODE_OPTIONS=')), ...carried];
      if (recorder.wanted && !delegated) recorder.say({ event: 'narrowed' });
      delegated = true;
      if (recorder.wanted) narrow(spawning, recorder.wanted);
    });
    return spawn.call(this, spawning);
  };

  tapEvents((type, data) => {
    finished ||= type === 'test:plan' && data.nesting === 0;
    const isFile = isRunner && data.nesting === 0 && data.file && realFile(data.name ?? '') === fileOf(data.file);
    if (!delegated && !isFile) return hear(type, data);
    const file = fileOf(data.file ?? '');
    if (type === 'test:stderr') complaints.set(file, (complaints.get(file) ?? '') + data.message);
    if (type !== 'test:fail' || realFile(data.name) !== file) return;
    const said = complaints.get(file) ?? messageOf(data.details?.error?.cause ?? data.details?.error);
    recorder.say({ event: 'broken', file, message: said.slice(Math.max(0, said.search(/^\w*Error\b/m))) });
  });
  process.on('exit', (code) => recorder.say({ event: 'end', complete: finished || code === 0 }));
}
