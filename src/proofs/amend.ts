// What the proofs do to the findings. One weakened test stays one finding, under the id that the guards gave it.
import type { TestRun } from '../checks/roll/model.js';
import { keyOf } from '../checks/test-names.js';
import type { Contract, Level } from '../contract/model.js';
import type { Finding, GuardContext, Sighting } from '../guards/rule.js';
import { toFindings } from '../guards/run.js';
import { testHistories } from '../guards/tracking/history.js';
import { productChange } from '../guards/tracking/product.js';
import { bodyPrint } from '../guards/tracking/tests.js';
import { groupBy } from '../system/group.js';
import { clip, listSome } from '../system/text.js';
import type { Replayed } from './fates.js';
import { type Links, lineOf } from './links.js';

export interface Place {
  guards: GuardContext;
  links: Links;
  /** Where to point when a test has no file. */
  fallbackPath: string;
}

/** Deletion and loosening: harmless for now if the test as it was still passes. */
const LESSENING = new Set([
  ...['test-deleted', 'test-rows-dropped', 'test-data-changed', 'assertion-removed', 'assertion-loosened'],
  ...['assertion-disarmed', 'expected-changed', 'snapshot-rewritten', 'subject-mocked'],
]);
/** These block because the code seemed not to have changed, which a changed result refutes. */
const RESTATING = new Set(['expected-changed', 'snapshot-rewritten', 'test-data-changed']);
const REMOVING = new Set(['test-deleted', 'test-rows-dropped', 'assertion-removed']);
export const STOPPING = new Set(['test-skipped', 'test-undiscovered', 'test-focused']);

export const quoted = (tests: readonly TestRun[]): string =>
  listSome([...new Set(tests.map(({ name }) => `"${clip(name.at(-1) ?? '', 80)}"`))]);

export const levelOf = ({ guards }: Contract, rule: string, usual: Level): Level | 'off' => guards[rule] ?? usual;

export function raise(
  policy: Contract,
  rule: string,
  usual: Level,
  sightings: Sighting[],
  proof: Finding['proof'],
): Finding[] {
  const setting = policy.guards[rule];
  if (setting === 'off') return [];
  return toFindings(rule, sightings, ({ level }) => setting ?? level ?? usual).map((finding) => ({
    ...finding,
    proof,
  }));
}

/** The message's first sentence says what happened. The rest is advice, which a proof may outdate. */
export const restated = ({ message }: Finding, rest: string): string =>
  `${/^.*?\.(?= [A-Z][^"]*$)/s.exec(message)?.[0] ?? message} ${rest}`;

export const STILL_PASSES = 'As it was, it still passes on the new code, so the edit hides no failure.';
const WAS_BENT = 'failed on the base and still fails without the edit. Restore the test and fix the code.';
const WAS_BROKEN = 'passed on the base and fails on the new code. Restore the test and fix the code.';
const changedAdvice = (refactor: boolean): string =>
  refactor
    ? 'passed on the base and fails on the new code, and behaviour must not change. Restore the test and fix the code.'
    : 'passed on the base and fails on the new code, so behaviour changed.';

/** An intended change of behaviour takes code away, or comes with a check of what holds now. */
async function looksIntended(guards: GuardContext): Promise<boolean> {
  if ((await testHistories(guards)).some(({ gained }) => gained.some(({ flaw }) => !flaw))) return true;
  const { removed, lostText, addedText, isReworked } = await productChange(guards);
  return (
    isReworked ||
    removed.size > 0 ||
    lostText.split('\n').length > addedText.split('\n').length ||
    lostText.length > 2 * addedText.length
  );
}

