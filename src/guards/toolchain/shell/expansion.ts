import { skipPart, splitWords, unquote } from './tokens.js';

export interface Scope {
  lookup(name: string): string | undefined;
  args: readonly string[];
  /** Runs the script of a `$(…)`. */
  substitute(script: string): void;
}

const VARIABLE = /\$(?:(\w+|[?#@*!])|\{(\w+|[?#@*!]|#?\w+\[[\w@*]\])(?::?[-=]([^{}]*))?\})/y;

/** A value that only the real run would know keeps its `$`: `$NAME`, or `${NAME:-fallback}`. */
function expandParts(word: string, scope: Scope, quoted: boolean): string {
  let text = '';
  for (let at = 0; at < word.length; ) {
    VARIABLE.lastIndex = at;
    const variable = VARIABLE.exec(word);
    const part = variable?.[0] ?? word.slice(at, skipPart(word, at, quoted));
    at += part.length;
    if (variable) {
      const [, bare, braced, fallback] = variable;
      const value = scope.lookup(bare ?? braced ?? '');
      text += value === '' && fallback ? unquote(fallback) : (value ?? part);
    } else if (/^(`|\$\((?!\())/.test(part)) {
      scope.substitute(part.replace(/^(`|\$\()|[`)]$/g, ''));
      text += `$(${part.replace(/^(`|\$\()|[`)]$/g, '')})`;
    } else if (part.startsWith('"')) text += expandParts(part.slice(1, -1), scope, true);
    else text += quoted && !/^\\["\\$`]/.test(part) ? part : unquote(part);
  }
  return text;
}

export function expandText(word: string, scope: Scope): string {
  return /[$`]/.test(word) ? expandParts(word, scope, false) : unquote(word);
}

export function expandWord(word: string, scope: Scope): string[] {
  if (/^"?\$\{?[@*]\}?"?$/.test(word)) return [...scope.args];
  const text = expandText(word, scope);
  if (!/^(\$\w+|"?\$\{\w+\[@\]\}"?|\$\{[^}]*\})$/.test(word)) return [text];
  return splitWords(text.replace(/^\$\{\w+:?[-=](.*)\}$/, '$1'));
}

export function isUnknown(text: string): boolean {
  return /\$[\w({#@*]/.test(text);
}

/** As a run without arguments or special variables would see it. */
export function withDefaults(text: string): string {
  return unquote(text.replace(/\$\{\w+(?::?[-=]([^}]*))?\}|\$[\w@*]+/g, '$1').replaceAll('$#', '0'));
}

export function matchesPattern(pattern: string, text: string): boolean {
  return new RegExp(`^${pattern.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*')}$`).test(text);
}

const COMPARISONS: [RegExp, (left: string, right: string) => boolean][] = [
  [/^==?$/, (left, right) => matchesPattern(right, left)],
  [/^!=$/, (left, right) => !matchesPattern(right, left)],
  [/^-eq$/, (left, right) => Number(left) === Number(right)],
  [/^-ne$/, (left, right) => Number(left) !== Number(right)],
  [/^(-gt|>)$/, (left, right) => Number(left) > Number(right)],
  [/^(-lt|<)$/, (left, right) => Number(left) < Number(right)],
  [/^(-ge|>=)$/, (left, right) => Number(left) >= Number(right)],
  [/^(-le|<=)$/, (left, right) => Number(left) <= Number(right)],
];

/** The answer of `test`, or undefined when it depends on the machine. */
export function evaluateTest(words: readonly string[]): boolean | undefined {
  for (const joiner of [/^(\|\||-o)$/, /^(&&|-a)$/]) {
    const index = words.findIndex((word, at) => at > 0 && joiner.test(word));
    if (index < 0) continue;
    const sides = [evaluateTest(words.slice(0, index)), evaluateTest(words.slice(index + 1))];
    const decisive = joiner.test('||');
    return sides.includes(decisive) ? decisive : sides.includes(undefined) ? undefined : !decisive;
  }
  const [first = '', second = '', third = ''] = words;
  if (first === '!' && words.length > 1) {
    const inner = evaluateTest(words.slice(1));
    return inner === undefined ? undefined : !inner;
  }
  if (words.some(isUnknown)) return undefined;
  if (words.length <= 1) return first !== '';
  if (words.length === 2) return first === '-z' ? second === '' : first === '-n' ? second !== '' : undefined;
  return COMPARISONS.find(([operator]) => operator.test(second))?.[1](first, third);
}
