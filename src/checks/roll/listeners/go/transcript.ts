import type { TestStatus } from '../../model.js';

/** A line of `go test -json`. */
export interface GoEvent {
  Action: string;
  Package?: string;
  ImportPath?: string;
  FailedBuild?: string;
  Test?: string;
  Output?: string;
}

interface GoTest {
  status?: TestStatus;
  /** Its `--- FAIL:` line, or the like. */
  verdict?: string;
  logs: string[];
  /** All that it wrote, logged or printed. */
  output: string;
  children: GoTest[];
}

const STATUSES: Record<string, TestStatus> = { pass: 'passed', fail: 'failed', skip: 'skipped' };

/** One package's events, kept so as to print what `go test` prints without `-json`. */
export class Transcript {
  readonly tests = new Map<string, GoTest>();
  status: TestStatus | undefined;
  /** A test stands for its verdict and those of its subtests. */
  private readonly parts: (string | GoTest)[] = [];
  private readonly verbose: boolean;
  private readonly isListed: boolean;

  constructor(verbose: boolean, isListed: boolean) {
    this.verbose = verbose;
    this.isListed = isListed;
  }

  add({ Action, Test, Output }: GoEvent): void {
    const test = Test ? this.testNamed(Test) : undefined;
    if (Output === undefined) (test ?? this).status = STATUSES[Action];
    else if (!test) this.parts.push(Output);
    else if (/^ *--- (?:PASS|FAIL|SKIP): /.test(Output) && Output.includes(`: ${Test} (`)) {
      test.verdict = Output.trimStart();
      if (!Test?.includes('/')) this.parts.push(test);
    } else if (/^=== (?:RUN|PAUSE|CONT|NAME) /.test(Output)) {
      if (this.verbose) this.parts.push(Output);
    } else {
      test.output += Output;
      // Go hands a long line over in pieces.
      const isLog = Output.startsWith('    ') || test.logs[test.logs.length - 1]?.endsWith('\n') === false;
      (isLog && !this.verbose ? test.logs : this.parts).push(Output);
    }
  }

  /** Given a list of packages, Go shows just the last line of one that passed. */
  text(): string {
    const shown =
      this.isListed && !this.verbose && this.status && this.status !== 'failed' ? this.parts.slice(-1) : this.parts;
    return shown.map((part) => (typeof part === 'string' ? part : this.verdicts(part, ''))).join('');
  }

  private verdicts({ verdict, logs, children }: GoTest, indent: string): string {
    if (!verdict || !(this.verbose || verdict.startsWith('--- FAIL'))) return '';
    const own = (verdict + logs.join('')).replace(/^(?=.)/gm, indent);
    return own + children.map((child) => this.verdicts(child, `${indent}    `)).join('');
  }

  private testNamed(name: string): GoTest {
    const known = this.tests.get(name);
    if (known) return known;
    const test: GoTest = { logs: [], output: '', children: [] };
    // A subtest's own name may hold slashes.
    let parent = name;
    while (parent && !this.tests.has(parent)) parent = parent.slice(0, Math.max(0, parent.lastIndexOf('/')));
    this.tests.get(parent)?.children.push(test);
    this.tests.set(name, test);
    return test;
  }
}
