// An entry under `sources` is a path, a glob or a sentence, and only its spelling says which.
import type { Contract } from '../../contract/model.js';

export type Sources = Contract['sources'];

const WEB_ADDRESS = /^([a-z][a-z\d+.-]+:\/\/|www\.|([\w-]+\.)+(com|org|net|io|dev|gov|edu)(\/|$))/i;
/** A place in a file: `#limits`, `:12`, `:12-40`. */
const ANCHOR = /(?<=\.\w{1,10})(#[\w-]+|:\d+(-\d+)?)$/;
const ENDS_LIKE_PATH = /(\.[a-z]\w{0,9}|[/*])$/i;

export const isGlob = (pattern: string): boolean => /[*?{]/.test(pattern);

/** The entry as a pattern, unless it can only be prose. A word that names no file matches nothing, and does no harm. */
export function patternOf(entry: string): string | undefined {
  const text = entry.trim().replace(ANCHOR, '').replaceAll('\\', '/');
  if (text === '' || WEB_ADDRESS.test(text)) return undefined;
  const words = text.split(/\s+/).length;
  return words === 1 || (words <= 5 && (ENDS_LIKE_PATH.test(text) || /^\S+\//.test(text))) ? text : undefined;
}

export const patternsOf = (entries: readonly string[]): string[] => entries.flatMap((entry) => patternOf(entry) ?? []);

/** Whether a pattern that matches nothing is a missing file. "MDN", "TCP/IP", "Node.js" and "notes in a.md" are not. */
export function mustExist(pattern: string): boolean {
  if (/^[!@~]|^[A-Z][a-z]+\.js$/.test(pattern)) return false;
  if (/\s/.test(pattern))
    return /^\S+\//.test(pattern) && ENDS_LIKE_PATH.test(pattern) && !/\.\w+\W*\s|\*\s|\/\s/.test(pattern);
  return ENDS_LIKE_PATH.test(pattern) || /^[a-z._][^/]*\//.test(pattern);
}

/** What the name of any file that a pattern covers holds, in lower case. It rules most reads out with no matcher loaded. */
export function hintOf(pattern: string): string {
  const literals = pattern.replaceAll(/\{.*\}|\[.*\]|\(.*\)/g, '*').split(/[*?/!@+]/);
  const longest = literals.reduce((best, part) => (part.trim().length > best.length ? part.trim() : best), '');
  return longest === '.' ? '' : longest.toLowerCase();
}
