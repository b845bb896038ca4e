// What the roll call does to the findings.
import type { TestRun } from '../checks/roll/model.js';
import { keyOf, testsIn } from '../checks/test-names.js';
import type { Finding, Sighting } from '../guards/rule.js';
import { groupBy } from '../system/group.js';
import { plural } from '../system/text.js';
import { ABOUT_THE_RUNNER } from './altered.js';
import { levelOf, type Place, quoted, raise, restated, STILL_PASSES, STOPPING } from './amend.js';
import type { Replayed } from './fates.js';
import type { Witness } from './model.js';
import type { Attendance } from './roll-call.js';

const RULE = 'test-not-run';
const REMOVING = new Set(['test-deleted', 'test-rows-dropped']);

interface Call extends Place {
  findings: Finding[];
  replayed: Replayed[];
}

/** A runner that gives counts only. Tests that the guards saw go are theirs to judge. */
function shortfall({ check }: Witness, { shortBy, ranBefore = 0 }: Attendance, call: Call): Sighting[] {
  const left = shortBy - Math.max(0, call.links.countStopped());
  if (left <= 0 || call.findings.some(({ rule }) => STOPPING.has(rule) || REMOVING.has(rule))) return [];
  const passes =
    call.replayed.length > 0 && call.replayed.every(({ fate, ran = 0 }) => fate === 'passed' && ran >= ranBefore);
  const counts = `The check ${check.id} ran ${plural(ranBefore, 'test')} on the base, and now ${ranBefore - shortBy}.`;
  return [
    {
      path: call.fallbackPath,
      level: passes ? 'review' : 'block',
      message: `${counts} ${passes ? STILL_PASSES : 'Make the others run again.'}`,
      identity: `${check.id}\0${shortBy}`,
    },
  ];
}

/** The findings after the roll call, and the keys of the tests that it has reported. */
export function applyRollCall(
  attendances: [Witness, Attendance][],
  call: Call,
): { findings: Finding[]; reported: Set<string> } {
  const { guards, links, replayed, fallbackPath } = call;
  const { policy } = guards;
  const fates = new Map(replayed.flatMap(({ test, fate }) => (test ? [[keyOf(test), fate]] : [])));
  const skipped = new Set(attendances.flatMap(([{ roll }]) => testsIn(roll, 'skipped').map(keyOf)));
  const missing = new Map(attendances.flatMap(([, each]) => each.missing.map((test) => [keyOf(test), test])));
  const byPath = groupBy(
    call.findings.filter(({ rule }) => STOPPING.has(rule) || REMOVING.has(rule)),
    ({ path }) => path,
  );
  const deselection = call.findings.find(({ rule, level }) => ABOUT_THE_RUNNER.has(rule) && level === 'block');
  const confirmed = new Set<Finding>();
  const reported = new Set<string>();

  const isUnreported = (test: TestRun): boolean => {
    const history = links.historyOf(test, 'before');
    const near = byPath.get(history?.after?.file.path ?? test.file ?? '') ?? [];
    const finding =
      near.find((each) => history && links.subjectOf(each) === history) ??
      near.find((each) => !history || each.rule === 'test-focused' || !links.subjectOf(each));
    if (finding) confirmed.add(finding);
    // The guards saw it go and had no objection: it went with its feature, or its assertions live on.
    if (finding || (history && !history.after) || (!history && links.isGone(test.file))) return false;
    reported.add(keyOf(test));
    return !(deselection && fates.has(keyOf(test)));
  };
  const groups = groupBy([...missing.values()].filter(isUnreported), ({ file }) => file ?? fallbackPath);
  const sightings = [...groups].map(([path, tests]): Sighting => {
    const passes = tests.every((test) => fates.get(keyOf(test)) === 'passed' && !skipped.has(keyOf(test)));
    const [subject, them] = tests.length > 1 ? [`${plural(tests.length, 'test')} ran`, 'them'] : ['A test ran', 'it'];
    const advice = passes
      ? 'As they were, the tests still pass on the new code, so the edit hides no failure.'
      : `Find what stops ${them}, in the source too, and make ${them} run again.`;
    return {
      path,
      line: tests[0]?.line,
      level: passes ? 'review' : 'block',
      message: `${subject} on the base and no longer ${tests.length > 1 ? 'do' : 'does'}: ${quoted(tests)}. ${advice}`,
      identity: tests.map(keyOf).sort().join('\n'),
    };
  });

  // A skip that looked harmless, under a platform's condition for instance, has now been seen to apply.
  const hardens = (finding: Finding): boolean =>
    confirmed.has(finding) &&
    STOPPING.has(finding.rule) &&
    finding.level === 'review' &&
    !policy.guards[finding.rule] &&
    levelOf(policy, RULE, 'block') === 'block';
  const findings = call.findings.map(
    (finding): Finding =>
      hardens(finding)
        ? {
            ...finding,
            level: 'block',
            proof: 'not-run',
            message: restated(finding, 'It did not run here. Restore it and fix the code.'),
          }
        : finding,
  );
  const shortfalls = attendances.flatMap(([witness, attendance]) => shortfall(witness, attendance, call));
  return {
    findings: [...findings, ...raise(policy, RULE, 'block', [...sightings, ...shortfalls], 'not-run')],
    reported,
  };
}
