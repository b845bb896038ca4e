import { at, entriesOf, textAt, valuesOf } from '../../toolchain/formats/data.js';
import { parseToml } from '../../toolchain/formats/parse.js';
import { type Dependency, type Ecosystem, fromAddress } from '../ecosystem.js';

const SECTION = /^((dev|build)[-_])?dependencies$/;

function installed([key, spec]: [string, unknown]): Dependency[] {
  // An inherited dependency is counted where the workspace declares it.
  if (at(spec, 'path') || at(spec, 'workspace')) return [];
  const git = textAt(spec, 'git');
  if (git) return [fromAddress(git, key)];
  const registry = textAt(spec, 'registry');
  const name = (registry ? `${registry}:` : '') + (textAt(spec, 'package') ?? key);
  return [{ name, declaredAs: name === key ? undefined : key }];
}

export const cargo: Ecosystem = {
  manifests: /(^|\/)Cargo\.toml$/,
  async read(text) {
    const data = await parseToml(text);
    const direct = [data, at(data, 'workspace'), ...valuesOf(at(data, 'target'))]
      .flatMap(entriesOf)
      .flatMap(([section, table]) => (SECTION.test(section) ? entriesOf(table) : []));
    const patched = [...valuesOf(at(data, 'patch')), at(data, 'replace')].flatMap(entriesOf).flatMap(installed);
    return {
      own: textAt(data, 'package', 'name'),
      dependencies: [...direct.flatMap(installed), ...patched.filter(({ declaredAs }) => declaredAs)],
    };
  },
  canonical: (name) => name.toLowerCase().replaceAll('_', '-'),
};
