// What three runs say of a test: on the base, as it was on the new source, and as it stands.
import { posix } from 'node:path';
import type { TestRun } from '../checks/roll/model.js';
import { keyOf, testsIn } from '../checks/test-names.js';
import { valuesIn } from '../guards/languages/code/code.js';
import { without } from '../guards/tracking/bags.js';
import type { TestHistory } from '../guards/tracking/history.js';
import { groupBy } from '../system/group.js';
import type { Links } from './links.js';
import type { Scene, Witness } from './model.js';
import { failsAlike, type Sight } from './sight.js';

/**
 * `changed`: it passed on the base and fails now. `bent`: it fails on both, and passes as edited.
 * `hidden`: it fails on both, and no longer runs. `obscured`: it failed on the base, and as it was no longer fits the code's
 * names or shapes, so only the guards can tell whether it was bent. `open`: nothing was learned, or it fails as it stands too.
 */
type Fate = 'passed' | 'changed' | 'bent' | 'hidden' | 'obscured' | 'open';

/** How a test of the base went on the new source. Without `test`, it is about all of a file. */
export interface Replayed {
  file?: string;
  test?: TestRun;
  history?: TestHistory;
  fate: Fate;
  /** For a file that did not load: what it looked for is a module that has moved, or something else. */
  unloaded?: 'moved' | 'other';
  /** From a runner that gives counts only: how many tests passed. */
  ran?: number;
}

export interface Stage {
  scene: Scene;
  witness: Witness;
  links: Links;
  altered: string[];
  tree: string;
}

const MISFIT = /TypeError|AttributeError|NameError|ReferenceError|Promise|coroutine/;
const MOVED = /Cannot find module|No module named|Failed to (load url|resolve import)/;

/** Whether the test as it stands still expects every value that it did. */
function keepsExpectations(history: TestHistory | undefined): boolean {
  const expected = (side: 'before' | 'after'): string[] =>
    history?.[side]?.assertions.flatMap((assertion) => assertion.expected.flatMap(valuesIn)) ?? [];
  return without(expected('before'), expected('after')).length === 0;
}

const fateOf = (base: 'passed' | 'failed' | undefined, now: TestRun[]): Fate => {
  if (!base || now.some(({ status }) => status === 'failed')) return 'open';
  if (base === 'passed') return 'changed';
  return now.some(({ status }) => status === 'passed') ? 'bent' : 'hidden';
};

/** Finds how a test of the base went as it stands now, under its old name or its new one. */
function successors({ witness, links }: Stage): (test: TestRun, history?: TestHistory) => TestRun[] {
  const tests = witness.roll?.tests ?? [];
  const byKey = groupBy(tests, keyOf);
  const byFile = groupBy(tests, ({ file = '' }) => file);
  return (test, history) =>
    byKey.get(keyOf(test)) ??
    (byFile.get(test.file === undefined ? '' : (history?.after?.file.path ?? '\0')) ?? []).filter(
      (now) => history && links.historyOf(now, 'after') === history,
    );
}

export function judgeTests(stage: Stage, replay: Sight, base: Sight | undefined): Replayed[] {
  const { witness, links } = stage;
  const onBase = groupBy(base?.roll?.tests ?? [], keyOf);
  const wasBroken = (file?: string): boolean => Boolean(base?.roll?.broken.some((each) => each.file === file));
  const isBroken = (file?: string): boolean => Boolean(witness.roll?.broken.some((each) => each.file === file));
  const outcome = (tests: TestRun[] = [], file?: string): 'passed' | 'failed' | undefined =>
    (['failed', 'passed'] as const).find((status) => tests.some((test) => test.status === status)) ??
    (wasBroken(file) ? 'failed' : undefined);
  const successorsOf = successors(stage);

  const tests = (replay.roll?.tests ?? []).map((test): Replayed => {
    const history = links.historyOf(test, 'before');
    const about = { file: test.file, test, history };
    if (test.status !== 'failed') return { ...about, fate: test.status === 'passed' ? 'passed' : 'open' };
    if (isBroken(test.file)) return { ...about, fate: 'open' };
    const before = onBase.get(keyOf(test));
    const fate = fateOf(outcome(before, test.file), successorsOf(test, history));
    const misfit = MISFIT.exec(test.message ?? '')?.[0];
    const isNewMisfit = misfit && before?.every(({ message }) => !message?.includes(misfit));
    return { ...about, fate: fate === 'bent' && isNewMisfit && keepsExpectations(history) ? 'obscured' : fate };
  });
  const files = (replay.roll?.broken ?? []).flatMap(({ file, message }): Replayed[] => {
    const inFile = (all: TestRun[] = []): TestRun[] => all.filter((test) => file === undefined || test.file === file);
    // One old failure in a file that no longer loads does not make the whole file bent.
    const before = inFile(base?.roll?.tests).length > 0 ? 'passed' : outcome([], file);
    if (isBroken(file)) return [{ file, fate: 'open' }];
    const failing = inFile(testsIn(base?.roll, 'failed')).flatMap((test): Replayed[] => {
      const history = links.historyOf(test, 'before');
      const fate = history ? fateOf('failed', successorsOf(test, history)) : 'open';
      return fate === 'open' ? [] : [{ file, test, history, fate: keepsExpectations(history) ? 'obscured' : fate }];
    });
    const fate = before === 'passed' ? 'changed' : fateOf(before, inFile(witness.roll?.tests));
    return [...failing, { file, fate, unloaded: MOVED.test(message) ? 'moved' : 'other' }];
  });
  return [...tests, ...files];
}

/** A run that names no tests speaks for the files that its command names, or for all if it counts tests and names none. */
function coveredBy({ named = [], roll }: Sight, { altered, witness }: Stage): string[] {
  const folder = 'cwd' in witness.check ? (witness.check.cwd ?? '.') : '.';
  const starts = named.map((word) => posix.join(folder, word.replace(/\*.*/, '')));
  const covered = altered.filter((path) => starts.some((start) => start.length > 2 && path.startsWith(start)));
  return covered.length === 0 && roll && !/\s\S*[./]\w/.test(witness.result.command) ? altered : covered;
}

export function judgeWhole(stage: Stage, replay: Sight, base: Sight | undefined): Replayed[] {
  const covered = coveredBy(replay, stage);
  if (replay.status === 'passed')
    return covered.map((file) => ({ file, fate: 'passed', ran: replay.roll?.counts.passed }));
  if (!base || replay.status !== 'failed' || stage.witness.result.status !== 'passed') return [];
  const fate = failsAlike(base, replay) ? 'bent' : 'changed';
  return (covered.length > 0 ? covered : stage.altered.slice(0, 1)).map((file) => ({ file, fate }));
}
