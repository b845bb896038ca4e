import type { GuardContext } from '../rule.js';

const DEFAULT_ALLOWLIST = 'deps.allow';

export interface Allowlist {
  /** How a message names it. */
  title: string;
  entries: string[];
}

/** One name a line. Bullets, quotes, commas and versions, which people paste from manifests, are ignored. */
export function parseAllowlist(text: string): string[] {
  return text
    .split(/[\r\n]/)
    .flatMap((line) => {
      const entry = line.replace(/^\s*(#|\/\/|;).*|#.*/, '').replace(/^\s*[-*]\s+(?=\S)/, '');
      return entry.split(',').flatMap((item) => /^[\s"']*(@?[\w*.][^\s"'<>=!~^[;]*)/.exec(item)?.[1] ?? []);
    })
    .map((name) => name.replace(/(?<=.)@(\d[^/]*|latest)?$|:\d[^/:]*$/, ''));
}

function namedFiles({ policy }: GuardContext): string[] {
  return policy.dependencies.allow.flatMap((list) => (typeof list === 'string' ? [list.replace(/^\.?\//, '')] : []));
}

export function allowlistPaths(context: GuardContext): string[] {
  return [...new Set([...namedFiles(context), DEFAULT_ALLOWLIST])];
}

/** Files are read from the base, so a change cannot permit itself. Where the base has none, the current one rules. */
export function readAllowlists(context: GuardContext): Allowlist[] {
  const { change, policy, note } = context;
  const named = namedFiles(context);
  const paths = allowlistPaths(context);
  const atBase = change.before.read(paths);
  const current = change.after.read(paths.filter((path) => !atBase.has(path)));
  const files = paths.flatMap((path) => {
    const text = atBase.get(path) ?? current.get(path);
    if (text === undefined && !named.includes(path)) return [];
    if (text === undefined) note(`The allowlist ${path} does not exist, so it allows nothing.`);
    return [{ title: path, entries: parseAllowlist(text ?? '') }];
  });
  const inline = policy.dependencies.allow.filter((list) => typeof list !== 'string');
  return [...files, ...inline.map((entries) => ({ title: "the contract's allowlist", entries }))];
}

/** `*` in an entry stands for any run of characters, as in `@types/*`. */
export function matchesEntry(entry: string, name: string): boolean {
  if (!entry.includes('*')) return entry === name;
  const [first = '', ...middle] = entry.split(/\*+/);
  const last = middle.pop() ?? '';
  // The earliest place for each part is as good as any, so no other is tried.
  let at = first.length;
  for (const part of middle) {
    if (!name.includes(part, at)) return false;
    at = name.indexOf(part, at) + part.length;
  }
  return name.startsWith(first) && name.endsWith(last) && at <= name.length - last.length;
}
