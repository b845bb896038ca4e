import { chainOf, lastName } from '../code/chain.js';
import { argumentsOf, type Code, make, NOTHING, named, part } from '../code/code.js';
import { child, children, type Lowering, shapeTable } from '../code/lowering.js';
import * as shape from '../code/shapes.js';
import type { Language, Trait } from '../language.js';
import type { Syntax } from '../parser.js';
import { TEST_FILES } from '../test-paths.js';

function modifiers(node: Syntax, to: Lowering): Code[] {
  const list = child(node, 'modifiers');
  return [...to.all(list?.children), ...(list?.tokens ?? []).map((token) => make('name', node, token))];
}

const SHAPES = shapeTable(shape.COMMON, {
  'constructor_body interface_body enum_body enum_body_declarations': shape.every('block'),
  'package_declaration import_declaration': shape.drop,
  'class_literal generic_type': shape.first,
  'cast_expression scoped_type_identifier scoped_identifier': shape.last,
  'decimal_integer_literal hex_integer_literal decimal_floating_point_literal': shape.number,
  'array_initializer element_value_array_initializer': shape.every('list'),
  'annotation marker_annotation': shape.call('name'),
  'local_variable_declaration field_declaration': (node, to) => to.gather('block', node, children(node, 'declarator')),
  'variable_declarator resource': shape.fields('assign', 'name value', 'let'),
  'method_declaration constructor_declaration lambda_expression': shape.func(modifiers),
  'class_declaration interface_declaration enum_declaration record_declaration': shape.classLike(
    'superclass',
    modifiers,
  ),
  try_with_resources_statement: (node, to) =>
    make('block', node, '', [...to.inside(node, 'resources'), to.gather('try', node, node.children.slice(1))]),
  formal_parameter: shape.only('name'),
  element_value_pair: shape.pair,
  array_creation_expression: shape.last,
  array_access: shape.fields('index', 'array index'),
  field_access: shape.member('object', 'field'),
  method_invocation: shape.method('object', 'name'),
  method_reference: (node, to) =>
    shape.functionOf(
      node,
      '',
      [],
      shape.callOf(node, shape.memberOf(node, shape.first(node, to), to.text(node.children[1])), []),
    ),
  object_creation_expression: (node, to) =>
    shape.callOf(node, to.get(node, 'type'), [
      ...to.inside(node, 'arguments'),
      ...to.all(children(node, 'class_body')),
    ]),
  instanceof_expression: shape.fields('binary', 'left right', 'instanceof'),
  assert_statement: (node, to) => shape.callOf(node, 'assert', [shape.first(node, to)]),
  enhanced_for_statement: shape.fields('loop', 'name value body', 'each'),
  catch_clause: (node, to) =>
    shape.catchOf(node, to.inside(node.children[0] ?? node, 'catch_type'), to.get(node, 'body')),
  switch_expression: (node, to) =>
    shape.switchOf(
      node,
      to.get(node, 'condition'),
      (child(node, 'body')?.children ?? []).map((at) => ({
        at,
        labels: children(at, 'switch_label').flatMap((label) => to.all(label.children)),
        body: to.all(at.children.filter(({ type }) => type !== 'switch_label')),
      })),
    ),
});

function csvRow(at: Code, line: string): Code {
  const cells = (line.match(/\s*'[^']*'\s*|[^,|]+/g) ?? []).map((cell) => cell.trim());
  const cellOf = (cell: string): Code => {
    if (/^-?[\d.]+$/.test(cell)) return make('number', at, String(Number(cell)));
    return make(/^(true|false)$/.test(cell) ? 'constant' : 'string', at, cell.replace(/^'|'$/g, ''));
  };
  return make('list', at, '', cells.map(cellOf));
}

function tableOf(name: string, args: Code[]): Code | undefined {
  const value = named(args, /^(value|textBlock|strings|ints|longs|doubles|booleans|chars)$/) ?? args[0] ?? NOTHING;
  if (name === 'ValueSource') return value;
  if (name === 'MethodSource') return shape.callOf(value, value.text, []);
  if (name !== 'CsvSource') return undefined;
  const lines = value.kind === 'list' ? value.parts : [value];
  const rows = lines.flatMap((at) =>
    at.text.split('\n').flatMap((line) => (/^\s*(#|$)/.test(line) ? [] : csvRow(at, line))),
  );
  return make('list', value, '', rows);
}

function traitOf(code: Code): Trait | undefined {
  if (code.kind !== 'call') return undefined;
  const name = lastName(code);
  const args = argumentsOf(code);
  if (
    name === 'Disabled' ||
    name === 'Ignore' ||
    /^(Assumptions\.)?abort$/.test(
      chainOf(code)
        .map((link) => link.name)
        .join('.'),
    )
  ) {
    return { stop: 'skip' };
  }
  if (/^(Disabled|Enabled)(On|If|For|In)|^assume(That|NotNull)$/.test(name)) return { stop: 'skip', when: code };
  if (name === 'assumeTrue') return { stop: 'skip', when: make('not', code, '', args.slice(0, 1)) };
  if (name === 'assumeFalse') return { stop: 'skip', when: args[0] };
  if (name === 'Test') {
    const expected = named(args, /^expected(Exceptions)?$/);
    return named(args, /^enabled$/)?.text === 'false' ? { stop: 'skip' } : expected && { throws: [expected] };
  }
  if (/^(NullAnd)?EmptySource$/.test(name)) return { row: make('string', code) };
  if (name === 'NullSource') return { row: make('constant', code, 'null') };
  const table = tableOf(name, args);
  return table && { table };
}

const mockOf: Language['mockOf'] = (statement) => {
  const links = chainOf(statement);
  const at = links.findIndex(({ name }) => name === 'when' || name === 'given');
  const target = links[at]?.args?.[0];
  if (!target || !links.some(({ name }) => /^(then|will|do)(Return|Throw|Answer)/.test(name))) return undefined;
  if (links.slice(0, at).some(({ name }) => name.startsWith('do'))) return { owner: target, name: links[at + 1]?.name };
  return { owner: part(part(target, 0), 0), name: lastName(target) };
};

export const java: Language = {
  grammars: { java: 'java' },
  shapes: SHAPES,
  testPaths: TEST_FILES.java,
  roleOf({ marks = [], text }, owner, depth) {
    const names = marks.map(lastName);
    if (names.some((name) => /^(Before|After)(Each|All|Class)?$/.test(name))) return 'hook';
    if (names.some((name) => /^(\w*Test|TestFactory|TestTemplate|Theory|Property)$/.test(name))) {
      const isStrayInner =
        depth > 1 && !owner?.marks?.some((mark) => /^(Nested|static|abstract)$/.test(lastName(mark)));
      return names.includes('private') || names.includes('static') || isStrayInner ? 'hidden' : 'test';
    }
    return text.startsWith('test') && owner && part(part(owner, 0), 0).text === 'TestCase' ? 'test' : undefined;
  },
  traitOf,
  mockOf,
  expectedFirst: true,
  messageFirst: true,
  catchesFailure: /^(Throwable|Error|Assertion\w*Error|ComparisonFailure)$/,
};
