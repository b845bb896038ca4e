import { dotted, lastName } from '../code/chain.js';
import { type Code, make, NOTHING, part } from '../code/code.js';
import { child, children, type Lowering, type Shape, shapeTable } from '../code/lowering.js';
import * as shape from '../code/shapes.js';
import type { Language, Trait } from '../language.js';
import type { Syntax } from '../parser.js';
import { TEST_FILES } from '../test-paths.js';

/** Attributes, modifiers, and the annotations of a doc comment that stands directly above. */
function modifiers(node: Syntax, to: Lowering): Code[] {
  const above = to.text({ ...node, start: Math.max(0, node.start - 2000), end: node.start }).trimEnd();
  const comment = above.endsWith('*/') ? above.slice(above.lastIndexOf('/*')) : '';
  return [
    ...(child(node, 'attributes')?.children ?? []).flatMap((group) => to.all(group.children)),
    ...node.children.filter(({ type }) => type.endsWith('_modifier')).map((modifier) => shape.name(modifier, to)),
    ...[...comment.matchAll(/@(test|dataProvider|requires|before|doesNotPerformAssertions)\b *(\w*)/g)].map(
      ([, tag = '', value]) => shape.callOf(node, tag, [make('string', node, value)]),
    ),
  ];
}

const array: Shape = (node, to) => {
  const parts = to.all(node.children);
  return make(parts.some(({ kind }) => kind === 'pair') ? 'record' : 'list', node, '', parts);
};

const foreach: Shape = (node, to) => {
  const binding = node.children[1];
  const isKeyed = binding?.type === 'pair';
  const bound = isKeyed ? to.gather('list', binding, binding.children) : to.code(binding);
  return make('loop', node, isKeyed ? 'entries' : 'each', [bound, shape.first(node, to), to.get(node, 'body')]);
};

const SHAPES = shapeTable(shape.COMMON, {
  'compound_statement colon_block const_declaration': shape.every('block'),
  'php_tag namespace_use_declaration declare_statement visibility_modifier': shape.drop,
  'variable_name qualified_name named_type cast_expression namespace_definition': shape.last,
  'name relative_scope': shape.name,
  'argument array_element_initializer': shape.argument,
  'array_creation_expression list_literal': array,
  'member_access_expression nullsafe_member_access_expression': shape.member('object', 'name'),
  'member_call_expression nullsafe_member_call_expression': shape.method('object', 'name'),
  'method_declaration function_definition anonymous_function arrow_function': shape.func(modifiers),
  'class_declaration trait_declaration interface_declaration': shape.classLike('base_clause', modifiers),
  'if_statement else_if_clause conditional_expression': shape.conditional('body'),
  'const_element property_element': (node, to) =>
    make('assign', node, 'let', [shape.first(node, to), to.code(node.children[1])]),
  property_declaration: (node, to) => to.gather('block', node, children(node, 'property_element')),
  simple_parameter: shape.only('name'),
  encapsed_string: shape.string,
  attribute: (node, to) => shape.callOf(node, shape.first(node, to), to.inside(node, 'parameters')),
  function_call_expression: shape.call('function'),
  scoped_call_expression: shape.method('scope', 'name'),
  object_creation_expression: (node, to) => shape.callOf(node, shape.first(node, to), to.inside(node, 'arguments')),
  class_constant_access_expression: (node, to) => {
    const constant = to.text(node.children[1]);
    return constant === 'class' ? shape.first(node, to) : shape.memberOf(node, shape.first(node, to), constant);
  },
  subscript_expression: shape.every('index'),
  unary_op_expression: shape.unary,
  yield_expression: shape.every('other', 'yield'),
  exit_statement: (node, to) => shape.callOf(node, 'exit', to.all(node.children)),
  foreach_statement: foreach,
  catch_clause: (node, to) => shape.catchOf(node, to.inside(node, 'type'), to.get(node, 'body')),
  'switch_statement match_expression': (node, to) =>
    shape.switchOf(
      node,
      to.get(node, 'condition'),
      (child(node, 'body')?.children ?? []).map((at) => ({
        at,
        labels: [...to.all(children(at, 'value')), ...to.inside(at, 'conditional_expressions')],
        body: to.all(at.children.filter(({ field }) => field !== 'value' && field !== 'conditional_expressions')),
      })),
    ),
});

function traitOf(code: Code): Trait | undefined {
  const name = code.kind === 'call' ? dotted(code) : '';
  if (/\bmarkTest(Skipped|Incomplete)$/.test(name)) return { stop: 'skip' };
  if (/^(requires$|Requires[A-Z])/.test(name)) return { stop: 'skip', when: code };
  if (/^[dD]ataProvider$/.test(name)) return { table: shape.callOf(code, part(code, 1).text, []) };
  return name === 'TestWith' ? { row: part(code, 1) } : undefined;
}

export const php: Language = {
  grammars: { php: 'php' },
  shapes: SHAPES,
  testPaths: TEST_FILES.php,
  roleOf({ marks = [], text }) {
    const names = marks.map(lastName);
    if (/^(setUp|tearDown)/.test(text) || names.some((name) => /^before$/i.test(name))) return 'hook';
    if (!text.startsWith('test') && !names.some((name) => /^test$/i.test(name))) return undefined;
    return names.includes('private') || names.includes('protected') ? 'hidden' : 'test';
  },
  traitOf,
  mockOf(statement) {
    let call = statement;
    while (call !== NOTHING && !(call.kind === 'call' && lastName(call) === 'method')) call = part(call, 0);
    if (call === NOTHING || !/\.will/.test(dotted(statement))) return undefined;
    const owner = part(part(call, 0), 0);
    return { owner: lastName(owner) === 'expects' ? part(part(owner, 0), 0) : owner, name: part(call, 1).text };
  },
  expectedFirst: true,
  catchesFailure: /^(Throwable|Exception|AssertionFailedError|ExpectationFailedException)$/,
  loose: /\bassertEquals$/,
};
