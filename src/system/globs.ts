import picomatch from 'picomatch';

/** `./src/`, `/src` and `src\` all name `src`. */
function tidy(pattern: string): string {
  return pattern
    .trim()
    .replaceAll(/\\(?![[\](){}!?])/g, '/')
    .replace(/^\.?\/+/, '')
    .replace(/\/+$/, '');
}

function anyOf(patterns: string[]): (path: string) => boolean {
  if (patterns.length === 0) return () => false;
  const named = patterns.map(tidy).map((pattern) => (pattern === '' || pattern === '.' ? '**' : pattern));
  // Route folders such as app/(shop)/[id] are common, and a group without a prefix is never meant as a regex.
  const globs = named.flatMap((pattern) => [pattern, pattern.replaceAll(/(?<![\\?*+@!])\(([^()|]*)\)/g, '\\($1\\)')]);
  const matches = picomatch([...new Set(globs.flatMap((glob) => [glob, `${glob}/**`]))], { dot: true, flags: 's' });
  return (path) => matches(path);
}

/** Matches paths from the repository root. A pattern covers everything under it; `!pattern` makes an exception. */
export function pathMatcher(patterns: readonly string[]): (path: string) => boolean {
  const included = anyOf(patterns.filter((pattern) => !pattern.startsWith('!')));
  const excepted = anyOf(patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1)));
  return (path) => included(path) && !excepted(path);
}
