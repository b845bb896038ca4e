import { fingerprint } from '../../../system/hash.js';
import type { Span } from '../parser.js';

/** What every grammar is reduced to. The comments give `text`, then `parts`. */
export type Kind =
  | 'nothing'
  | 'name'
  | 'string'
  | 'number'
  | 'constant' // true, false or null
  | 'template' // strings and expressions
  | 'member' // property; [object]
  | 'index' // [object, key]
  | 'call' // [callee, ...arguments]
  | 'binary' // operator; [left, right]
  | 'not'
  | 'await'
  | 'list'
  | 'record' // type; pairs
  | 'pair' // [key, value]
  | 'function' // name; [parameters, body]
  | 'class' // name; [bases, body]
  | 'import' // module; pairs of local and original name
  | 'block'
  | 'assign' // `let`, `=` or a compound operator; [target, value]
  | 'if' // [condition, then, otherwise]
  | 'loop' // `each`, `entries` or `while`; [binding, items or condition, body]
  | 'try' // [body, ...catches and final blocks]
  | 'catch' // [types, body]
  | 'return'
  | 'jump' // break or continue
  | 'throw'
  | 'other';

export interface Code extends Span {
  kind: Kind;
  text: string;
  parts: readonly Code[];
  /** How many nodes it holds, itself included. */
  size: number;
  /** Decorators, attributes and modifiers of a function or class. */
  marks?: Code[];
  /** The variable that this value was read from. */
  via?: string;
  printed?: string;
}

const NO_PARTS: readonly Code[] = [];

export function make(kind: Kind, at: Span, text = '', parts = NO_PARTS): Code {
  let size = 1;
  for (const part of parts) size += part.size;
  return { kind, text, parts, size, start: at.start, end: at.end, via: undefined, printed: undefined };
}

export const NOTHING = make('nothing', { start: 0, end: 0 });

export const part = (code: Code, index: number): Code => code.parts.at(index) ?? NOTHING;

export const argumentsOf = (call: Code): Code[] => call.parts.slice(1);

export const statementsOf = (code: Code): readonly Code[] =>
  code.kind === 'block' ? code.parts.flatMap(statementsOf) : code.kind === 'nothing' ? [] : [code];

export const isScalar = ({ kind }: Code): boolean => kind === 'string' || kind === 'number' || kind === 'constant';

export const isCollection = ({ kind }: Code): boolean => kind === 'list' || kind === 'record';

export function isLiteral(code: Code): boolean {
  if (code.kind === 'pair') return isLiteral(part(code, 1));
  return isScalar(code) || (isCollection(code) && code.parts.every(isLiteral));
}

/** The value that a list of named arguments or fields gives to a key. */
export function named(parts: readonly Code[], key: RegExp): Code | undefined {
  return parts.find((item) => item.kind === 'pair' && key.test(part(item, 0).text))?.parts[1];
}

export function some(code: Code, test: (inner: Code) => boolean): boolean {
  return test(code) || code.parts.some((inner) => some(inner, test));
}

export function visit(code: Code, see: (inner: Code) => void): void {
  see(code);
  for (const mark of code.marks ?? []) visit(mark, see);
  for (const inner of code.parts) visit(inner, see);
}

export function select(code: Code, test: (inner: Code) => boolean): Code[] {
  const found: Code[] = [];
  visit(code, (inner) => test(inner) && found.push(inner));
  return found;
}

/** The names that the code mentions. */
export function namesIn(code: Code, names = new Set<string>()): Set<string> {
  visit(
    code,
    ({ kind, text }) => (kind === 'name' || kind === 'member' || kind === 'record') && text && names.add(text),
  );
  return names;
}

/** Its scalar values, without the keys of records. */
export function valuesIn(code: Code): string[] {
  if (code.kind === 'pair') return valuesIn(part(code, 1));
  return isScalar(code) ? [code.text] : code.parts.flatMap(valuesIn);
}

const LONGEST_PRINT = 400;

function spell(code: Code): string {
  const { kind, text, parts } = code;
  if (kind === 'string') return `"${text}"`;
  if (kind === 'await') return print(part(code, 0));
  if (kind === 'member') return `${print(part(code, 0))}.${text}`;
  if (kind === 'call') return `${print(part(code, 0))}(${argumentsOf(code).map(print).join(',')})`;
  if (kind === 'record') return `${text}{${parts.map(print).sort().join(',')}}`;
  if (parts.length === 0 && kind !== 'list') return text;
  return `${kind}${kind === 'assign' && text === 'let' ? '=' : text}[${parts.map(print).join(',')}]`;
}

/** Equal for code that differs only in layout, quotes, comments and types. */
export function print(code: Code): string {
  if (code.printed === undefined) {
    const spelled = spell(code);
    code.printed = spelled.length > LONGEST_PRINT ? `#${fingerprint(spelled)}` : spelled;
  }
  return code.printed;
}

export const holds = (whole: Code, piece: Code): boolean => some(whole, (inner) => print(inner) === print(piece));
