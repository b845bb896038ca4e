import { type Grammar, parse, type Syntax } from '../languages/parser.js';

interface Import {
  module: string;
  offset: number;
}

interface ImportSyntax {
  files: RegExp;
  grammar: Grammar;
  /** The types of the nodes that can import. */
  nodes: RegExp;
  /** The modules that the text of such a node names. */
  modules(text: string): string[];
  /** Whether a package provides a module. */
  provides(name: string, module: string): boolean;
}

const first = (pattern: RegExp) => (text: string) => pattern.exec(text)?.slice(1).filter(Boolean) ?? [];

const under =
  (divider: string, tidy = (name: string): string => name) =>
  (name: string, module: string): boolean =>
    `${tidy(module)}${divider}`.startsWith(`${tidy(name)}${divider}`);

const folded = (name: string): string => name.toLowerCase().replaceAll('-', '_');
const squeezed = (name: string): string => name.toLowerCase().replace(/[-_]/g, '').replace(/\\+/g, '/');

const script = (files: RegExp, grammar: Grammar): ImportSyntax => ({
  files,
  grammar,
  nodes: /^((import|export)_statement|call_expression)$/,
  modules: first(
    /^(?:(?:import|export)\b[^"'`(]*?\bfrom\s*|import\s*\(?\s*|(?:import \w+ = )?require\s*\(\s*)["'`](?:npm:|node:)?([^"'`]+)/,
  ),
  provides: under('/'),
});

function pythonModules(text: string): string[] {
  const plain = /^import\s+(.*)/s
    .exec(text)?.[1]
    ?.split(',')
    .map((part) => part.trim().replace(/\s.*/s, ''));
  const [, from, names = ''] = /^from\s+([\w.]+)\s+import\b(.*)/s.exec(text) ?? [];
  if (from) return (names.match(/\w+|\*/g) ?? []).map((name) => `${from}.${name}`);
  return plain ?? first(/^(?:__import__|(?:importlib\.)?import_module)\(\s*["']([\w.]+)/)(text);
}

const SYNTAXES: readonly ImportSyntax[] = [
  script(/\.[cm]?ts$/, 'typescript'),
  script(/\.([cm]?js|[jt]sx)$/, 'tsx'),
  {
    files: /\.pyi?$/,
    grammar: 'python',
    nodes: /^(import(_from)?_statement|call)$/,
    modules: pythonModules,
    provides: under('.', (name) => folded(name).replace(/^python_/, '')),
  },
  { files: /\.go$/, grammar: 'go', nodes: /^import_spec$/, modules: first(/["`](.*)["`]/), provides: under('/') },
  {
    files: /\.rs$/,
    grammar: 'rust',
    nodes: /^(use_declaration|extern_crate_declaration|scoped_(type_)?identifier)$/,
    modules: first(/^(?:pub\S* )?(?:use |extern crate )(?:::)?(\w+)|^(\w+)::\w+$/),
    provides: under('::', folded),
  },
  {
    files: /\.java$/,
    grammar: 'java',
    nodes: /^import_declaration$/,
    modules: first(/^import\s+(?:static\s+)?([\w.]+)/),
    provides: under('.', (name) => name.replace(/:.*/, '')),
  },
  {
    files: /\.rb$/,
    grammar: 'ruby',
    nodes: /^call$/,
    modules: first(/^require[\s(]+["']([^"']+)/),
    provides: under('/', (name) => name.replaceAll('-', '/').replaceAll('_', '')),
  },
  {
    files: /\.cs$/,
    grammar: 'c-sharp',
    nodes: /^using_directive$/,
    modules: first(/(?<![\w.])([\w.]+)\s*;/),
    provides: under('.', folded),
  },
  {
    files: /\.php$/,
    grammar: 'php',
    nodes: /^namespace_use_declaration$/,
    modules: first(/^use\s+(?:function\s+|const\s+)?\\?([\w\\]+)/),
    provides(name, module) {
      const [vendor = '', own = vendor] = name.split('/');
      // A vendor that is named after one package gives it the whole namespace.
      const namespaces = [name, own, `${vendor}/component/${own}`, vendor.includes(own) ? vendor : name];
      return namespaces.some((one) => under('/', squeezed)(one, module));
    },
  },
];

/** The imports of `text` that a package of one of these names provides. */
export async function importsOf(names: readonly string[], path: string, text: string): Promise<Map<string, Import[]>> {
  const found = new Map<string, Import[]>();
  const syntax = SYNTAXES.find(({ files }) => files.test(path));
  const plain = squeezed(text);
  const mentioned = names.filter((name) => name.split(/[/:-]/).some((part) => part && plain.includes(squeezed(part))));
  if (!syntax || mentioned.length === 0) return found;
  const visit = (node: Syntax): void => {
    const modules = syntax.nodes.test(node.type)
      ? syntax.modules(text.slice(node.start, Math.min(node.end, node.start + 5000)))
      : [];
    for (const name of mentioned) {
      const module = modules.find((one) => syntax.provides(name, one));
      if (module) found.set(name, [...(found.get(name) ?? []), { module, offset: node.start }]);
    }
    node.children.forEach(visit);
  };
  const parsed = await parse(syntax.grammar, text);
  if (parsed) visit(parsed.root);
  return found;
}

export function canImport(path: string): boolean {
  return SYNTAXES.some(({ files }) => files.test(path));
}
