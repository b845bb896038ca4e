import { chainOf } from '../code/chain.js';
import {
  argumentsOf,
  type Code,
  isCollection,
  isScalar,
  make,
  NOTHING,
  part,
  print,
  statementsOf,
  visit,
} from '../code/code.js';

/** Longer values keep their name, so that substitution stays linear. */
const MAX_GROWTH = 200;

/** The names in force at one point of a test, and their values as far as the text tells. */
export class Scope {
  readonly #values = new Map<string, Code>();
  readonly #parent: Scope | undefined;

  constructor(parent?: Scope) {
    this.#parent = parent;
  }

  get(name: string): Code | undefined {
    const value = this.#values.get(name) ?? this.#parent?.get(name);
    return value === NOTHING ? undefined : value;
  }

  functionNamed(code: Code): Code | undefined {
    const value = code.kind === 'name' ? this.get(code.text) : undefined;
    return value?.kind === 'function' ? value : undefined;
  }

  /** Binds a name or a pattern to a resolved value. `NOTHING` hides an outer binding. */
  bind(target: Code, value: Code): void {
    if (target.kind === 'name') {
      const isKept = value.kind !== 'function' && value !== NOTHING;
      this.#values.set(target.text, isKept ? { ...value, via: value.via ?? target.text } : value);
    } else if (isCollection(target)) {
      for (const [index, item] of target.parts.entries()) {
        const isField = item.kind === 'pair';
        const picked = isField
          ? make('member', item, part(item, 0).text, [value])
          : make('index', item, '', [value, make('number', item, String(index))]);
        this.bind(isField ? part(item, 1) : item, value === NOTHING ? NOTHING : fold(picked));
      }
    }
  }

  assign(assignment: Code): void {
    const [target, written] = [part(assignment, 0), part(assignment, 1)];
    const value = written.kind === 'function' ? written : this.resolve(written);
    const isTooLong = value.size > MAX_GROWTH + written.end - written.start;
    // An empty collection is there to be filled, and a required module is known by its name.
    const isPlaceholder =
      (isCollection(value) && value.parts.length === 0) || /^(require|import)$/.test(chainOf(value)[0]?.name ?? '');
    this.bind(target, /^(let|=)$/.test(assignment.text) && !isTooLong && !isPlaceholder ? value : NOTHING);
  }

  resolve(code: Code, depth = 0): Code {
    if (code.kind === 'name') {
      const value = this.get(code.text);
      return value && value.kind !== 'function' ? value : code;
    }
    if (code.kind === 'await') return this.resolve(part(code, 0), depth);
    if (code.parts.length === 0 || (code.kind === 'function' && code.size > MAX_GROWTH)) return code;
    const parts = code.parts.map((inner, index) =>
      code.kind === 'assign' && index === 0 ? inner : this.resolve(inner, depth),
    );
    const resolved = parts.every((inner, index) => inner === code.parts[index])
      ? code
      : make(code.kind, code, code.text, parts);
    return (code.kind === 'call' && depth < 2 && this.#returned(resolved, depth)) || fold(resolved);
  }

  /** The value of a call to a helper that only computes and returns. */
  #returned(call: Code, depth: number): Code | undefined {
    const helper = this.functionNamed(part(call, 0));
    const statements = statementsOf(part(helper ?? NOTHING, 1));
    const result = statements.at(-1);
    if (!helper || !result) return undefined;
    if (statements.every(({ text }) => text === 'yield'))
      return make(
        'list',
        helper,
        '',
        statements.map((row) => unkeyed(part(row, 0))),
      );
    if (result.kind !== 'return' || statements.slice(0, -1).some(({ kind }) => kind !== 'assign')) return undefined;
    const inner = this.entering(helper, argumentsOf(call));
    for (const assignment of statements.slice(0, -1))
      inner.bind(part(assignment, 0), inner.resolve(part(assignment, 1), 2));
    const value = inner.resolve(part(result, 0), depth + 1);
    return value.size > MAX_GROWTH + helper.size ? undefined : value;
  }

