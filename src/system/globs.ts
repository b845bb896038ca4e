import picomatch from 'picomatch';
import { DonewhenError } from './errors.js';
import { clip } from './text.js';

const LONGEST_PATTERN = 4096;
/** Matching tries every way of dividing a name among its stars. */
const MOST_STARS = 6;

function requireSimple(pattern: string): void {
  const stars = (pieces: RegExp, star: RegExp): number =>
    Math.max(...pattern.split(pieces).map((piece) => piece.match(star)?.length ?? 0));
  if (pattern.length <= LONGEST_PATTERN && Math.max(stars(/[/,|]/, /\*+/g), stars(/[,|]/, /\*\*+/g)) <= MOST_STARS)
    return;
  throw new DonewhenError(
    `the pattern "${clip(pattern, 60)}" is too complex: at most ${LONGEST_PATTERN} characters, ${MOST_STARS} * in a name and ${MOST_STARS} ** in all.`,
  );
}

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
  for (const pattern of patterns) requireSimple(pattern);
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
