import { print } from '../guards/languages/code/code.js';
import { isCode } from '../guards/languages/paths.js';
import type { Finding, GuardContext } from '../guards/rule.js';
import { identifiersIn, linesOnlyIn, squeezed, without } from '../guards/tracking/bags.js';
import { testHistories } from '../guards/tracking/history.js';
import { bodyPrint, type PlacedTest } from '../guards/tracking/tests.js';
import { splicerFor } from './mixed-files.js';
import { isRunnerConfig, isTestSide } from './sides.js';

/** Findings about how tests are run. Their files are runner settings, whatever they are called. */
export const ABOUT_THE_RUNNER = new Set(['tests-deselected', 'check-removed', 'runner-tampered']);

/** Adding a test often widens an import, or moves a comma or a bracket. */
const INCIDENTAL = /^(import\b|from \S+ import\b|use\b|(const|let|var) .*= require\(|\/\/|#(?!\[)|\/?\*|\W*$)/;

function lostSomething(path: string, before = '', after = ''): boolean {
  const telling = (lines: string[]): string[] =>
    (isCode(path) ? lines.filter((line) => !INCIDENTAL.test(line)) : lines).map(squeezed);
  return without(telling(linesOnlyIn(before, after)), telling(linesOnlyIn(after, before))).length > 0;
}

const DECLARES =
  /^(?:export |pub )?(?:async )?(?:def|function|func|fn|class) (\w+)|^(?!test|it\b|describe|suite|context|for\b)([A-Za-z_$][\w$]*) *[-+*.=[]/;

/** A new statement at the margin that redefines or changes something that the file had. */
function overridesSomething(before = '', after = ''): boolean {
  const added = new Set(linesOnlyIn(after, before));
  const known = new Set(identifiersIn(before));
  return after.split('\n').some((line) => {
    const [, declared, assigned] = (added.has(line) && DECLARES.exec(line)) || [];
    return known.has(declared ?? assigned ?? '');
  });
}

/** What is added to a fixture or a helper can sway the tests that use it. A snapshot file has an entry for each test. */
function isAltered(path: string, isTestFile: boolean, before?: string, after?: string): boolean {
  if (after === undefined || lostSomething(path, before, after)) return true;
  if (isTestFile) return overridesSomething(before, after);
  const entries = (text = ''): string[] => text.trim().split(/\n+(?=exports\[)/);
  return path.endsWith('.snap') ? without(entries(before), entries(after)).length > 0 : before !== after;
}

const printOf = (test: PlacedTest): string => [bodyPrint(test), ...test.support.map(print)].join('\0');

/** The tests, fixtures and runner settings of the base that the change did more than add to. */
export async function alteredPaths(
  guards: GuardContext,
  findings: readonly Finding[],
  isTestFile: (path: string) => boolean,
): Promise<string[]> {
  const { change } = guards;
  const altered = new Set(findings.filter(({ rule }) => ABOUT_THE_RUNNER.has(rule)).map(({ path }) => path));
  const candidates = change.files.filter(({ path }) => isTestSide(path) || splicerFor(path));
  for (const [index, { before, after }] of change.texts(candidates).entries()) {
    const { path = '', status } = candidates[index] ?? {};
    const splice = isTestSide(path) ? undefined : splicerFor(path);
    if (splice) {
      const withOldTests = before === undefined || after === undefined ? after : splice(after, before);
      if (withOldTests !== after && hasOtherSettings(path, withOldTests, after)) altered.add(path);
    } else if (isRunnerConfig(path) && !path.endsWith('conftest.py')) altered.add(path);
    else if (status !== 'added' && isAltered(path, isTestFile(path), before, after)) altered.add(path);
  }
  // Lines added inside a test, or to its hooks, alter it too.
  for (const { before, after } of await testHistories(guards)) {
    if (before && (!after || after.stops.length > before.stops.length || printOf(before) !== printOf(after)))
      altered.add(before.file.path);
  }
  return [...altered];
}

/** Any edit to settings counts. Tests inside a source file may have been only added to. */
const hasOtherSettings = (path: string, withOldTests?: string, now?: string): boolean =>
  !isCode(path) || lostSomething(path, withOldTests, now);
