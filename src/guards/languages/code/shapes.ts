import type { Span, Syntax } from '../parser.js';
import { type Code, type Kind, make, NOTHING, part } from './code.js';
import { child, children, type Lowering, type Shape, type Shapes } from './lowering.js';

export const drop: Shape = () => NOTHING;
export const first: Shape = (node, to) => to.code(node.children[0]);
export const last: Shape = (node, to) => to.code(node.children.at(-1));
export const name: Shape = (node, to) => make('name', node, to.text(node));

export const only =
  (field: string): Shape =>
  (node, to) =>
    to.get(node, field);

export const every =
  (kind: Kind, text = ''): Shape =>
  (node, to) =>
    make(kind, node, text, to.all(node.children));

export const fields =
  (kind: Kind, names: string, text = ''): Shape =>
  (node, to) =>
    make(
      kind,
      node,
      text,
      names.split(' ').map((field) => to.get(node, field)),
    );

/** One child stands for itself; several make a list. */
export const oneOrList: Shape = (node, to) => (node.children.length === 1 ? first : every('list'))(node, to);

const SELF = /^(this|self|cls|static|Self)$/;

/** A member of the object itself is a plain name, so that a field, a fixture and a variable read alike. */
export function memberOf(at: Span, object: Code, property: string): Code {
  const isOwn = object === NOTHING || (object.kind === 'name' && SELF.test(object.text));
  return isOwn ? make('name', at, property) : make('member', at, property, [object]);
}

export const member =
  (object: string, property: string): Shape =>
  (node, to) =>
    memberOf(node, to.get(node, object), to.text(child(node, property)));

export const callOf = (at: Span, callee: Code | string, args: readonly Code[]): Code =>
  make('call', at, '', [typeof callee === 'string' ? make('name', at, callee) : callee, ...args]);

export const call =
  (callee: string, args = 'arguments'): Shape =>
  (node, to) =>
    callOf(node, to.get(node, callee), to.inside(node, args));

export const method =
  (object: string, property: string): Shape =>
  (node, to) =>
    callOf(node, member(object, property)(node, to), to.inside(node, 'arguments'));

export function pairOf(at: Span, key: Code, value: Code): Code {
  return make('pair', at, '', [key.kind === 'name' ? make('string', key, key.text) : key, value]);
}

export const pair: Shape = (node, to) => pairOf(node, first(node, to), last(node, to));

/** An argument, which is a pair when it is named. */
export const argument: Shape = (node, to) => (node.children.length > 1 ? pair : first)(node, to);

const OPERATORS: Record<string, string> = { and: '&&', or: '||', is: '===', 'is not': '!==', '<>': '!=' };

export const binary: Shape = (node, to) => {
  if (node.children.length !== 2) return every('other', node.tokens.join(' '))(node, to);
  const operator = node.tokens.join(' ');
  return make('binary', node, OPERATORS[operator] ?? operator, [first(node, to), last(node, to)]);
};

export const unary: Shape = (node, to) => {
  const operator = node.tokens[0] ?? '';
  const operand = last(node, to);
  if (operator === '!' || operator === 'not') return make('not', node, '', [operand]);
  if (operator === '&' || operator === '*') return operand;
  if (operator === '++' || operator === '--') return make('assign', node, operator, [operand, NOTHING]);
  if (operator === '-' && operand.kind === 'number') return make('number', node, String(-Number(operand.text)));
  return make('other', node, operator, [operand]);
};

export const assignment: Shape = (node, to) =>
  make('assign', node, node.tokens.at(-1) ?? '=', [to.get(node, 'left'), to.get(node, 'right')]);

export const number: Shape = (node, to) => {
  const digits = to.text(node).replaceAll('_', '');
  const value = Number(/^0x/i.test(digits) ? digits : digits.replace(/([iuf](\d+|size)|[lfdmun]+)$/i, ''));
  return make('number', node, Number.isSafeInteger(Math.trunc(value)) ? String(value) : digits);
};

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', '"': '"', "'": "'", '`': '`', '\\': '\\' };

const stringOf = (at: Span, raw: string): Code =>
  make(
    'string',
    at,
    raw.includes('\\')
      ? raw.replaceAll(/\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|.)/g, (all, code: string) =>
          code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? all),
        )
      : raw,
  );

const STRING_TEXT = /content|fragment|escape/;
const STRING_EDGE = /_(start|end|quote|brace)$/;

