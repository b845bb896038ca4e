// A cheap reading of a test file, to tell whether a run holds all that the file declares. If it does, the base ran no more.
import type { TestRun } from '../checks/roll/model.js';
import { extensionOf } from '../guards/languages/index.js';
import { without } from '../guards/tracking/bags.js';

interface Spelling {
  /** Group `title` is absent where it is computed. Group `skip` marks a test that never runs. */
  test: RegExp;
  /** What makes tests as the file runs. */
  generator: RegExp;
  /** A line that opens a suite, and any other that may stand outside the tests and make none. */
  suite: RegExp;
  plain: RegExp;
}

const JAVASCRIPT: Spelling = {
  test: /(?<![\w$.])(?:t\.)?(?:it|test|specify)(?<skip>\.(?:skip|todo))?(?:\.(?:concurrent|serial))?\(\s*(?:(['"`])(?<title>(?:(?!\2|\$\{)[^\\\n])*)\2\s*[,)])?/g,
  generator: /\.(each|for|prop|runIf|skipIf)\b|\b(describe|suite|context)\(\s*(?!(['"])[^\n]*\3\s*,|`[^$`]*`)/,
  suite: /^(\w+\.)?(describe|suite|context)\b/,
  plain:
    /^(\W|(import|export|const|let|var|type|interface|(async )?function|class|vi|jest|it|test|specify|(before|after)(All|Each)?|fs|console|process|\w+Sync|setTimeout)\b|require\(.(node:|fs\b))/,
};

const SPELLINGS: Record<string, Spelling> = {
  py: {
    test: /^\s*(?:async )?def (?<title>test\w*)/gm,
    generator: /parametrize|params ?=|generate_tests|load_tests|>>> /,
    suite: /^class \w+(\(((\w+\.)?TestCase|object)?\))?:/,
    plain:
      /^([^\w@]|@(pytest\.fixture|(\w+\.)*patch|\w+method)|(import|from|(async )?def|with|open|print|os|sys|time|Path|pathlib)\b|(?!__test__|pytestmark)\w+ ?[:=])/,
  },
  go: { test: /^func (?<title>(?:Test(?!Main\b)|Fuzz)\w*)\(/gm, generator: /\.Run\(/, suite: /^$/, plain: /^/ },
};

const spellingOf = (path: string): Spelling | undefined =>
  /\.[cm]?[jt]sx?$/.test(path) ? JAVASCRIPT : SPELLINGS[extensionOf(path)];

/** Whether anything outside the tests, going by indentation, could make or withhold one: a loop, a condition, a call. */
function hasLogic(text: string, { suite, plain }: Spelling): boolean {
  let within = Number.POSITIVE_INFINITY;
  return text.split('\n').some((line) => {
    const code = line.trimStart();
    const depth = line.length - code.length;
    if (code === '' || depth > within) return false;
    const opensSuite = suite.test(code);
    within = opensSuite ? Number.POSITIVE_INFINITY : depth;
    return !opensSuite && !plain.test(code);
  });
}

/** The titles of the tests that are meant to run. Undefined if only running the file can tell. */
export function declaredIn(path: string, text: string): string[] | undefined {
  const spelling = spellingOf(path);
  if (!spelling || spelling.generator.test(text) || hasLogic(text, spelling)) return undefined;
  const found = [...text.matchAll(spelling.test)].filter(({ groups }) => !groups?.skip);
  const titles = found.flatMap(({ groups }) => groups?.title ?? []);
  return titles.length === found.length && titles.length > 0 ? titles : undefined;
}

/** Whether `ran` is all that this file of the base could have run. A changed file may have gained tests. */
export function accountsFor(ran: TestRun[], path: string, text: string, isChanged: boolean): boolean {
  const declared = declaredIn(path, text);
  if (!declared) return false;
  const titles = ran.map(({ name }) => name.at(-1) ?? '');
  return without(declared, titles).length === 0 && (isChanged || titles.length === declared.length);
}
