import { dotted, lastName } from '../code/chain.js';
import { argumentsOf, type Code, make, NOTHING, part, some, valuesIn } from '../code/code.js';
import { child, children, type Shape, shapeTable } from '../code/lowering.js';
import * as shape from '../code/shapes.js';
import type { Language, Trait } from '../language.js';
import { TEST_FILES } from '../test-paths.js';

/** Attributes stand before their item, as its siblings. */
const items: Shape = (node, to) => {
  const parts: Code[] = [];
  let marks: Code[] = [];
  for (const item of node.children) {
    const code = to.code(item);
    if (item.type === 'attribute_item') {
      marks.push(code);
      continue;
    }
    if (code !== NOTHING) parts.push(marks.length > 0 ? { ...code, marks } : code);
    marks = [];
  }
  return make('block', node, '', parts);
};

const callExpression: Shape = (node, to) => {
  const code = shape.call('function')(node, to);
  const callee = part(code, 0);
  if (callee.kind === 'name' && /^(assert_)?matches$/.test(callee.text)) {
    const holds = make('binary', node, '==', argumentsOf(code));
    return callee.text === 'matches' ? holds : shape.callOf(node, 'assert', [holds]);
  }
  const isUnwrapping =
    callee.kind === 'member' && /^(unwrap|expect|to_string|to_owned|into|as_str|clone)$/.test(callee.text);
  return isUnwrapping ? part(callee, 0) : code;
};

const tokens: Shape = (node, to) =>
  make('list', node, to.text(node).replaceAll(/\s+|,\s*(?=\))/g, ''), to.all(node.children));

const macro: Shape = (node, to) => shape.callOf(node, to.text(child(node, 'macro')), [to.get(node, 'token_tree')]);

/** A pattern without a guard or a binding reads as an expression once its rest marks are gone. */
const patternAsCall = (use: string): string =>
  / if | @ |\bref |\.\.=/.test(use) ? use : use.replace('!', ' ').replaceAll(/\.\.(?=\s*[})\]])/g, '_ ');

const SHAPES = shapeTable(shape.COMMON, {
  'source_file declaration_list block': items,
  'attribute_item inner_attribute_item try_expression type_cast_expression generic_function generic_type': shape.first,
  'reference_expression unsafe_block async_block mut_pattern reference_pattern': shape.last,
  'use_declaration mutable_specifier self_parameter': shape.drop,
  'function_item closure_expression': shape.func(),
  'const_item static_item': shape.fields('assign', 'name value', 'let'),
  'mod_item trait_item struct_item enum_item': shape.classLike('none'),
  'scoped_identifier scoped_type_identifier': shape.member('path', 'name'),
  'while_expression loop_expression': shape.fields('loop', 'none condition body', 'while'),
  impl_item: (node, to) =>
    make('class', node, lastName(to.get(node, 'type')), [
      to.gather('list', node, children(node, 'trait')),
      to.get(node, 'body'),
    ]),
  attribute: (node, to) => {
    const [args, value] = [to.get(node, 'arguments'), to.all(children(node, 'value'))];
    return { ...shape.callOf(node, shape.first(node, to), [...args.parts, ...value]), text: args.text };
  },
  parameters: shape.every('list'),
  parameter: shape.only('pattern'),
  token_tree: tokens,
  macro_invocation: macro,
  call_expression: callExpression,
  char_literal: shape.string,
  let_declaration: (node, to) => {
    const binding = shape.fields('assign', 'pattern value', 'let')(node, to);
    if (!child(node, 'alternative')) return binding;
    return shape.ifOf(node, make('binary', node, '!=', binding.parts.toReversed()), to.get(node, 'alternative'));
  },
  let_condition: shape.fields('binary', 'value pattern', '=='),
  tuple_struct_pattern: shape.every('call'),
  compound_assignment_expr: shape.assignment,
  field_expression: shape.member('value', 'field'),
  index_expression: shape.every('index'),
  struct_expression: (node, to) => make('record', node, to.text(child(node, 'name')), to.inside(node, 'body')),
  field_initializer: shape.pair,
  shorthand_field_initializer: shape.pair,
  if_expression: shape.conditional(),
  for_expression: shape.fields('loop', 'pattern value body', 'each'),
  return_expression: shape.every('return'),
  break_expression: (node) => make('jump', node, 'break'),
  continue_expression: (node) => make('jump', node, 'continue'),
  match_expression: (node, to) =>
    shape.switchOf(
      node,
      to.get(node, 'value'),
      children(child(node, 'body'), 'match_arm').map((at) => ({
        at,
        labels: to.inside(at, 'pattern'),
        body: [to.get(at, 'value')],
      })),
    ),
});

function traitOf(code: Code): Trait | undefined {
  if (code.kind !== 'call') return undefined;
  const name = dotted(code);
  const args = argumentsOf(code);
  if (name === 'ignore') return { stop: 'skip' };
  if (name === 'cfg_attr' && some(code, ({ text }) => text === 'ignore'))
    return { stop: 'skip', when: args[0] && code };
  if (name === 'should_panic') return { throws: valuesIn(code).map((text) => make('string', code, text)) };
  if (/^(case(\.\w+)?|test_case)$/.test(name)) return { row: make('list', code, '', args) };
  if (name !== 'cfg' || !code.text || code.text === '(test)') return undefined;
  return { stop: 'undiscovered', when: /any\(\)|^\((false|FALSE|not\(test\))\)$/.test(code.text) ? undefined : code };
}

export const rust: Language = {
  grammars: { rs: 'rust' },
  shapes: SHAPES,
  // The grammar leaves a macro's arguments as tokens, so those that hold expressions are read as calls.
  prepare: (text) =>
    text
      .replaceAll(/\b((?:debug_)?assert(?:_(?!\w*matches|\w*snapshot)\w+)?|panic|unreachable|format)!\(/g, '$1 (')
      .replaceAll(/(?<=\b|assert_)matches!\([^;]{0,400}/g, patternAsCall)
      .replaceAll(/\bvec!\[/g, '    ['),
  testPaths: TEST_FILES.rust,
  inlineTests: /#\[(\w+::)?(test|rstest|test_case|cfg\(test)\b/,
  roleOf: ({ marks = [] }) =>
    marks.some((mark) => /^(\w+_)?(test|rstest|test_case)$/.test(lastName(mark))) ? 'test' : undefined,
  traitOf,
  catchesFailure: /^$/,
};
