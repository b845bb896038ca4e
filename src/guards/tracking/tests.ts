import { chainOf } from '../languages/code/chain.js';
import { type Code, namesIn, part, print, statementsOf, valuesIn } from '../languages/code/code.js';
import { languageOf } from '../languages/index.js';
import type { TestCase, TestModel } from '../languages/model.js';
import { isSupportPath } from '../languages/paths.js';
import { collectTests } from '../languages/reading/collect.js';
import type { Source } from '../languages/source.js';
import { type CodeFile, codeFiles, isParsed } from './files.js';
import { oncePerRun } from './once.js';

/** A test in one version of its file. */
export interface PlacedTest extends TestCase {
  source: Source;
  model: TestModel;
  file: CodeFile;
}

export const bodyPrint = ({ body }: TestCase): string => print(part(body, 1));

/** The code that runs for a test, and the values that reach its assertions. */
function codeOf({ body, support, assertions }: TestCase): Code[] {
  return [body, ...support, ...assertions.flatMap(({ subject, expected }) => [subject, ...expected])];
}

export function namesOf(test: TestCase): Set<string> {
  const names = new Set<string>();
  for (const code of codeOf(test)) namesIn(code, names);
  // A statement around the test counts when it defines or uses something that the test names.
  for (const code of [...test.surroundings].reverse()) {
    const name =
      code.kind === 'assign' ? part(code, 0).text : code.kind === 'call' ? chainOf(code)[0]?.name : code.text;
    if (code.kind !== 'import' && name && names.has(name)) namesIn(code, names);
  }
  return names;
}

export const valuesOf = (test: TestCase): Set<string> =>
  new Set([...codeOf(test), ...(test.body.marks ?? [])].flatMap(valuesIn));

function functionsIn(code: Code): Code[] {
  return statementsOf(code).flatMap((inner) => {
    if (inner.kind === 'assign' && part(inner, 1).kind === 'function')
      return { ...part(inner, 1), text: part(inner, 0).text };
    return inner.kind === 'class' ? functionsIn(part(inner, 1)) : inner.kind === 'function' ? inner : [];
  });
}

/** Of the trees that were read on their own, since two comparisons may share one. */
const models = new WeakMap<Code, TestModel>();

export function modelOf(
  source: Source,
  helpers: ReadonlySet<Code> = new Set(),
  isSupport = false,
): TestModel | undefined {
  const { root, path } = source;
  const language = languageOf(path);
  if (!root || !language) return undefined;
  if (helpers.size > 0 || isSupport) return collectTests(root, language, helpers, isSupport);
  if (!models.has(root)) models.set(root, collectTests(root, language, helpers, isSupport));
  return models.get(root);
}

const MAX_SHARED_HELPERS = 300;

function testsOn(side: 'before' | 'after', files: CodeFile[]): PlacedTest[] {
  const isSupport = ({ path, isProduct }: CodeFile): boolean => !isProduct && isSupportPath(path);
  const shared = files
    .filter(isSupport)
    .flatMap((file) => (file[side]?.root ? functionsIn(file[side].root).map((code) => ({ code, file })) : []))
    .slice(0, MAX_SHARED_HELPERS);
  return files.flatMap((file) => {
    const source = file[side];
    const helpers = shared.filter(
      (helper) => helper.file !== file && languageOf(helper.file.path) === languageOf(file.path),
    );
    const model = source && modelOf(source, new Set(helpers.map(({ code }) => code)), isSupport(file));
    if (!source || !model) return [];
    return model.tests.map((test) => {
      const isDamaged = source.errors.some(({ start, end }) => start < test.at.end && end >= test.at.start);
      return { ...test, opaque: test.opaque || isDamaged, source, model, file };
    });
  });
}

export const changedTests = oncePerRun(async (context) => {
  const files = (await codeFiles(context)).filter((file) => file.holdsTests && isParsed(file));
  return { before: testsOn('before', files), after: testsOn('after', files) };
});