export const string: Shape = (node, to) => {
  const pieces = node.children.filter(({ type }) => !STRING_EDGE.test(type));
  if (node.children.length === 0) return stringOf(node, to.text(node).replace(/^\w*@?["'`]|["'`]$/g, ''));
  const isText = ({ type }: Syntax): boolean => STRING_TEXT.test(type);
  if (pieces.every(isText)) return stringOf(node, pieces.map((piece) => to.text(piece)).join(''));
  const parts = pieces.map((piece) => (isText(piece) ? stringOf(piece, to.text(piece)) : to.code(piece)));
  return make('template', node, '', parts);
};

export function functionOf(at: Span, title: string, parameters: Code[], body: Code, marks?: Code[]): Code {
  const block = body.kind === 'block' || body === NOTHING ? body : make('return', body, '', [body]);
  return { ...make('function', at, title, [make('list', at, '', parameters), block]), marks };
}

type MarkReader = (node: Syntax, to: Lowering) => Code[];

export const func =
  (marks?: MarkReader): Shape =>
  (node, to) => {
    const list = child(node, 'parameters') ?? child(node, 'parameter');
    const isSingle = list?.children.length === 0 && /^[\w$]+$/.test(to.text(list));
    const parameters = isSingle ? [name(list, to)] : to.all(list?.children);
    const title = to.text(node.children.find(({ field }) => field === 'name'));
    return functionOf(node, title, parameters, to.get(node, 'body'), marks?.(node, to));
  };

export const classLike =
  (bases: string, marks?: MarkReader): Shape =>
  (node, to) => ({
    ...make('class', node, to.text(child(node, 'name')), [
      to.gather('list', node, child(node, bases)?.children),
      to.get(node, 'body'),
    ]),
    marks: marks?.(node, to),
  });

export const ifOf = (at: Span, condition: Code, then: Code, otherwise = NOTHING): Code =>
  make('if', at, '', [condition, then, otherwise]);

/** Also for grammars that list every `else if` under the first `if`. */
export const conditional =
  (then = 'consequence'): Shape =>
  (node, to) => {
    const otherwise = to
      .all(children(node, 'alternative'))
      .reduceRight((rest, next) => (rest === NOTHING ? next : ifOf(next, part(next, 0), part(next, 1), rest)), NOTHING);
    return ifOf(node, to.get(node, 'condition'), to.get(node, then), otherwise);
  };

/** A switch is one `if` for each arm. An arm without labels is the default. */
export function switchOf(at: Span, subject: Code, arms: { at: Span; labels: Code[]; body: Code[] }[]): Code {
  const branches = arms.map(({ at: arm, labels, body }) => {
    const tests = labels.map((label) => (subject === NOTHING ? label : make('binary', label, '==', [subject, label])));
    const condition = tests.length === 1 ? tests[0] : make('other', arm, tests.length > 0 ? 'any' : 'default', tests);
    const statements = body.filter(({ kind, text }) => kind !== 'jump' || text !== 'break');
    return ifOf(arm, condition ?? NOTHING, make('block', arm, '', statements));
  });
  return make('block', at, 'switch', branches);
}

export const catchOf = (at: Span, types: Code[], body: Code): Code =>
  make('catch', at, '', [make('list', at, '', types), body]);

export function importOf(at: Span, module: string, names: [local: string, original: string][]): Code {
  const pairs = names.map(([local, original]) => pairOf(at, make('string', at, local), make('name', at, original)));
  return make('import', at, module, pairs);
}

const constant =
  (text: string): Shape =>
  (node) =>
    make('constant', node, text);

/** Node types that mean the same in every grammar that has them. */
export const COMMON: Shapes = {
  'program module source_file compilation_unit block statement_list declaration_list class_body': every('block'),
  'identifier type_identifier field_identifier property_identifier this self': name,
  'expression_statement parenthesized_expression else_clause finally_clause interpolation': first,
  'type_arguments type_parameters type_annotation empty_statement': drop,
  'string string_literal raw_string_literal character_literal': string,
  'number integer float integer_literal float_literal': number,
  'null nil none null_literal undefined': constant('null'),
  'true false boolean boolean_literal': (node, to) => make('constant', node, to.text(node).toLowerCase()),
  binary_expression: binary,
  'unary_expression update_expression': unary,
  assignment_expression: assignment,
  augmented_assignment_expression: assignment,
  call_expression: call('function'),
  await_expression: every('await'),
  'array list tuple tuple_expression array_expression array_pattern tuple_pattern': every('list'),
  pair,
  'if_statement ternary_expression': conditional(),
  'while_statement do_statement for_statement': fields('loop', 'none condition body', 'while'),
  try_statement: every('try'),
  return_statement: every('return'),
  'throw_statement throw_expression': every('throw'),
  break_statement: (node) => make('jump', node, 'break'),
  continue_statement: (node) => make('jump', node, 'continue'),
};
