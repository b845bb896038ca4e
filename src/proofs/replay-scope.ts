import { languageOf } from '../guards/languages/index.js';
import { stemOf } from '../guards/languages/paths.js';
import { nameOf } from '../guards/toolchain/paths.js';
import type { Links } from './links.js';
import type { Scene, Witness } from './model.js';
import { isRunnerConfig, isTestSide } from './sides.js';

export const filesOf = ({ roll }: Witness): Set<string> => new Set(roll?.tests?.flatMap(({ file }) => file ?? []));

/** Tells the files that hold tests from the helpers and fixtures beside them. */
export function testFileTest(witnesses: Witness[], links: Links): (path: string) => boolean {
  const ran = new Set(witnesses.flatMap((witness) => [...filesOf(witness)]));
  return (path) => ran.has(path) || links.holdsTests(path) || /[._-](test|spec)\.\w+$|(^|\/)test_[^/]*\.py$/.test(path);
}

/** Whether a check's runners could have to do with a file, going by its language. */
export function speaksOf(files: ReadonlySet<string>): (path: string) => boolean {
  const languages = new Set([...files].map(languageOf));
  return (path) => files.size === 0 || !languageOf(path) || languages.has(languageOf(path));
}

/** The test files that use these fixtures or helpers. Undefined if one is used in a way that cannot be followed. */
function usersOf({ guards }: Scene, support: string[], known: ReadonlySet<string>): string[] | undefined {
  const users = new Set<string>();
  for (const path of support) {
    const stem = stemOf(path) || nameOf(path);
    const namesakes = [...known].filter((file) => stemOf(file) === stem);
    const naming = guards.change.before.search([stem]).filter((file) => file !== path && isTestSide(file));
    const found = [...namesakes, ...naming];
    if (found.length === 0 || found.some((file) => !known.has(file))) return undefined;
    for (const file of found) users.add(file);
  }
  return [...users];
}

const MOST_FOLLOWED = 10;

/** The test files of a check that the altered paths bear on. Undefined for all of them. */
export function replayScope(
  scene: Scene,
  witness: Witness,
  altered: string[],
  all: Witness[],
  links: Links,
): string[] | undefined {
  const own = filesOf(witness);
  if (own.size === 0) return undefined;
  const known = new Set(all.flatMap((each) => [...filesOf(each)]));
  const relevant = altered.filter(speaksOf(own)).filter((path) => own.has(path) || !known.has(path));
  const isTestFile = testFileTest(all, links);
  const tests = relevant.filter(isTestFile);
  const support = relevant.filter((path) => !isTestFile(path));
  if (support.length === 0) return tests;

  const followable =
    scene.trials.inHook &&
    support.length <= MOST_FOLLOWED &&
    support.every((path) => isTestSide(path) && !isRunnerConfig(path));
  const users = followable ? usersOf(scene, support, known) : undefined;
  return users && [...new Set([...tests, ...users.filter((path) => own.has(path))])];
}
