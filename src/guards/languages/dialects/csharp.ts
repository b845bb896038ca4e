import { chainOf, dotted, lastName } from '../code/chain.js';
import { argumentsOf, type Code, make, NOTHING, named, part } from '../code/code.js';
import { child, children, type Lowering, type Shape, shapeTable } from '../code/lowering.js';
import * as shape from '../code/shapes.js';
import type { Language, Trait } from '../language.js';
import type { Syntax } from '../parser.js';
import { TEST_FILES } from '../test-paths.js';

const modifiers = (node: Syntax, to: Lowering): Code[] => [
  ...children(node, 'attribute_list').flatMap((list) => to.all(children(list, 'attribute'))),
  ...to.all(children(node, 'modifier')),
];

/** Type arguments count as arguments: in `Throws<T>` the type is what is expected. */
const invocation: Shape = (node, to) => {
  const callee = child(node, 'function');
  const types = child(child(callee, 'name') ?? callee, 'type_argument_list');
  return shape.callOf(node, to.code(callee), [...to.inside(node, 'arguments'), ...to.all(types?.children)]);
};

const asPair = (code: Code): Code => (code.kind === 'assign' ? shape.pairOf(code, part(code, 0), part(code, 1)) : code);

const initializer: Shape = (node, to) => {
  const parts = to.all(node.children).map(asPair);
  return make(parts[0]?.kind === 'pair' ? 'record' : 'list', node, '', parts);
};

const creation: Shape = (node, to) => {
  const args = to.inside(node, 'argument_list');
  const filled = to.all(children(node, 'initializer_expression'));
  return args.length === 0 && filled[0] ? filled[0] : shape.callOf(node, to.get(node, 'type'), [...args, ...filled]);
};

const SHAPES = shapeTable(shape.COMMON, {
  'using_directive file_scoped_namespace_declaration preproc_pragma preproc_region preproc_endregion interpolation_brace':
    shape.drop,
  'local_declaration_statement field_declaration global_statement cast_expression qualified_name': shape.last,
  'array_creation_expression implicit_array_creation_expression collection_element': shape.last,
  'generic_name constant_pattern typeof_expression expression_element arrow_expression_clause': shape.first,
  'modifier predefined_type implicit_parameter': shape.name,
  'verbatim_string_literal interpolated_string_expression': shape.string,
  'collection_expression element_binding_expression': shape.every('list'),
  'object_creation_expression implicit_object_creation_expression': creation,
  'method_declaration constructor_declaration local_function_statement lambda_expression operator_declaration':
    shape.func(modifiers),
  'class_declaration struct_declaration record_declaration interface_declaration namespace_declaration':
    shape.classLike('base_list', modifiers),
  'using_statement lock_statement': shape.every('block'),
  real_literal: shape.number,
  interpolation: (node, to) => to.all(node.children)[0] ?? NOTHING,
  parameter: shape.only('name'),
  argument: shape.argument,
  attribute: shape.call('name', 'attribute_argument_list'),
  attribute_argument: (node, to) => asPair(shape.argument(node, to)),
  variable_declaration: (node, to) => to.gather('block', node, children(node, 'variable_declarator')),
  variable_declarator: (node, to) => make('assign', node, 'let', [shape.first(node, to), to.code(node.children[1])]),
  property_declaration: (node, to) =>
    shape.functionOf(
      node,
      to.text(child(node, 'name')),
      [],
      to.code(child(node, 'value') ?? child(node, 'accessors')),
      modifiers(node, to),
    ),
  initializer_expression: initializer,
  invocation_expression: invocation,
  member_access_expression: (node, to) => shape.memberOf(node, to.get(node, 'expression'), to.get(node, 'name').text),
  conditional_access_expression: (node, to) =>
    shape.memberOf(node, shape.first(node, to), to.code(node.children[1]?.children[0]).text),
  element_access_expression: (node, to) =>
    make('index', node, '', [shape.first(node, to), ...to.inside(node, 'subscript')]),
  prefix_unary_expression: shape.unary,
  postfix_unary_expression: (node, to) => (node.tokens[0] === '!' ? shape.first : shape.unary)(node, to),
  is_pattern_expression: shape.every('binary', '=='),
  conditional_expression: shape.conditional(),
  yield_statement: shape.every('other', 'yield'),
  foreach_statement: shape.fields('loop', 'left right body', 'each'),
  preproc_if: (node, to) =>
    shape.ifOf(node, to.get(node, 'condition'), to.gather('block', node, node.children.slice(1))),
  catch_clause: (node, to) =>
    shape.catchOf(node, to.all(children(child(node, 'catch_declaration'), 'type')), to.get(node, 'body')),
  'switch_statement switch_expression': (node, to) =>
    shape.switchOf(
      node,
      shape.first(node, to),
      (child(node, 'body')?.children ?? node.children.slice(1)).map((at) => {
        const isLabel = ({ type }: Syntax): boolean => type.endsWith('pattern');
        const rest = at.children.filter((inner) => !isLabel(inner) && inner.type !== 'discard');
        return { at, labels: to.all(at.children.filter(isLabel)), body: to.all(rest) };
      }),
    ),
});

