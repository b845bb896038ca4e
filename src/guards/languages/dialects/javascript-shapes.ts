import { type Code, make, NOTHING } from '../code/code.js';
import { child, children, type Lowering, type Shape, shapeTable } from '../code/lowering.js';
import * as shape from '../code/shapes.js';
import type { Syntax } from '../parser.js';

const imported: Shape = (node, to) => {
  const clause = child(node, 'import_clause');
  const specifiers = child(clause, 'named_imports')?.children ?? [];
  const whole = [child(clause, 'identifier'), child(clause, 'namespace_import')?.children[0]].filter(Boolean);
  return shape.importOf(node, to.get(node, 'source').text, [
    ...whole.map((local): [string, string] => [to.text(local), to.text(local)]),
    ...specifiers.map((item): [string, string] => [to.text(item.children.at(-1)), to.text(item.children[0])]),
  ]);
};

/** The table of `` test.each`a | b` ``, as records. */
function taggedTable(template: Syntax, to: Lowering): Code {
  const headings = to.text(template.children[0]).match(/\w+/g) ?? [''];
  const cells = to.all(children(template, 'template_substitution'));
  const rows = Array.from({ length: Math.floor(cells.length / headings.length) }, (_, row) => {
    const pairs = headings.map((heading, column) => {
      const cell = cells[row * headings.length + column] ?? NOTHING;
      return shape.pairOf(cell, make('string', cell, heading), cell);
    });
    return make('record', pairs[0] ?? template, '', pairs);
  });
  return make('list', template, '', rows);
}

const callExpression: Shape = (node, to) => {
  const args = child(node, 'arguments');
  if (args?.type !== 'template_string') return shape.call('function')(node, to);
  const callee = to.get(node, 'function');
  return shape.callOf(node, callee, [callee.text === 'each' ? taggedTable(args, to) : to.code(args)]);
};

const modifiers = (node: Syntax, to: Lowering): Code[] => [
  ...to.all(children(node, 'decorator')),
  ...node.tokens.filter((token) => token === 'async' || token === 'abstract').map((token) => make('name', node, token)),
];

export const SHAPES = shapeTable(shape.COMMON, {
  'statement_block lexical_declaration variable_declaration sequence_expression': shape.every('block'),
  'interface_declaration type_alias_declaration ambient_declaration function_signature': shape.drop,
  'as_expression satisfies_expression non_null_expression template_substitution': shape.first,
  'decorator extends_clause computed_property_name assignment_pattern': shape.first,
  'required_parameter optional_parameter': shape.only('pattern'),
  'export_statement type_assertion': shape.last,
  private_property_identifier: shape.name,
  import_statement: imported,
  variable_declarator: shape.fields('assign', 'name value', 'let'),
  public_field_definition: shape.fields('assign', 'name value', 'let'),
  field_definition: shape.fields('assign', 'property value', 'let'),
  template_string: shape.string,
  regex: (node, to) => make('string', node, to.text(child(node, 'pattern'))),
  member_expression: shape.member('object', 'property'),
  subscript_expression: (node, to) => {
    const [object, key] = [to.get(node, 'object'), to.get(node, 'index')];
    return key.kind === 'string' ? shape.memberOf(node, object, key.text) : make('index', node, '', [object, key]);
  },
  call_expression: callExpression,
  new_expression: shape.call('constructor'),
  'object object_pattern': shape.every('record'),
  pair_pattern: shape.pair,
  object_assignment_pattern: shape.first,
  'shorthand_property_identifier shorthand_property_identifier_pattern': (node, to) =>
    shape.pairOf(node, shape.name(node, to), shape.name(node, to)),
  'function_declaration function_expression generator_function_declaration generator_function': shape.func(modifiers),
  'arrow_function method_definition': shape.func(modifiers),
  'class class_declaration abstract_class_declaration': shape.classLike('class_heritage', modifiers),
  for_in_statement: shape.fields('loop', 'left right body', 'each'),
  catch_clause: (node, to) => shape.catchOf(node, [], to.get(node, 'body')),
  switch_statement: (node, to) =>
    shape.switchOf(
      node,
      to.get(node, 'value'),
      (child(node, 'body')?.children ?? []).map((at) => ({
        at,
        labels: to.all(children(at, 'value')),
        body: to.all(children(at, 'body')),
      })),
    ),
});
