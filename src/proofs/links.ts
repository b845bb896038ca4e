// Ties the tests that a runner named to the tests that the guards read, and to their findings.
import type { TestRun } from '../checks/roll/model.js';
import type { Finding, GuardContext } from '../guards/rule.js';
import { type TestHistory, testHistories } from '../guards/tracking/history.js';
import type { PlacedTest } from '../guards/tracking/tests.js';
import { groupBy } from '../system/group.js';

/** What the source may call a test: its title, that without parameters or modules, or the function around a subtest. */
function titlesOf({ name, runner }: TestRun): string[] {
  const last = name.at(-1) ?? '';
  const bare = last.replace(/\[.*\]$|\(.*\)$/s, '').replace(/.*::/, '');
  return [...new Set([last, bare, ...(runner.startsWith('go') ? (name[0]?.split('/', 1) ?? []) : [])])];
}

const spans = ({ source, at }: PlacedTest, line = 0): boolean =>
  source.lineOf(at) <= line && line <= source.lineOf({ start: at.end });

type Side = 'before' | 'after';

export class Links {
  readonly #byTitle: Record<Side, Map<string, TestHistory[]>>;
  readonly #byPath: Map<string, TestHistory[]>;

  constructor(all: TestHistory[]) {
    const histories = all.filter(({ before, after }) => !(before ?? after)?.isHelper);
    const index = (side: Side): Map<string, TestHistory[]> =>
      groupBy(histories, (history) => `${history[side]?.file.path}\0${history[side]?.title}`);
    this.#byTitle = { before: index('before'), after: index('after') };
    this.#byPath = groupBy(histories, ({ before, after }) => (after ?? before)?.file.path ?? '');
  }

  static async of(guards: GuardContext): Promise<Links> {
    return new Links(await testHistories(guards));
  }

  /** Undefined if its file did not change, was not parsed, or makes the title up as it runs. */
  historyOf(test: TestRun, side: Side): TestHistory | undefined {
    const paths = test.file === undefined ? [...this.#byPath.keys()] : [test.file];
    const namesakes = paths.flatMap((path) =>
      titlesOf(test).flatMap((title) => this.#byTitle[side].get(`${path}\0${title}`) ?? []),
    );
    const shared = (history: TestHistory): number =>
      (history[side]?.suites ?? []).reduce((sum, suite) => sum + (test.name.includes(suite) ? 1 : -1), 0);
    return namesakes.reduce<TestHistory | undefined>(
      (best, next) => (best && shared(best) >= shared(next) ? best : next),
      undefined,
    );
  }

  holdsTests(path: string): boolean {
    return this.#byPath.has(path);
  }

  /** A file whose tests the guards all saw go. */
  isGone(path = ''): boolean {
    return this.#byPath.get(path)?.every(({ after }) => !after) ?? false;
  }

  /** How many tests the guards saw go or stop, less those that they saw come. */
  countStopped(): number {
    const runs = (test?: PlacedTest): number => Number(test?.stops.length === 0);
    return [...this.#byPath.values()].flat().reduce((sum, { before, after }) => sum + runs(before) - runs(after), 0);
  }

  /** The one test that a finding points into. */
  subjectOf({ rule, path, line }: Finding): TestHistory | undefined {
    const histories = this.#byPath.get(path) ?? [];
    return rule === 'test-deleted'
      ? histories.find(({ before, after }) => !after && before && before.source.lineOf(before.at) === line)
      : histories.findLast(({ after }) => after && spans(after, line));
  }
}

export function lineOf(history: TestHistory | undefined): number | undefined {
  const test = history?.after ?? history?.before;
  return test?.source.lineOf(test.at);
}