  entering(func: Code, args: readonly Code[]): Scope {
    const inner = new Scope(this);
    for (const [index, parameter] of parametersOf(func).entries()) {
      if (parameter.kind === 'other' && /^(\.\.\.|\*)$/.test(parameter.text)) {
        inner.bind(part(parameter, 0), args.length > 0 ? make('list', parameter, '', args.slice(index)) : NOTHING);
        break;
      }
      const byName = args.find((item) => item.kind === 'pair' && part(item, 0).text === parameter.text);
      const positional = args[index]?.kind === 'pair' ? undefined : args[index];
      inner.bind(parameter, byName?.parts[1] ?? positional ?? NOTHING);
    }
    return inner;
  }
}

export const unkeyed = (item: Code): Code => (item.kind === 'pair' ? part(item, 1) : item);

export const parametersOf = (func: Code): Code[] =>
  part(func, 0).parts.filter(({ kind, text }) => kind !== 'call' && text !== 'self' && text !== 'cls');

const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
};

function fold(code: Code): Code {
  const [holder, key] = [part(code, 0), part(code, 1)];
  if (code.kind === 'template' && code.parts.every(isScalar))
    return make('string', code, code.parts.map(({ text }) => text).join(''));
  if (code.kind === 'binary' && holder.kind === key.kind && !holder.via && !key.via) {
    if (holder.kind === 'string' && code.text === '+') return make('string', code, holder.text + key.text);
    const value = holder.kind === 'number' ? ARITHMETIC[code.text]?.(Number(holder.text), Number(key.text)) : undefined;
    if (value !== undefined && Number.isFinite(value))
      return make('number', code, String(Number(value.toPrecision(14))));
  }
  if (code.kind !== 'member' && code.kind !== 'index') return code;
  const name = code.kind === 'member' ? code.text : isScalar(key) ? key.text : undefined;
  if (name === undefined) return code;
  if (holder.kind === 'list' && /^\d+$/.test(name)) return holder.parts[Number(name)] ?? code;
  if (holder.kind !== 'record') return code;
  const field = holder.parts.find((item) => item.kind === 'pair' && part(item, 0).text === name)?.parts[1];
  // A field that a row of an anonymous struct leaves out is zero.
  return field ? { ...field, via: holder.via } : holder.text === 'struct' ? make('constant', code, 'false') : code;
}

const COMPARISONS: Record<string, (left: number, right: number) => boolean> = {
  '<': (left, right) => left < right,
  '>': (left, right) => left > right,
  '<=': (left, right) => left <= right,
  '>=': (left, right) => left >= right,
};

/** Whether a resolved condition holds, when the text alone decides it. */
export function truthOf(code: Code, varying: ReadonlySet<string>): boolean | undefined {
  const isFixed = (inner: Code): boolean => isScalar(inner) && !varying.has(inner.via ?? '');
  if (isFixed(code)) return !/^(false|null|0|)$/.test(code.text);
  const [left, right] = [part(code, 0), part(code, 1)];
  if (code.kind === 'not') {
    const inner = truthOf(left, varying);
    return inner === undefined ? undefined : !inner;
  }
  if (code.kind !== 'binary') return undefined;
  if (code.text === '&&' || code.text === '||') {
    const sides = [truthOf(left, varying), truthOf(right, varying)];
    const decisive = code.text === '||';
    return sides.includes(decisive) ? decisive : sides.includes(undefined) ? undefined : !decisive;
  }
  if (!isFixed(left) || !isFixed(right) || (left.kind !== right.kind && [left.text, right.text].includes('false')))
    return undefined;
  if (/^[=!]==?$/.test(code.text)) return (print(left) === print(right)) === code.text.startsWith('=');
  return left.kind === 'number' ? COMPARISONS[code.text]?.(Number(left.text), Number(right.text)) : undefined;
}

/** Names that are assigned more than once, and as `name[]` the lists that grow. */
export function varyingNames(root: Code): Set<string> {
  const [seen, varying] = [new Set<string>(), new Set<string>()];
  visit(root, (code) => {
    const target = part(code, 0);
    if (code.kind === 'member' && /^(push|append|add|Add|extend|pop)$/.test(code.text)) varying.add(`${target.text}[]`);
    if (code.kind === 'assign' && target.kind === 'name') (seen.has(target.text) ? varying : seen).add(target.text);
  });
  return varying;
}