function amended(finding: Finding, outcomes: Replayed[], policy: Contract, isIntended: boolean): Finding {
  const fates = new Set(outcomes.map(({ fate }) => fate));
  const refactor = policy.changes.behaviour === 'unchanged';
  const lowered = policy.guards[finding.rule] === 'block' ? 'block' : 'review';
  const bentLevel = levelOf(policy, 'test-bent', 'block');
  if ((fates.has('bent') || fates.has('hidden') || fates.has('obscured')) && bentLevel !== 'off') {
    const level = bentLevel === 'block' ? 'block' : finding.level;
    return { ...finding, level, proof: 'bent', message: restated(finding, `It ${WAS_BENT}`) };
  }
  if (fates.has('changed')) {
    // A file that no longer loads says nothing of any one test in it.
    if (outcomes.every(({ unloaded }) => unloaded)) return refactor ? { ...finding, level: 'block' } : finding;
    const hidesBreakage = REMOVING.has(finding.rule) && !isIntended && !policy.guards[finding.rule];
    const blocks = refactor || hidesBreakage || policy.guards['behaviour-changed'] === 'block';
    const level = blocks ? 'block' : RESTATING.has(finding.rule) ? lowered : finding.level;
    return {
      ...finding,
      level,
      proof: 'changed',
      message: restated(
        finding,
        `As it was, it ${level === 'block' && !refactor ? WAS_BROKEN : changedAdvice(refactor)}`,
      ),
    };
  }
  const passes = fates.size === 1 && fates.has('passed');
  return passes ? { ...finding, level: lowered, proof: 'passes', message: restated(finding, STILL_PASSES) } : finding;
}

function sightingsOf(replayed: Replayed[], says: string, { guards, fallbackPath }: Place): Sighting[] {
  const contents = new Map(guards.change.files.map(({ path, after }) => [path, after?.oid]));
  return [...groupBy(replayed, ({ history, file }) => history?.after?.file.path ?? file ?? fallbackPath)].map(
    ([path, group]) => {
      const tests = group.flatMap(({ test }) => test ?? []);
      const subject = tests.length > 0 ? `the test ${quoted(tests)}` : 'this file';
      const edits = group.map(({ test, history }) => [
        test && keyOf(test),
        history ? history.after && bodyPrint(history.after) : contents.get(path),
      ]);
      return {
        path,
        line: lineOf(group[0]?.history) ?? tests[0]?.line,
        message: `As it was, ${subject} ${says}`,
        identity: JSON.stringify(edits),
      };
    },
  );
}

/** Holds the findings against the replay, and adds one for each outcome that none of them covers. */
export async function applyReplay(
  findings: Finding[],
  replayed: Replayed[],
  place: Place,
  reported: ReadonlySet<string> = new Set(),
): Promise<Finding[]> {
  const isIntended = !replayed.some(({ fate }) => fate === 'changed') || (await looksIntended(place.guards));
  const {
    links,
    guards: { policy },
  } = place;
  const byFile = groupBy(replayed, ({ file = '' }) => file);
  const covered = new Set<Replayed>();
  const about = (finding: Finding): Replayed[] => {
    const subject = links.subjectOf(finding);
    const path = subject?.before?.file.path ?? finding.path;
    const inFile = byFile.get(path) ?? byFile.get('');
    // A helper or a fixture bears on every test that was replayed for it.
    if (!subject?.before)
      return subject
        ? []
        : (inFile ??
            (finding.rule === 'test-deleted' || links.holdsTests(path) ? [] : replayed.filter(({ test }) => test)));
    const own = inFile?.filter(({ history }) => history === subject) ?? [];
    return own.length > 0 ? own : (inFile?.filter(({ history }) => !history) ?? []);
  };
  const held = findings.map((finding) => {
    if (!LESSENING.has(finding.rule) && !STOPPING.has(finding.rule)) return finding;
    const outcomes = about(finding);
    for (const outcome of outcomes) covered.add(outcome);
    return STOPPING.has(finding.rule) ? finding : amended(finding, outcomes, policy, isIntended);
  });

  const uncovered = (fate: Replayed['fate']): Replayed[] =>
    replayed.filter(
      (each) => each.fate === fate && !covered.has(each) && !(each.test && reported.has(keyOf(each.test))),
    );
  const refactor = policy.changes.behaviour === 'unchanged';
  const [moved, changed] = [true, false].map((isMoved) =>
    uncovered('changed').filter(({ unloaded }) => (unloaded === 'moved') === isMoved),
  );
  return [
    ...held,
    ...raise(policy, 'test-bent', 'block', sightingsOf(uncovered('bent'), WAS_BENT, place), 'bent'),
    ...raise(
      refactor ? { ...policy, guards: {} } : policy,
      'behaviour-changed',
      refactor ? 'block' : 'review',
      sightingsOf(changed ?? [], changedAdvice(refactor), place),
      'changed',
    ),
    ...raise(
      policy,
      'behaviour-changed',
      'review',
      sightingsOf(moved ?? [], 'loads a module that has moved or gone.', place),
      'changed',
    ),
  ];
}
