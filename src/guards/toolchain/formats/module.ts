import { parse, type Syntax } from '../../languages/parser.js';
import { entriesOf, isRecord, listOf } from './data.js';

/** Stands for a value that only running the module would give. */
const COMPUTED = '$COMPUTED';
const MAX_DEPTH = 60;
const MAX_NODES = 200_000;
const TRANSPARENT = /^(parenthesized|as|satisfies|await|non_null)_expression$|^(return_statement|spread_element)$/;

const part = (node: Syntax | undefined, field: string): Syntax | undefined =>
  node?.children.find((child) => child.field === field);

function descendants(node: Syntax, type: string): Syntax[] {
  return node.type === type ? [node] : node.children.flatMap((child) => descendants(child, type));
}

/** What a JavaScript or TypeScript config file exports, as far as its literals say. Nothing is run. */
export async function parseModule(text: string): Promise<unknown> {
  const parsed = await parse('typescript', text);
  if (!parsed || parsed.errors.length > 0) throw new SyntaxError('it is not valid JavaScript');
  const source = (node: Syntax | undefined): string => (node ? text.slice(node.start, node.end) : '');
  const declarations = descendants(parsed.root, 'variable_declarator');
  const constants = new Map(declarations.map((one) => [source(part(one, 'name')), part(one, 'value')]));
  let visited = 0;

  function read(node: Syntax | undefined, depth: number): unknown {
    if (!node || depth > MAX_DEPTH || ++visited > MAX_NODES) return COMPUTED;
    const inner = (child: Syntax | undefined): unknown => read(child, depth + 1);
    if (TRANSPARENT.test(node.type)) return inner(node.children[0]);
    switch (node.type) {
      case 'string':
      case 'template_string':
      case 'regex':
        return source(node)
          .replace(/^.|.[a-z]*$/g, '')
          .replaceAll('\\\\', '\\');
      case 'number':
      case 'unary_expression':
        return Number.isNaN(Number(source(node))) ? COMPUTED : Number(source(node));
      case 'true':
      case 'false':
        return node.type === 'true';
      case 'array':
        return node.children.flatMap(inner);
      case 'object':
        return Object.fromEntries(node.children.flatMap((child) => properties(child, inner)));
      case 'identifier':
      case 'shorthand_property_identifier':
        return constants.get(source(node)) ? inner(constants.get(source(node))) : `$${source(node)}`;
      case 'member_expression':
        return `$${source(node)}`;
      case 'binary_expression':
        return node.tokens.includes('&&') ? inner(part(node, 'right')) : COMPUTED;
      case 'ternary_expression':
        return [inner(part(node, 'consequence')), inner(part(node, 'alternative'))];
      case 'arrow_function':
      case 'function_expression':
      case 'function_declaration':
        return inner(part(node, 'body'));
      case 'statement_block':
        return inner(node.children.findLast((child) => child.type === 'return_statement'));
      case 'call_expression': {
        // defineConfig, mergeConfig and their like give back what they are given.
        const values = part(node, 'arguments')?.children.flatMap(inner) ?? [];
        if (/globalIgnores$/.test(source(part(node, 'function')))) return { ignores: values };
        return values.some(isRecord) ? values : COMPUTED;
      }
      default:
        return COMPUTED;
    }
  }

  function properties(node: Syntax, inner: (child: Syntax | undefined) => unknown): [string, unknown][] {
    if (node.type === 'pair')
      return [[source(part(node, 'key')).replace(/^["']|["']$/g, ''), inner(part(node, 'value'))]];
    const value = inner(node);
    if (node.type !== 'spread_element') return [[source(node), value]];
    const records = listOf(value).filter(isRecord);
    return records.length > 0 ? records.flatMap(entriesOf) : [['extends', value]];
  }

  const assigned = descendants(parsed.root, 'assignment_expression').find(
    (one) => source(part(one, 'left')) === 'module.exports',
  );
  const exported = parsed.root.children.find(
    (one) => one.type === 'export_statement' && one.tokens.includes('default'),
  );
  const config = part(assigned, 'right') ?? exported?.children.at(-1);
  // `config.key = value` and `config.key.push(value)` amend it afterwards.
  const amendments = parsed.root.children.flatMap(({ children: [statement] }) => {
    const target = source(part(statement, 'left') ?? part(statement, 'function')).replace(/\.push$/, '');
    const owner = ['module.exports', source(config)].find((name) => target.startsWith(`${name}.`));
    const value = part(statement, 'right') ?? part(statement, 'arguments')?.children[0];
    return owner ? [{ [target.slice(owner.length + 1)]: read(value, 0) }] : [];
  });
  return [read(config, 0), ...amendments].flat();
}
