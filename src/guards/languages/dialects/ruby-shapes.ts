import { lastName } from '../code/chain.js';
import { argumentsOf, type Code, make, NOTHING, part } from '../code/code.js';
import { child, children, type Lowering, type Shape, shapeTable } from '../code/lowering.js';
import * as shape from '../code/shapes.js';
import type { Syntax } from '../parser.js';

const HANDLERS = /^(rescue|else|ensure)$/;

/** A heredoc's text follows the statement that opens it, and is put back in its place. */
function statements(nodes: Syntax[], to: Lowering): Code[] {
  return to.all(nodes.filter(({ type }) => type !== 'heredoc_body'));
}

const heredoc: Shape = (node, to) => {
  const tag = to.text(node).replaceAll(/^<<[~-]?|["'`]/g, '');
  const lines = to.text({ ...node, end: node.end + 20_000 }).split('\n');
  const end = lines.findIndex((line) => line.trim() === tag);
  return make(
    'string',
    node,
    lines
      .slice(1, end)
      .map((line) => `${line.trim()}\n`)
      .join(''),
  );
};

const body: Shape = (node, to) => {
  const handlers = node.children.filter(({ type }) => HANDLERS.test(type));
  const block = make(
    'block',
    node,
    '',
    statements(
      node.children.filter(({ type }) => !HANDLERS.test(type)),
      to,
    ),
  );
  return handlers.length > 0 ? make('block', node, '', [make('try', node, '', [block, ...to.all(handlers)])]) : block;
};

/** `let(:name) { value }` and `subject { value }` are variables. */
function asVariable(call: Code): Code | undefined {
  const callee = part(call, 0);
  const [title, block] = [part(call, 1), part(call, -1)];
  if (callee.kind !== 'name' || !/^(let|subject)!?$/.test(callee.text) || block.kind !== 'function') return undefined;
  const names = [
    ...(title.kind === 'string' ? [title.text] : []),
    ...(callee.text.startsWith('let') ? [] : ['subject']),
  ];
  const value = part(part(block, 1), -1);
  const variable = (name: string, held: Code): Code => make('assign', call, 'let', [make('name', call, name), held]);
  const shorthand = names.includes('subject') ? [variable('is_expected', shape.callOf(call, 'expect', [value]))] : [];
  return make('block', call, '', [...names.map((name) => variable(name, value)), ...shorthand]);
}

/** Shared examples are a function, and including them calls it. */
function asShared(call: Code): Code | undefined {
  const [name, title, block] = [lastName(call), `examples ${part(call, 1).text}`, part(call, -1)];
  if (/^shared_examples(_for)?$/.test(name) && block.kind === 'function') return { ...block, text: title };
  if (!/^(it_behaves_like|it_should_behave_like|include_examples)$/.test(name)) return undefined;
  if (block.kind !== 'function') return shape.callOf(call, title, call.parts.slice(2));
  const body = make('block', block, '', [part(block, 1), shape.callOf(call, title, call.parts.slice(2, -1))]);
  return shape.callOf(call, 'context', [part(call, 1), shape.functionOf(block, '', [], body)]);
}

const call: Shape = (node, to) => {
  const callee = shape.member('receiver', 'method')(node, to);
  const code = shape.callOf(node, callee, [...to.inside(node, 'arguments'), ...to.all(children(node, 'block'))]);
  if (callee.kind === 'name' && callee.text === 'raise') return make('throw', node, '', argumentsOf(code));
  return code.parts.length === 1 ? callee : (asVariable(code) ?? asShared(code) ?? code);
};

const unless =
  (then: string): Shape =>
  (node, to) =>
    shape.ifOf(node, shape.fields('not', 'condition')(node, to), to.get(node, then), to.get(node, 'alternative'));

const symbol: Shape = (node, to) => make('string', node, to.text(node).replace(/^:/, ''));

export const SHAPES = shapeTable(shape.COMMON, {
  'program body_statement block_body then else ensure do begin': body,
  'parenthesized_statements in pattern': shape.last,
  'constant global_variable instance_variable class_variable': shape.name,
  'simple_symbol hash_key_symbol': symbol,
  'bare_string bare_symbol delimited_symbol regex': shape.string,
  'string_array symbol_array destructured_parameter left_assignment_list right_assignment_list': shape.every('list'),
  'optional_parameter keyword_parameter': shape.only('name'),
  'method singleton_method block do_block': shape.func(),
  'class module': shape.classLike('superclass'),
  'assignment operator_assignment': shape.assignment,
  'if elsif conditional': shape.conditional(),
  'while until while_modifier until_modifier': shape.fields('loop', 'none condition body', 'while'),
  identifier: (node, to) => (to.text(node) === 'raise' ? make('throw', node) : shape.name(node, to)),
  heredoc_beginning: heredoc,
  heredoc_body: shape.drop,
  lambda: (node, to) => shape.functionOf(node, '', to.inside(node, 'parameters'), part(to.get(node, 'body'), 1)),
  call,
  binary: shape.binary,
  unary: shape.unary,
  hash: shape.every('record'),
  scope_resolution: shape.member('scope', 'name'),
  element_reference: shape.every('index'),
  if_modifier: shape.conditional('body'),
  unless: unless('consequence'),
  unless_modifier: unless('body'),
  for: shape.fields('loop', 'pattern value body', 'each'),
  return: (node, to) => make('return', node, '', to.inside(node, 'argument_list')),
  next: (node) => make('jump', node, 'continue'),
  break: (node) => make('jump', node, 'break'),
  rescue: (node, to) => shape.catchOf(node, to.inside(node, 'exceptions'), to.get(node, 'body')),
  rescue_modifier: (node, to) => make('try', node, '', [to.get(node, 'body'), shape.catchOf(node, [], NOTHING)]),
  case: (node, to) =>
    shape.switchOf(
      node,
      to.get(node, 'value'),
      node.children
        .filter(({ field }) => field !== 'value')
        .map((at) => ({ at, labels: to.all(children(at, 'pattern')), body: [to.code(child(at, 'body') ?? at)] })),
    ),
});
