import { dotted } from '../code/chain.js';
import { type Code, make, NOTHING, part } from '../code/code.js';
import { child, children, type Shape, shapeTable } from '../code/lowering.js';
import * as shape from '../code/shapes.js';

const WRAPS_BODY = /(raises|warns|suppress|assert(Raises|Warns|Logs)\w*)$/;

/** A context that judges its body is a call with that body as a callback, as other languages write it. */
const withStatement: Shape = (node, to) =>
  (child(node, 'with_clause')?.children ?? []).reduceRight(
    (body: Code, item) => {
      const value = child(item, 'value');
      const alias = value?.type === 'as_pattern' ? value.children[1]?.children[0] : undefined;
      const context = to.code(value);
      if (context.kind === 'call' && WRAPS_BODY.test(dotted(context))) {
        return make('call', node, '', [...context.parts, shape.functionOf(body, '', [], body)]);
      }
      return make('block', node, '', [alias ? make('assign', item, '=', [to.code(alias), context]) : context, body]);
    },
    to.get(node, 'body'),
  );

const concatenated: Shape = (node, to) => {
  const pieces = to.all(node.children);
  const isPlain = pieces.every(({ kind }) => kind === 'string');
  return isPlain ? make('string', node, pieces.map(({ text }) => text).join('')) : make('template', node, '', pieces);
};

const comparison: Shape = (node, to) => {
  if (node.children.length !== 3 || node.tokens.length !== 2) return shape.binary(node, to);
  const sides = to.all(node.children);
  const halves = node.tokens.map((operator, index) => make('binary', node, operator, sides.slice(index, index + 2)));
  return make('binary', node, '&&', halves);
};

const imported: Shape = (node, to) =>
  shape.importOf(
    node,
    to.text(child(node, 'module_name') ?? child(node, 'name')),
    children(node, 'name').map((item) => [to.text(child(item, 'alias') ?? item), to.text(child(item, 'name') ?? item)]),
  );

/** `assert all(x for a in b)` is a loop of assertions. */
const assertion: Shape = (node, to) => {
  const [condition] = node.children;
  const [body, clause, ...rest] = child(condition, 'generator_expression')?.children ?? [];
  if (!clause || rest.length > 0 || to.text(child(condition, 'function')) !== 'all')
    return shape.callOf(node, 'assert', [shape.first(node, to)]);
  return make('loop', node, 'each', [
    to.get(clause, 'left'),
    to.get(clause, 'right'),
    shape.callOf(node, 'assert', [to.code(body)]),
  ]);
};

export const SHAPES = shapeTable(shape.COMMON, {
  'decorator as_pattern typed_parameter case_pattern': shape.first,
  'default_parameter typed_default_parameter': shape.only('name'),
  'pass_statement keyword_separator positional_separator': shape.drop,
  'pattern_list expression_list set': shape.every('list'),
  'binary_operator boolean_operator': shape.binary,
  'not_operator unary_operator': shape.unary,
  'assignment augmented_assignment': shape.assignment,
  'import_statement import_from_statement': imported,
  'function_definition lambda': shape.func(),
  'if_statement elif_clause': shape.conditional(),
  comparison_operator: comparison,
  concatenated_string: concatenated,
  attribute: shape.member('object', 'attribute'),
  subscript: shape.fields('index', 'value subscript'),
  call: (node, to) => {
    const args = child(node, 'arguments');
    const isGenerator = args?.type === 'generator_expression';
    const [callee, given] = [to.get(node, 'function'), isGenerator ? [to.code(args)] : to.all(args?.children)];
    if (dotted(callee) === 'dict' && given.every(({ kind }) => kind === 'pair')) return make('record', node, '', given);
    if (dotted(callee) !== 'pytest.deprecated_call') return shape.callOf(node, callee, given);
    return shape.callOf(node, make('member', callee, 'warns', callee.parts), [
      make('name', node, 'DeprecationWarning'),
      ...given,
    ]);
  },
  keyword_argument: shape.pair,
  dictionary: shape.every('record'),
  await: shape.every('await'),
  raise_statement: shape.every('throw'),
  assert_statement: assertion,
  conditional_expression: (node, to) => {
    const [then = NOTHING, condition = NOTHING, otherwise] = to.all(node.children);
    return shape.ifOf(node, condition, then, otherwise);
  },
  class_definition: shape.classLike('superclasses'),
  decorated_definition: (node, to) => ({ ...to.get(node, 'definition'), marks: to.all(children(node, 'decorator')) }),
  for_statement: shape.fields('loop', 'left right body', 'each'),
  with_statement: withStatement,
  except_clause: (node, to) => {
    const types = to.gather('list', node, children(node, 'value'));
    return shape.catchOf(
      node,
      [...(part(types, 0).kind === 'list' ? part(types, 0) : types).parts],
      to.get(node, 'block'),
    );
  },
  match_statement: (node, to) =>
    shape.switchOf(
      node,
      to.get(node, 'subject'),
      (child(node, 'body')?.children ?? []).map((at) => ({
        at,
        labels: to.all(children(at, 'case_pattern')),
        body: [to.get(at, 'consequence')],
      })),
    ),
});
