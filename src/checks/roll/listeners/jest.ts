// A reporter cannot be added by configuration without replacing the default one, so it is given to the scheduler.
import { isWanted } from '../protocol.js';
import { begin, failureOf, hasBegun, type Recorder, realFile, safely, titlePattern } from './recorder.js';

interface FileResult {
  testFilePath: string;
  testExecError?: { message?: string; stack?: string };
  testResults: {
    ancestorTitles: string[];
    title: string;
    status: string;
    failing?: boolean;
    failureMessages: string[];
    location?: { line: number } | null;
  }[];
}

interface Scheduler {
  _globalConfig: { testNamePattern?: string };
  addReporter(reporter: object): void;
  scheduleTests(files: { path: string }[], ...rest: unknown[]): Promise<unknown>;
}

export interface JestCore {
  createTestScheduler?(config: object, ...contexts: object[]): Promise<Scheduler>;
  /** Before version 27. */
  TestScheduler?: { prototype: Scheduler };
}

function record(recorder: Recorder, { testFilePath, testExecError, testResults }: FileResult): void {
  const file = realFile(testFilePath);
  if (testExecError)
    recorder.say({ event: 'broken', file, message: testExecError.message || `${testExecError.stack}` });
  for (const { ancestorTitles, title, status, failing, failureMessages, location } of testResults) {
    recorder.test({
      file,
      name: [...ancestorTitles, title],
      status: status === 'failed' ? 'failed' : status === 'passed' && !failing ? 'passed' : 'skipped',
      ...(status === 'failed' && failureOf(failureMessages[0], file)),
      ...(location && { line: location.line }),
    });
  }
}

function patch(prototype: Scheduler): void {
  const { scheduleTests } = prototype;
  prototype.scheduleTests = function (all, ...rest) {
    let files = all;
    safely(() => {
      if (hasBegun()) return;
      const recorder = begin('jest');
      const { wanted } = recorder;
      if (wanted) {
        files = all.filter(({ path }) => isWanted(wanted, realFile(path)));
        const given = this._globalConfig.testNamePattern;
        this._globalConfig = { ...this._globalConfig, testNamePattern: titlePattern(wanted, given) ?? given };
        recorder.say({ event: 'narrowed' });
      }
      let left = files.length;
      this.addReporter({
        onTestResult(_: unknown, result: FileResult): void {
          left--;
          safely(() => record(recorder, result));
        },
        onRunComplete: () => recorder.say({ event: 'end', complete: left <= 0 }),
        getLastError: () => undefined,
      });
    });
    return scheduleTests.call(this, files, ...rest);
  };
}

export function listenToJest(core: JestCore): void {
  if (core.TestScheduler) patch(core.TestScheduler.prototype);
  // Only a factory is exported, so an idle scheduler is made for the sake of its prototype.
  else
    core
      .createTestScheduler?.({ reporters: [] }, {}, {})
      .then((scheduler) => patch(Object.getPrototypeOf(scheduler)))
      .catch(() => {});
}
