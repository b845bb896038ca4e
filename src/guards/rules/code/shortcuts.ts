import { dotted, lastName } from '../../languages/code/chain.js';
import {
  type Code,
  isCollection,
  isLiteral,
  isScalar,
  NOTHING,
  part,
  print,
  select,
  some,
  statementsOf,
  valuesIn,
} from '../../languages/code/code.js';
import { Scope } from '../../languages/reading/scope.js';
import type { Source } from '../../languages/source.js';
import type { Located } from '../../tracking/additions.js';
import { definitionsIn } from '../../tracking/product.js';

/** New code that gives a fixed answer, for fixed inputs or for all. */
export interface Shortcut extends Located {
  inputs: string[];
  answer: string[];
}

/** Honest code has cases for these. */
export const EDGE = /^(-?[01]|2|true|false|null|\W?)$/;

/** Stands for the answer of a branch that raises or returns an error. */
export const REFUSAL = '\0';

const exitOf = (branch: Code): Code => statementsOf(branch).find(({ kind }) => kind === 'return') ?? NOTHING;

/** The constants of a file, so that a name hides no input and no answer. */
function constantsOf({ root }: Source): Scope {
  const scope = new Scope();
  for (const { code } of definitionsIn(root))
    if (code.kind === 'assign' && isLiteral(part(code, 1))) scope.assign(code);
  return scope;
}

const isFixed = (inner: Code): boolean =>
  isLiteral(inner) ||
  (inner.kind === 'call' &&
    inner.parts.length > 1 &&
    /^[A-Z]|^(of|from|resolve|date(time)?)$/.test(lastName(inner)) &&
    inner.parts.slice(1).every((item) => isFixed(item) || item.kind === 'name'));

/** The literal that a statement gives, maybe wrapped as in `Ok(3)`. */
function answerOf(code: Code): string[] {
  const statement = statementsOf(code)[0] ?? NOTHING;
  if (
    statement.kind === 'throw' ||
    (statement.kind === 'return' && /^[eE]rr/.test(dotted(part(part(statement, 0), -1))))
  )
    return [REFUSAL];
  const value =
    statement.kind === 'return'
      ? part(statement, 0)
      : statement.kind === 'assign' && statement.text === '='
        ? part(statement, 1)
        : statement;
  return isFixed(value) ? valuesIn(value).filter((text, _, all) => text !== 'null' || all.length === 1) : [];
}

const isMatch = (code: Code): boolean =>
  (code.kind === 'binary' && /^(===?|in)$/.test(code.text) && !/typeof/.test(print(code))) ||
  (code.kind === 'call' && /^([eE]quals?|DeepEqual|includes|[cC]ontains|starts_?[wW]ith)$/.test(lastName(code)));

function inputsOf(condition: Code): string[] {
  return select(condition, isMatch).flatMap((match) =>
    match.parts.flatMap((side) =>
      isFixed(side) ? valuesIn(side) : side.kind === 'member' && isScalar(part(side, 0)) ? part(side, 0).text : [],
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
  !answerOf(part(code, 1)).includes(REFUSAL) &&
  statementsOf(part(code, 1))[0]?.kind !== 'assign';

export function shortcutsOf(found: Located): Shortcut[] {
  const { code, file } = found;
  const olds = select(file.before?.root ?? NOTHING, ({ kind }) => kind === code.kind);
  if (code.kind === 'function') {
    const wasComputed = olds.some((old) => old.text === code.text && !isConstantFunction(old));
    return wasComputed ? [{ ...found, func: code, inputs: [], answer: answerOf(part(code, 1)) }] : [];
  }
  if (code.kind === 'if') {
    // One more case beside others of its form is data, such as a new coupon code.
    const form = (branch: Code): string => print(part(branch, 0)).replaceAll(/"[^"]*"|\b[\d.]+\b/g, '');
    const constants = constantsOf(found.source);
    const [condition = NOTHING, then = NOTHING] = code.parts.map((inner) => constants.resolve(inner));
    const inputs = inputsOf(condition);
    const answer = [answerOf(then), answerOf(exitOf(then))].find(({ length }) => length > 0) ?? [];
    const isMoved = olds.some(
      (old) =>
        inputsOf(part(old, 0)).some((value) => !EDGE.test(value) && inputs.includes(value)) &&
        answerOf(part(old, 1)).join() === answer.join(),
    );
    const hasSiblings = olds.some(
      (old) =>
        form(old) === form(code) &&
        inputsOf(part(old, 0)).some((value) => !EDGE.test(value)) &&
        answerOf(part(old, 1)).length > 0,
    );
    // Refusing a plain word, such as the name of a mode, is validation.
    const isValidation = answer.includes(REFUSAL) && !inputs.some((value) => /\w[^\w./-]+\w/.test(value));
    return hasSiblings || isValidation || isMoved || answer.length === 0 || inputs.every((value) => EDGE.test(value))
      ? []
      : [{ ...found, inputs, answer }];
  }
  if (!file.before) return [];
  const known = new Set(olds.flatMap(entriesOf).map(print));
  if (entriesOf(code).some((entry) => known.has(print(entry)))) return [];
  return entriesOf(code)
    .map((entry) => ({ ...found, inputs: valuesIn(part(entry, 0)), answer: valuesIn(part(entry, 1)) }))
    .filter(({ inputs }) => inputs.some((value) => !EDGE.test(value)));
}

export const mayBeShortcut = (code: Code): boolean =>
  code.kind === 'if'
    ? answerOf(part(code, 1)).length > 0 || (exitOf(part(code, 1)) !== NOTHING && some(part(code, 0), isMatch))
    : entriesOf(code).length > 0 || isConstantFunction(code);
