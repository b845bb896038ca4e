import { at, findAll, listOf, textAt, valuesOf } from '../../toolchain/formats/data.js';
import { bracketed, quotedStrings, withoutComments } from '../../toolchain/formats/lines.js';
import { parseToml, parseXml } from '../../toolchain/formats/parse.js';
import { type Dependency, type Ecosystem, type Manifest, registryAt } from '../ecosystem.js';

function coordinate(text = ''): Dependency[] {
  const name = /^[\w.-]+:[a-z][\w.-]*(?=$|[:@])/i.exec(text)?.[0];
  return name ? [{ name }] : [];
}

async function pom(text: string): Promise<Manifest> {
  const project = await parseXml(text);
  const group = textAt(project, 'groupId') ?? textAt(project, 'parent', 'groupId');
  const property = (whole: string, key: string): string =>
    (/^project\.(parent\.)?groupId$/.test(key) ? group : textAt(project, 'properties', key)) ?? whole;
  // Managed dependencies only pick versions, so they are left out.
  const scopes = [project, ...listOf(at(project, 'profiles', 'profile'))];
  const declared = findAll(
    scopes.map((scope) => [at(scope, 'dependencies'), at(scope, 'build')]),
    'dependency',
  ).map((one) => `${textAt(one, 'groupId')}:${textAt(one, 'artifactId')}`.replace(/\$\{([^}]+)\}/g, property));
  const repositories = scopes.flatMap((scope) => findAll(at(scope, 'repositories'), 'url'));
  return {
    own: `${group}:${textAt(project, 'artifactId')}`,
    dependencies: [...declared.map((name) => ({ name })), ...repositories.map((url) => registryAt(String(url)))],
  };
}

async function versionCatalog(text: string): Promise<Manifest> {
  const libraries = valuesOf(at(await parseToml(text), 'libraries')).map(
    (one) => textAt(one) ?? textAt(one, 'module') ?? `${textAt(one, 'group')}:${textAt(one, 'name')}`,
  );
  return { dependencies: libraries.flatMap((library) => coordinate(library)) };
}

function gradleScript(source: string): Manifest {
  const text = withoutComments(source, 'slash').replace(
    /group\s*[:=]\s*["']([^"']+)["']\s*,\s*name\s*[:=]\s*["']([^"']+)["']/g,
    '"$1:$2"',
  );
  const blocks = (name: RegExp): string[] =>
    [...text.matchAll(name)].flatMap((match) => quotedStrings(bracketed(text, match.index + match[0].length - 1)));
  const replacements = [...text.matchAll(/(?:useTarget|(?:using|with)[\s(]*module)[\s(]*["']([^"']+)/g)];
  const declared = [...blocks(/\bdependencies\s*\{/g), ...replacements.map((match) => match[1])];
  const repositories = blocks(/\brepositories\s*\{/g).filter((string) => string.includes('://'));
  return { dependencies: [...declared.flatMap((one) => coordinate(one)), ...repositories.map(registryAt)] };
}

/** Maven and Gradle, which share their names: `group:artifact`. */
export const jvm: Ecosystem = {
  manifests: /(^|\/)(pom\.xml|[^/]+\.gradle(\.kts)?|[^/]+\.versions\.toml)$/,
  read(text, path) {
    if (path.endsWith('.xml')) return pom(text);
    return path.endsWith('.toml') ? versionCatalog(text) : gradleScript(text);
  },
  canonical: (name) => name,
};