const TEST = /^(\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|(Data)?TestMethod)(Attribute)?$/;

function traitOf(code: Code): Trait | undefined {
  if (code.kind !== 'call') return undefined;
  const name = dotted(code).replace(/^(Xunit|NUnit\.Framework)\.|Attribute$/g, '');
  const args = argumentsOf(code);
  const isSkipped = named(args, /^(Skip|Ignore|IgnoreReason|Explicit)$/) !== undefined;
  if (/^(InlineData|TestCase|DataRow)$/.test(name)) {
    return isSkipped
      ? undefined
      : {
          row: make(
            'list',
            code,
            '',
            args.filter(({ kind }) => kind !== 'pair'),
          ),
        };
  }
  if (/^(MemberData|TestCaseSource|DynamicData)$/.test(name)) {
    const source = args[0]?.kind === 'call' ? part(args[0], 1) : args[0];
    return { table: shape.callOf(code, source?.text ?? '', []) };
  }
  if (isSkipped && TEST.test(name)) return { stop: 'skip', when: named(args, /^Skip(When|Unless)$/) };
  if (/^(Ignore|Explicit|Assert\.(Ignore|Inconclusive|Skip|Pass))$/.test(name)) return { stop: 'skip' };
  if (/^(Skip\.If|Assert\.SkipWhen)$/.test(name)) return { stop: 'skip', when: args[0] };
  if (/^(Skip\.IfNot|Assert\.SkipUnless|Assume\.That)$/.test(name))
    return { stop: 'skip', when: make('not', code, '', args.slice(0, 1)) };
  if (name === 'Platform') return { stop: 'skip', when: code };
  return name === 'ExpectedException' ? { throws: args } : undefined;
}

export const csharp: Language = {
  grammars: { cs: 'c-sharp' },
  shapes: SHAPES,
  testPaths: TEST_FILES.csharp,
  inlineTests: /^[ \t]*\[(Fact|Theory|Test|TestCase|TestMethod)\b/m,
  roleOf({ marks = [], text }, owner) {
    const names = marks.map(lastName);
    if (text === owner?.text || names.some((name) => /^((OneTime)?(SetUp|TearDown)|TestInitialize)$/.test(name)))
      return 'hook';
    if (!names.some((name) => TEST.test(name))) return undefined;
    const isReachable =
      owner?.marks?.some((mark) => mark.text === 'public') || !names.some((name) => /Fact|Theory/.test(name));
    return isReachable && !names.includes('private') ? 'test' : 'hidden';
  },
  traitOf,
  mockOf(statement) {
    const [owner, setup] = chainOf(statement);
    const chosen = setup?.name === 'Setup' ? setup.args?.[0] : undefined;
    if (!owner || !chosen) return undefined;
    return { owner: shape.memberOf(statement, owner.code, 'Object'), name: lastName(part(part(chosen, 1), 0)) };
  },
  expectedFirst: true,
  catchesFailure: /^(|Exception|XunitException|Assert\w*Exception|(Equal|True|False)Exception)$/,
};
