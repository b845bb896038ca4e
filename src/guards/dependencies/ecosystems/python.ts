import { at, entriesOf, listOf, stringsOf, textAt, valuesOf } from '../../toolchain/formats/data.js';
import { bracketed, quotedStrings, withoutComments } from '../../toolchain/formats/lines.js';
import { parseIni, parseToml } from '../../toolchain/formats/parse.js';
import { type Dependency, type Ecosystem, fromAddress, type Manifest, registryAt } from '../ecosystem.js';

const ARCHIVE = /\.(whl|zip|tar\.gz)$/;

/** One PEP 508 requirement, or one line of a requirements file. */
function requirement(line: string): Dependency[] {
  const text = line.trim().replace(/^(-e|--editable)[\s=]*/, '');
  const index = /^(?:-i|-f|--(?:extra-)?index-url|--find-links)[\s=]*(\S+:\/\/\S+)/.exec(text)?.[1];
  if (index) return [registryAt(index)];
  const [, name, address] = /^(?:([\w.-]+)\s*(?:\[[^\]]*\]\s*)?@\s*)?([\w+]+:\/\/[^\s;]+)/.exec(text) ?? [];
  if (address?.startsWith('file:') && !ARCHIVE.test(address)) return [];
  if (address) return [fromAddress(address, name ?? /#egg=([\w.-]+)/.exec(address)?.[1])];
  if (ARCHIVE.test(text)) return [fromAddress(text)];
  const plain = /^([a-z\d][\w.-]*)\s*($|[[(<>=!~;]|--)/i.exec(text)?.[1];
  return plain ? [{ name: plain }] : [];
}

function requirementsFile(text: string): Dependency[] {
  const entries = text.replaceAll('\\\n', ' ').split(/\n(?![ \t]+#)/);
  // A compiled file says what pulled each package in; only those that an input file or the project named are direct.
  const isDirect = (entry: string): boolean => !/#\s+via\b/.test(entry) || /\s-r |\.(toml|py|cfg)\)/.test(entry);
  return entries.filter(isDirect).flatMap((entry) => requirement(entry.replace(/(^|\s)#.*/g, '')));
}

/** Poetry, Pipenv and uv's sources: a name with a version, or with a table that may say where it comes from. */
function namedTable(table: unknown): Dependency[] {
  return entriesOf(table).flatMap(([name, specs]) =>
    listOf(specs).flatMap((spec) => {
      const path = textAt(spec, 'path');
      const address = textAt(spec, 'git') ?? textAt(spec, 'url') ?? textAt(spec, 'file') ?? path;
      if (name === 'python' || at(spec, 'workspace') || (path && !ARCHIVE.test(path))) return [];
      return [address ? fromAddress(address, name) : { name }];
    }),
  );
}

function canonical(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

async function tomlProject(text: string): Promise<Manifest> {
  const data = await parseToml(text);
  const [project, poetry, uv] = [at(data, 'project'), at(data, 'tool', 'poetry'), at(data, 'tool', 'uv')];
  const environments = valuesOf(at(data, 'tool', 'hatch', 'envs'));
  const listed = stringsOf([
    at(project, 'dependencies'),
    valuesOf(at(project, 'optional-dependencies')),
    valuesOf(at(data, 'dependency-groups')),
    at(data, 'build-system', 'requires'),
    at(uv, 'dev-dependencies'),
    valuesOf(at(data, 'tool', 'pdm', 'dev-dependencies')),
    environments.map((environment) => [at(environment, 'dependencies'), at(environment, 'extra-dependencies')]),
  ]).flatMap(requirement);
  const tables = [
    at(poetry, 'dependencies'),
    at(poetry, 'dev-dependencies'),
    ...valuesOf(at(poetry, 'group')).map((group) => at(group, 'dependencies')),
    at(data, 'packages'),
    at(data, 'dev-packages'),
    at(uv, 'sources'),
  ].flatMap(namedTable);
  const overrides = stringsOf(at(uv, 'override-dependencies')).flatMap(requirement);
  const redirected = new Set(entriesOf(at(uv, 'sources')).map(([name]) => canonical(name)));
  const indexes = listOf([at(uv, 'index'), at(poetry, 'source'), at(data, 'source')]).map((one) => at(one, 'url'));
  return {
    own: textAt(project, 'name') ?? textAt(poetry, 'name'),
    dependencies: [
      ...listed.filter(({ name }) => !redirected.has(canonical(name))),
      ...tables,
      ...overrides.filter(({ declaredAs }) => declaredAs),
      ...stringsOf([indexes, at(uv, 'index-url'), at(uv, 'extra-index-url')]).map(registryAt),
    ],
  };
}

function setupConfig(text: string): Manifest {
  const data = parseIni(text);
  const lists = [at(data, 'options', 'install_requires'), valuesOf(data['options.extras_require'])];
  return { own: textAt(data, 'metadata', 'name'), dependencies: stringsOf(lists).flatMap(requirementsFile) };
}

function setupScript(source: string): Manifest {
  const text = withoutComments(source, 'hash');
  const lists = [...text.matchAll(/\b(?:install_requires|extras_require|tests_require)\s*=\s*[[({]/gi)]
    .map((match) => bracketed(text, match.index + match[0].length - 1))
    .map((list) => list.replace(/(["'])[^"'\n]*\1\s*:/g, ''));
  return { dependencies: lists.flatMap(quotedStrings).flatMap(requirement) };
}

export const python: Ecosystem = {
  manifests:
    /(^|\/)(pyproject\.toml|Pipfile|setup\.(cfg|py)|[\w.-]*requirements[\w.-]*\.(txt|in)|requirements\/[^/]+\.(txt|in))$/,
  read(text, path) {
    if (path.endsWith('.cfg')) return setupConfig(text);
    if (path.endsWith('.py')) return setupScript(text);
    return /\.(txt|in)$/.test(path) ? { dependencies: requirementsFile(text) } : tomlProject(text);
  },
  canonical,
};
