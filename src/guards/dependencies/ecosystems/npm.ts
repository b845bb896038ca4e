import { at, entriesOf, isRecord, textAt, valuesOf } from '../../toolchain/formats/data.js';
import { parseIni, parseJson, parseYaml } from '../../toolchain/formats/parse.js';
import { type Dependency, type Ecosystem, fromAddress, type Manifest, registryAt } from '../ecosystem.js';

const SECTIONS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];
const ARCHIVE = /\.(tgz|tar(\.gz)?)$/;
const IN_REPOSITORY = /^(workspace:|link:|portal:|file:|\.{1,2}\/)/;

function installed(key: string, spec: unknown): Dependency[] {
  if (typeof spec !== 'string') return [];
  const alias = /^(?:npm|jsr):((?:@[^/@]+\/)?[^@^~<>=*\s]+)(@|$)/.exec(spec.trim())?.[1];
  if (alias && !/^\d+(\.|$)/.test(alias)) return [{ name: alias, declaredAs: alias === key ? undefined : key }];
  if (IN_REPOSITORY.test(spec) && !ARCHIVE.test(spec)) return [];
  const elsewhere =
    !/^(patch|catalog):/.test(spec) && (spec.includes('/') || ARCHIVE.test(spec) || /^gist:/.test(spec));
  return [elsewhere ? fromAddress(spec, key) : { name: key }];
}

/** An override or catalog entry that only picks a version installs nothing new. */
function replacements(table: unknown): Dependency[] {
  return entriesOf(table).flatMap(([selector, spec]) => {
    if (isRecord(spec)) return replacements(spec);
    const key = /((?:@[^/@>]+\/)?[^/@>]+)(@[^/]*)?$/.exec(selector)?.[1] ?? selector;
    return installed(key, spec).filter(({ declaredAs }) => declaredAs);
  });
}

function workspaceReplacements(data: unknown): Dependency[] {
  const additions = valuesOf(at(data, 'packageExtensions')).map((extension) => at(extension, 'dependencies'));
  return [
    ...['overrides', 'resolutions', 'catalog', 'catalogs'].flatMap((key) => replacements(at(data, key))),
    ...additions.flatMap(replacements),
  ];
}

async function readPackage(text: string): Promise<Manifest> {
  const data = await parseJson(text);
  const direct = SECTIONS.flatMap((section) => entriesOf(at(data, section))).flatMap((entry) => installed(...entry));
  const replaced = [data, at(data, 'pnpm'), at(data, 'workspaces')].flatMap(workspaceReplacements);
  return { own: textAt(data, 'name'), dependencies: [...direct, ...replaced] };
}

export const npm: Ecosystem = {
  manifests: /(^|\/)(package\.json|pnpm-workspace\.yaml|\.npmrc)$/,
  async read(text, path) {
    if (path.endsWith('.json')) return readPackage(text);
    if (path.endsWith('.yaml')) return { dependencies: workspaceReplacements(await parseYaml(text)) };
    const registries = Object.entries(parseIni(text)[''] ?? {}).filter(([key]) => /(^|:)registry$/.test(key));
    return { dependencies: registries.map(([, address]) => registryAt(address)) };
  },
  canonical: (name) => name,
};
