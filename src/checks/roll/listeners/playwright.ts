// Playwright adds the reporter that PW_TEST_REPORTER names to those that are configured.
import { type HeardTest, isWanted } from '../protocol.js';
import { begin, messageOf, type Recorder, realFile, safely } from './recorder.js';

interface Test {
  title: string;
  parent: Suite;
  location: { file: string; line: number };
  expectedStatus: string;
  results: { status: string; error?: unknown }[];
  outcome(): 'skipped' | 'expected' | 'unexpected' | 'flaky';
  titlePath(): string[];
}

interface Suite {
  type?: string;
  parent?: Suite;
  location?: { file: string };
  allTests(): Test[];
}

function identityOf(test: Test): Pick<HeardTest, 'file' | 'name'> {
  const [, project, , ...titles] = test.titlePath();
  let suite = test.parent;
  while (suite.parent?.parent?.parent) suite = suite.parent;
  return {
    file: realFile((suite.location ?? test.location).file),
    name: project ? [`[${project}]`, ...titles] : titles,
  };
}

export class PlaywrightReporter {
  private readonly recorder: Recorder = begin('playwright');
  private suite: Suite | undefined;

  constructor() {
    delete process.env.PW_TEST_REPORTER;
  }

  printsToStdio(): boolean {
    return false;
  }

  /** Older versions never call this, and are not narrowed. */
  preprocess({ suite, testRun }: { suite: Suite; testRun: { exclude(test: Test): void } }): void {
    const { wanted, say } = this.recorder;
    if (!wanted) return;
    say({ event: 'narrowed' });
    safely(() => {
      for (const test of suite.allTests()) {
        const { file, name } = identityOf(test);
        // The tests of a setup project refuse to be left out.
        if (!isWanted(wanted, file, name)) safely(() => testRun.exclude(test));
      }
    });
  }

  onBegin(_: unknown, suite: Suite): void {
    this.suite = suite;
  }

  onError(error: { message?: string; location?: { file: string } }): void {
    if (/^Error: No tests found/.test(error.message ?? '')) return;
    const message = messageOf(error);
    const file = /(?<![^\s(])[^\s(]+\.(?:spec|test)\.[cm]?[jt]sx?(?=:\d)/.exec(message)?.[0] ?? error.location?.file;
    this.recorder.say({ event: 'broken', file: file && realFile(file), message });
  }

  onEnd({ status }: { status: string }): void {
    safely(() => {
      const tests = this.suite?.allTests() ?? [];
      // After a failure that stops the run or a serial group, the rest show as skipped without having asked for it.
      const reached = tests.filter((test) => test.outcome() !== 'skipped' || test.expectedStatus === 'skipped');
      for (const test of reached) {
        const failed = test.outcome() === 'unexpected';
        this.recorder.test({
          ...identityOf(test),
          status: failed ? 'failed' : test.expectedStatus === 'passed' ? 'passed' : 'skipped',
          line: test.location.line,
          message: failed ? messageOf(test.results[test.results.length - 1]?.error ?? 'failed') : undefined,
        });
      }
      const complete = status === 'passed' || (tests.length > 0 && reached.length === tests.length);
      this.recorder.say({ event: 'end', complete });
    });
  }
}
