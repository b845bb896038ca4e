// Mocha has room for one reporter, so this listens to the runner's events beside it.
import { type HeardTest, isWanted, type Wanted } from '../protocol.js';
import { begin, failureOf, hasBegun, messageOf, type Recorder, realFile, safely } from './recorder.js';

interface Runnable {
  type?: string;
  file?: string;
  parent?: Suite;
  titlePath(): string[];
}

interface Suite {
  tests?: Runnable[];
  suites?: Suite[];
  on(event: 'pre-require', hear: (context: unknown, file: string) => void): void;
}

interface Runner {
  on(event: string, hear: (runnable: Runnable, error: unknown) => void): void;
}

export interface Mocha {
  suite: Suite;
  files: string[];
  options: { bail?: boolean; dryRun?: boolean; parallel?: boolean };
  loadFiles(...args: unknown[]): unknown;
  loadFilesAsync?(...args: unknown[]): Promise<unknown>;
  run(...args: unknown[]): Runner;
}

const identityOf = (test: Runnable): Pick<HeardTest, 'file' | 'name'> => ({
  file: test.file ? realFile(test.file) : undefined,
  name: test.titlePath(),
});

const suitesIn = (suite: Suite): Suite[] => [suite, ...(suite.suites ?? []).flatMap(suitesIn)];

/** Every file is still loaded, as any of them may hold hooks for all. */
function narrow(mocha: Mocha, wanted: Wanted): void {
  if (mocha.options.parallel) mocha.files = mocha.files.filter((file) => isWanted(wanted, realFile(file)));
  for (const suite of suitesIn(mocha.suite)) {
    suite.tests = suite.tests?.filter((test) => isWanted(wanted, identityOf(test).file, test.titlePath()));
  }
}

function hear(recorder: Recorder, runner: Runner, mocha: Mocha): void {
  const heard = new Set<Runnable>();
  let stopped = false;
  const record = (test: Runnable, status: HeardTest['status'], error?: unknown): void => {
    const identity = identityOf(test);
    heard.add(test);
    recorder.test({ ...identity, status, ...(status === 'failed' && failureOf(error, identity.file)) });
  };
  const fail = (runnable: Runnable, error: unknown): void => {
    stopped ||= Boolean(mocha.options.bail);
    if (runnable.type !== 'hook') {
      record(runnable, 'failed', error);
      return;
    }
    // A hook that fails takes the rest of its suite with it.
    const rest = runnable.parent ? suitesIn(runnable.parent).flatMap(({ tests = [] }) => tests) : [];
    const lost = rest.filter((test) => !heard.has(test));
    for (const test of lost) record(test, 'failed', error);
    if (lost.length === 0)
      recorder.say({ event: 'broken', file: identityOf(runnable).file, message: messageOf(error) });
    stopped ||= Boolean(mocha.options.parallel);
  };
  runner.on('pass', (test) => safely(() => record(test, mocha.options.dryRun ? 'skipped' : 'passed')));
  runner.on('pending', (test) => safely(() => record(test, 'skipped')));
  runner.on('fail', (runnable, error) => safely(() => fail(runnable, error)));
  runner.on('end', () => recorder.say({ event: 'end', complete: !stopped }));
}

export function listenToMocha(prototype: Mocha): void {
  const { loadFiles, loadFilesAsync, run } = prototype;
  const recorders = new WeakMap<Mocha, Recorder>();
  let loading: string | undefined;
  /** Only the first instance is heard. Any other is one that a test made. */
  const recorderOf = (mocha: Mocha): Recorder | undefined => {
    if (!hasBegun()) {
      const recorder = begin('mocha');
      recorders.set(mocha, recorder);
      if (recorder.wanted) recorder.say({ event: 'narrowed' });
      mocha.suite.on('pre-require', (_, file) => {
        loading = file ? realFile(file) : undefined;
      });
    }
    return recorders.get(mocha);
  };
  const rethrow = (recorder: Recorder | undefined, error: unknown): never => {
    safely(() => recorder?.say({ event: 'broken', file: loading, message: messageOf(error) }));
    throw error;
  };

  prototype.loadFiles = function (...args) {
    const recorder = safely(() => recorderOf(this));
    try {
      return loadFiles.apply(this, args);
    } catch (error) {
      return rethrow(recorder, error);
    }
  };
  if (loadFilesAsync)
    prototype.loadFilesAsync = function (...args) {
      const recorder = safely(() => recorderOf(this));
      return loadFilesAsync.apply(this, args).catch((error) => rethrow(recorder, error));
    };
  prototype.run = function (...args) {
    const recorder = safely(() => recorderOf(this));
    safely(() => recorder?.wanted && narrow(this, recorder.wanted));
    const runner = run.apply(this, args);
    safely(() => recorder && hear(recorder, runner, this));
    return runner;
  };
}
