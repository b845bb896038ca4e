import { dotted } from '../code/chain.js';
import { type Code, make, NOTHING, part } from '../code/code.js';
import { child, children, type Lowering, type Shape, shapeTable } from '../code/lowering.js';
import * as shape from '../code/shapes.js';
import type { Language } from '../language.js';
import type { Syntax } from '../parser.js';
import { TEST_FILES } from '../test-paths.js';

function fieldNames(type: Syntax | undefined, to: Lowering): string[] | undefined {
  if (type?.type !== 'struct_type') return to.fields.get(to.text(type).replace('*', ''));
  return type.children[0]?.children.flatMap((field) => children(field, 'name').map((name) => to.text(name)));
}

/** Positional fields get their names, so that a row reads the same with and without them. */
function literal(value: Syntax, type: Syntax | undefined, to: Lowering): Code {
  const element = child(type, 'element') ?? child(type, 'value');
  const names = element ? undefined : fieldNames(type, to);
  const itemOf = (item: Syntax | undefined): Code => {
    const inner = item?.children[0];
    return inner?.type === 'literal_value' ? literal(inner, element, to) : to.code(inner);
  };
  const parts = value.children.map((item, index) => {
    if (item.type === 'keyed_element') return shape.pairOf(item, itemOf(item.children[0]), itemOf(item.children[1]));
    const name = names?.[index];
    return name ? shape.pairOf(item, make('string', item, name), itemOf(item)) : itemOf(item);
  });
  if (!parts.some(({ kind }) => kind === 'pair')) return make('list', value, '', parts);
  return make('record', value, element ? '' : type?.type === 'struct_type' ? 'struct' : to.text(type), parts);
}

const parameters = (list: Syntax | undefined, to: Lowering): Code[] =>
  list?.children.flatMap((parameter) => to.all(children(parameter, 'name'))) ?? [];

const func: Shape = (node, to) => {
  const receiver = child(child(node, 'receiver')?.children[0], 'type');
  const marks = receiver && [make('name', receiver, to.text(receiver).replace('*', ''))];
  const title = to.text(child(node, 'name'));
  return shape.functionOf(node, title, parameters(child(node, 'parameters'), to), to.get(node, 'body'), marks);
};

const withInitializer =
  (inner: Shape): Shape =>
  (node, to) => {
    const initializer = child(node, 'initializer');
    return initializer ? make('block', node, '', [to.code(initializer), inner(node, to)]) : inner(node, to);
  };

const switchStatement: Shape = (node, to) =>
  shape.switchOf(
    node,
    to.get(node, 'value'),
    node.children
      .filter(({ type }) => type.endsWith('_case'))
      .map((at) => ({
        at,
        labels: [...to.inside(at, 'value'), ...to.all([...children(at, 'type'), ...children(at, 'communication')])],
        body: to.inside(at, 'statement_list'),
      })),
  );

const loop: Shape = (node, to) => {
  const range = child(node, 'range_clause');
  const body = to.get(node, 'body');
  if (range)
    return make('loop', node, 'entries', [
      to.gather('list', range, child(range, 'left')?.children),
      to.get(range, 'right'),
      body,
    ]);
  return make('loop', node, 'while', [NOTHING, node.children.length > 1 ? shape.first(node, to) : NOTHING, body]);
};

const SHAPES = shapeTable(shape.COMMON, {
  'var_declaration const_declaration var_spec_list type_declaration': shape.every('block'),
  'package_clause import_declaration': shape.drop,
  'interpreted_string_literal rune_literal': shape.string,
  'function_declaration method_declaration func_literal': func,
  'expression_switch_statement type_switch_statement select_statement': withInitializer(switchStatement),
  'inc_statement dec_statement': shape.unary,
  'var_spec const_spec': (node, to) => {
    const names = to.gather('list', node, children(node, 'name'));
    return make('assign', node, 'let', [names.parts.length > 1 ? names : part(names, 0), to.get(node, 'value')]);
  },
  type_spec: (node, to) => {
    const [title, type] = [to.text(child(node, 'name')), child(node, 'type')];
    to.fields.set(title, fieldNames(type, to) ?? []);
    return make('class', node, title, [NOTHING, to.code(type)]);
  },
  int_literal: shape.number,
  expression_list: shape.oneOrList,
  short_var_declaration: shape.fields('assign', 'left right', 'let'),
  assignment_statement: shape.assignment,
  selector_expression: shape.member('operand', 'field'),
  index_expression: shape.fields('index', 'operand index'),
  composite_literal: (node, to) => literal(child(node, 'body') ?? node, child(node, 'type'), to),
  defer_statement: shape.every('other', 'defer'),
  if_statement: withInitializer(shape.conditional()),
  for_statement: loop,
});

export const go: Language = {
  grammars: { go: 'go' },
  shapes: SHAPES,
  testPaths: TEST_FILES.go,
  roleOf(declaration) {
    const { text } = declaration;
    if (/^(Setup|TearDown)(Test|Suite)$/.test(text)) return 'hook';
    if (text === 'TestMain' || !/^(Test|Fuzz)/.test(text)) return undefined;
    return /^(Test|Fuzz)[a-z]/.test(text) ? 'hidden' : 'test';
  },
  traitOf: (code) =>
    code.kind === 'call' && /^(t|tb|tt|f|b|(\w+\.)?T)\.Skip(f|Now)?$/.test(dotted(code)) ? { stop: 'skip' } : undefined,
  expectedFirst: true,
  catchesFailure: /^$/,
};
