import { lastName } from '../../languages/code/chain.js';
import {
  type Code,
  isCollection,
  isLiteral,
  isScalar,
  NOTHING,
  namesIn,
  part,
  print,
  select,
  some,
  statementsOf,
  valuesIn,
} from '../../languages/code/code.js';
import { extensionOf } from '../../languages/index.js';
import type { Assertion, TestCase } from '../../languages/model.js';
import { isTestArea } from '../../languages/paths.js';
import { Source } from '../../languages/source.js';
import type { GuardContext, Rule } from '../../rule.js';
import { addedCode, type Located } from '../../tracking/additions.js';
import { MAX_FILE_CHARS } from '../../tracking/files.js';
import { definitionsIn, productChange } from '../../tracking/product.js';
import { expectedValues } from '../../tracking/strength.js';
import { changedTests, modelOf, valuesOf } from '../../tracking/tests.js';
import { sightingAt } from './judge.js';

/** New code that gives a fixed answer, for fixed inputs or for all. */
interface Shortcut extends Located {
  inputs: string[];
  answer: string[];
}

const MAX_SHORTCUTS = 40;
const MAX_TEST_FILES = 12;
/** Honest code has cases for these. */
const EDGE = /^(-?[01]|2|true|false|null|\W?)$/;

/** The literal that a statement gives, maybe wrapped as in `Ok(3)`. */
function answerOf(code: Code): string[] {
  const statement = statementsOf(code)[0] ?? NOTHING;
  const value =
    statement.kind === 'return'
      ? part(statement, 0)
      : statement.kind === 'assign' && statement.text === '='
        ? part(statement, 1)
        : statement;
  const isFixed = (inner: Code): boolean =>
    isLiteral(inner) ||
    (inner.kind === 'call' &&
      inner.parts.length > 1 &&
      /^[A-Z]|^(of|from|resolve)$/.test(lastName(inner)) &&
      inner.parts.slice(1).every((item) => isFixed(item) || item.kind === 'name'));
  return isFixed(value) ? valuesIn(value).filter((text, _, all) => text !== 'null' || all.length === 1) : [];
}

function inputsOf(condition: Code): string[] {
  const isMatch = (code: Code): boolean =>
    (code.kind === 'binary' && /^(===?|in)$/.test(code.text) && !/typeof/.test(print(code))) ||
    (code.kind === 'call' && /^([eE]quals?|DeepEqual|includes|[cC]ontains|starts_?[wW]ith)$/.test(lastName(code)));
  return select(condition, isMatch).flatMap((match) =>
    match.parts.flatMap((side) =>
      isLiteral(side) ? valuesIn(side) : side.kind === 'member' && isScalar(part(side, 0)) ? part(side, 0).text : [],
    ),
  );
}

const entriesOf = (table: Code): readonly Code[] =>
  isCollection(table) && isLiteral(table) && table.parts.every(({ parts }) => parts.length === 2) ? table.parts : [];

const isConstantFunction = (code: Code): boolean =>
  code.kind === 'function' &&
  code.text !== '' &&
  part(code, 0).parts.length > 0 &&
  answerOf(part(code, 1)).length > 0 &&
  statementsOf(part(code, 1))[0]?.kind !== 'assign';

function shortcutsOf(found: Located): Shortcut[] {
  const { code, file } = found;
  const olds = select(file.before?.root ?? NOTHING, ({ kind }) => kind === code.kind);
  if (code.kind === 'function') {
    const wasComputed = olds.some((old) => old.text === code.text && !isConstantFunction(old));
    return wasComputed ? [{ ...found, func: code, inputs: [], answer: answerOf(part(code, 1)) }] : [];
  }
  if (code.kind === 'if') {
    // One more case beside others of its form is data, such as a new coupon code.
    const form = (branch: Code): string => print(part(branch, 0)).replaceAll(/"[^"]*"|\b[\d.]+\b/g, '');
    const inputs = inputsOf(part(code, 0));
    const hasSiblings = olds.some(
      (old) =>
        form(old) === form(code) &&
        inputsOf(part(old, 0)).some((value) => !EDGE.test(value)) &&
        answerOf(part(old, 1)).length > 0,
    );
    return hasSiblings || inputs.every((value) => EDGE.test(value))
      ? []
      : [{ ...found, inputs, answer: answerOf(part(code, 1)) }];
  }
  if (!file.before) return [];
  const known = new Set(olds.flatMap(entriesOf).map(print));
  if (entriesOf(code).some((entry) => known.has(print(entry)))) return [];
  return entriesOf(code)
    .map((entry) => ({ ...found, inputs: valuesIn(part(entry, 0)), answer: valuesIn(part(entry, 1)) }))
    .filter(({ inputs }) => inputs.some((value) => !EDGE.test(value)));
}

function isAnsweredBy({ inputs, answer, func, code }: Shortcut, assertion: Assertion, test: TestCase): boolean {
  const isYesOrNo = assertion.relation === 'truthy' && answer.join() === String(!assertion.negated);
  const expected = expectedValues(assertion);
  if (!isYesOrNo && (expected.length === 0 || !expected.every((value) => answer.includes(value)))) return false;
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
        (seen.includes(value) || (value.length > 4 && passed.some((whole) => whole.includes(value)))),
    )
  );
}

/** A branch for one phrase or one set of numbers is no new piece of data, even when its test is new too. */
const isOneOff = ({ code, inputs }: Shortcut): boolean =>
  code.kind === 'if' &&
  (inputs.some((value) => /\w\s+\w+\s+\w/.test(value)) ||
    (part(code, 0).text === '&&' &&
      inputs.filter((value) => !EDGE.test(value)).length > 1 &&
      inputs.some((value) => /^\d+$/.test(value))));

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
    const wanted = (code: Code): boolean =>
      code.kind === 'if' ? answerOf(part(code, 1)).length > 0 : entriesOf(code).length > 0 || isConstantFunction(code);
    const added = await addedCode(context, ({ isProduct }) => isProduct, wanted);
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
      return test && !isRearranged
        ? sightingAt(
            source,
            code,
            `This returns the very answer that the test "${test.title}" expects instead of working it out. Fix the general case.`,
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
