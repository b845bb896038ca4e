import { withoutComments } from '../../toolchain/formats/lines.js';
import { type Dependency, type Ecosystem, fromAddress, registryAt } from '../ecosystem.js';

const GEM = /(?:(?<![\w.])gem|\.add_(?:runtime_|development_)?dependency)[\s(]*(?:["']|%q[<(])([\w.-]+)(.*)/;
const ORIGIN = /\b(git|github|gitlab|bitbucket|path|source)(?::|\s*=>)\s*["']([^"']+)/;
const ORIGIN_BLOCK = /^\s*(git|github|path|source)[\s(]+["']([^"']+)/;

function installed(name: string, [, kind, address = '']: readonly string[]): Dependency[] {
  if (kind === 'path') return [];
  if (kind === 'source') return [{ name }, registryAt(address)];
  return [kind ? fromAddress(kind === 'git' ? address : `${kind}:${address}`, name) : { name }];
}

export const ruby: Ecosystem = {
  manifests: /(^|\/)(Gemfile|gems\.rb|[^/]+\.gemspec)$/,
  read(source) {
    const text = withoutComments(source.replace(/^=begin[\s\S]*?^=end/gm, ''), 'hash').replace(/,\s*\n/g, ', ');
    const dependencies: Dependency[] = [];
    let enclosing: readonly string[] = [];
    for (const line of text.split(/[\n;]/)) {
      const origin = ORIGIN_BLOCK.exec(line);
      const [, name, options = ''] = GEM.exec(line) ?? [];
      if (name) dependencies.push(...installed(name, ORIGIN.exec(options) ?? enclosing));
      else if (origin && /\bdo\s*$/.test(line)) enclosing = origin;
      else if (origin?.[1] === 'source') dependencies.push(registryAt(origin[2] ?? ''));
      else if (line.trim() === 'end') enclosing = [];
    }
    return { own: /(?:\.name\s*=|Specification\.new)[\s(]*["']([\w.-]+)/.exec(text)?.[1], dependencies };
  },
  canonical: (name) => name,
};
