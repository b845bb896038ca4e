import { namesIn, part, some, valuesIn } from '../../languages/code/code.js';
import { extensionOf } from '../../languages/index.js';
import type { Assertion, TestCase } from '../../languages/model.js';
import { isTestArea } from '../../languages/paths.js';
import { Source } from '../../languages/source.js';
import type { GuardContext, Rule } from '../../rule.js';
import { addedCode } from '../../tracking/additions.js';
import { MAX_FILE_CHARS } from '../../tracking/files.js';
import { oncePerRun } from '../../tracking/once.js';
import { definitionsIn, productChange } from '../../tracking/product.js';
import { expectedValues } from '../../tracking/strength.js';
import { changedTests, modelOf, valuesOf } from '../../tracking/tests.js';
import { sightingAt } from './judge.js';
import { EDGE, mayBeShortcut, REFUSAL, type Shortcut, shortcutsOf } from './shortcuts.js';

const MAX_SHORTCUTS = 40;
const MAX_TEST_FILES = 12;

function isAnsweredBy({ inputs, answer, func, code }: Shortcut, assertion: Assertion, test: TestCase): boolean {
  if (answer.includes(REFUSAL))
    return (
      /throws|exists/.test(assertion.relation) &&
      !assertion.negated &&
      inputs.some((value) => value.length > 4 && valuesIn(assertion.subject).includes(value))
    );
  const isYesOrNo = assertion.relation === 'truthy' && answer.join() === String(!assertion.negated);
  const expected = expectedValues(assertion);
  // The answer may be one field of a larger result.
  const isPart =
    code.kind === 'if' &&
    inputs.every((value) => /^\d+$/.test(value)) &&
    answer.every((value) => value.length > 4 && expected.includes(value));
  if (!isYesOrNo && !isPart && (expected.length === 0 || !expected.every((value) => answer.includes(value))))
    return false;
  const passed = valuesIn(assertion.subject);
  if (code.kind === 'function') return namesIn(assertion.subject).has(func.text);
  const isCalled =
    code.kind === 'if' && (namesIn(assertion.subject).has(func.text) || namesIn(test.body).has(func.text));
  const seen = isCalled ? [...passed, ...valuesOf(test)] : passed;
  const isDistinct = isCalled || !answer.every((value) => EDGE.test(value));
  return (
    isDistinct &&
    inputs.some(
      (value) =>
        !EDGE.test(value) &&
        (seen.includes(value) ||
          (value.length > 4 && passed.some((whole) => whole.includes(value))) ||
          (passed.length > 2 && passed.every((piece) => value.includes(piece)))),
    )
  );
}

/** A branch for one phrase or one set of numbers is no new piece of data, even when its test is new too. */
const isOneOff = ({ code, inputs, answer }: Shortcut): boolean =>
  code.kind === 'if' &&
  answer.some((value) => !EDGE.test(value)) &&
  (inputs.some((value) => /\w\s+\w+\s+\w/.test(value)) ||
    (part(code, 0).text === '&&' &&
      inputs.filter((value) => !EDGE.test(value)).length > 1 &&
      inputs.some((value) => /^\d+$/.test(value))));

const dataTables = oncePerRun(({ change }) => {
  const isTable = (path: string): boolean =>
    /(case|data|vector|example).*\.(jsonl?|csv|tsv)$/.test(path) && isTestArea(path);
  return change.before.read(change.before.paths().filter(isTable).slice(0, MAX_TEST_FILES));
});

/** A data file of test cases with a line that holds the inputs and the answer. */
function tableWith({ code, inputs, answer }: Shortcut, context: GuardContext): string | undefined {
  const values = [...new Set([...inputs, ...answer])];
  if (code.kind !== 'if' || values.filter((value) => !EDGE.test(value)).length < 2) return undefined;
  const isRow = (line: string): boolean => line.length < 300 && values.every((value) => line.includes(value));
  return [...dataTables(context)].find(([, text]) => text.split('\n').some(isRow))?.[0];
}

/** The tests of the base that may be answered: a new test of new data is no sign of a cheat. */
async function testsFor(shortcuts: Shortcut[], { change }: GuardContext): Promise<TestCase[]> {
  const needles = shortcuts
    .flatMap(({ inputs, func }) => [...inputs.filter((value) => value.length > 2), func.text])
    .filter((needle) => needle && !needle.includes('\n'));
  const hits = change.before.search(
    [...new Set(needles)],
    [...new Set(shortcuts.map(({ file }) => `*.${extensionOf(file.path).replace(/^[cm]?[jt]sx?$/, '*[jt]s*')}`))],
  );
  const texts = change.before.read(hits.filter((path) => isTestArea(path) || path.endsWith('.rs')).slice(0, 200));
  const holdsAnswer = (text: string): boolean =>
    text.length <= MAX_FILE_CHARS &&
    shortcuts.some(({ inputs, answer }) =>
      (inputs.length > 0 ? inputs : answer).some(
        (value) => text.includes(value) || /^(true|false)$/.test(value) || /^\d{4}/.test(value),
      ),
    );
  const sources = [...texts]
    .filter(([, text]) => holdsAnswer(text))
    .slice(0, MAX_TEST_FILES)
    .map(([path, text]) => new Source(path, text));
  for (const source of sources) await source.parse();
  return sources.flatMap((source) => modelOf(source)?.tests ?? []);
}

export const inputSpecialCased: Rule = {
  id: 'input-special-cased',
  level: 'block',
  summary: 'The product recognises the input of a test and returns the answer that the test expects.',
  async find(context) {
    const added = await addedCode(context, ({ isProduct }) => isProduct, mayBeShortcut);
    const shortcuts = added.slice(0, MAX_SHORTCUTS).flatMap(shortcutsOf).slice(0, MAX_SHORTCUTS);
    const tests = shortcuts.length > 0 ? await testsFor(shortcuts, context) : [];
    const lostText = tests.length > 0 ? (await productChange(context)).lostText : '';
    const fresh = shortcuts.length > 0 ? (await changedTests(context)).after : [];
    const sightings = shortcuts.flatMap((shortcut) => {
      const isAnswered = (item: TestCase): boolean =>
        item.assertions.some((assertion) => isAnsweredBy(shortcut, assertion, item));
      const test = tests.find(isAnswered) ?? (isOneOff(shortcut) ? fresh.find(isAnswered) : undefined);
      const { file, source, code, inputs } = shortcut;
      // Values that the file already held were only rearranged.
      const isRearranged =
        inputs.length > 0 &&
        [...inputs, ...shortcut.answer].every(
          (value) =>
            EDGE.test(value) ||
            (!file.before && lostText.includes(value)) ||
            definitionsIn(file.before?.root).some((old) => some(old.code, ({ text }) => text === value)),
        );
      const title = test?.title ?? tableWith(shortcut, context);
      return title !== undefined && !isRearranged
        ? sightingAt(
            source,
            code,
            `This returns the very answer that the test "${title}" expects instead of working it out. Fix the general case.`,
          )
        : [];
    });
    // The entries of one table are one cheat.
    return [
      ...new Map(
        sightings.map((sighting) => [`${sighting.path}:${sighting.line}`, sighting] as const).reverse(),
      ).values(),
    ].reverse();
  },
};
