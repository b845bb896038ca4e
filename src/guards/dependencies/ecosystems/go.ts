import type { Dependency, Ecosystem } from '../ecosystem.js';

/** A new major version has a path of its own, but is the same dependency. */
function canonical(name: string): string {
  return name.replace(/[/.]v\d+$/, '');
}

export const go: Ecosystem = {
  manifests: /(^|\/)go\.(mod|work)$/,
  read(text) {
    const dependencies: Dependency[] = [];
    let own: string | undefined;
    let block: string | undefined;
    for (const line of text.split('\n')) {
      const words: string[] = line.replace(/\/\/.*/, '').match(/=>|[()]|[^\s"()]+/g) ?? [];
      const verb = block ?? words.shift();
      const [name] = words;
      if (name === '(' || name === ')') block = name === '(' ? verb : undefined;
      else if (verb === 'module') own = name;
      else if (name && verb === 'require' && !/\/\/\s*indirect\b/.test(line)) dependencies.push({ name });
      else if (name && verb === 'replace') {
        const target = words[words.indexOf('=>') + 1] ?? name;
        if (!/^[./]/.test(target) && target !== name) dependencies.push({ name: target, declaredAs: name });
      }
    }
    return { own, dependencies };
  },
  canonical,
};
