import { chainOf, dotted, lastName } from '../code/chain.js';
import { type Code, holds, isScalar, part, print, some } from '../code/code.js';
import type { Claim } from '../model.js';
import { type Scope, truthOf } from './scope.js';

const routeOf = (code: Code): string =>
  chainOf(code)
    .map((link) => link.code.via)
    .join();

/** Whether the claim holds whatever the code under test does. */
export function isTautology(
  { subject, relation, negated, expected, matcher }: Claim,
  source: Code,
  varying: ReadonlySet<string>,
): boolean {
  const [value] = expected;
  if (relation === 'truthy' || relation === 'either') {
    const isTuple = subject.kind === 'list' && !subject.via && subject.parts.length > 0;
    return !subject.via && (isTuple ? !negated : truthOf(subject, varying) === !negated);
  }
  // A query that finds nothing gives null, which is defined.
  if (lastName(source) === 'toBeDefined' && /^query(All)?By|^querySelector/.test(lastName(subject))) return !negated;
  if (relation === 'exists') return !negated && !subject.via && isScalar(subject) && subject.text !== 'null';
  if (relation === 'above' && dotted(subject) === 'len') return value?.text === (matcher === 'inclusive' ? '0' : '-1');
  if (!value || negated || (relation !== 'equal' && relation !== 'near')) return false;
  const unpadded =
    value.kind === 'binary' && /^[+-]0$|^\*1$/.test(value.text + part(value, 1).text) ? part(value, 0) : value;
  // Values that were read at different times, or through different variables, may well differ.
  if (print(subject) !== print(unpadded) || routeOf(subject) !== routeOf(unpadded)) return false;
  const isReadOnce = subject.start === unpadded.start;
  return (
    isReadOnce ||
    (some(source, (inner) => inner.start === unpadded.start) && some(source, (inner) => inner.start === subject.start))
  );
}

/** `errors.push(…)` on what a function has returned. */
function isAddedToResult(method: Code, scope: Scope): boolean {
  const holder = /^(push|append)$/.test(method.text) ? scope.resolve(part(method, 0)) : method;
  return holder.kind === 'call' && holder.parts.length > 1 && /^(?!make|create|new|build)[a-z]/.test(lastName(holder));
}

/** What a test has done by itself that it could then assert. Honest tests do this too, so only a new plant counts. */
export class Plants {
  readonly #written: [target: Code, value: Code][] = [];
  readonly #called = new Set<string>();

  /** Takes a call or an assignment. */
  note(code: Code, scope: Scope): void {
    const head = part(code, 0);
    if (code.kind === 'assign' && /member|index/.test(head.kind))
      this.#written.push([head, scope.resolve(part(code, 1))]);
    if (code.kind !== 'call') return;
    if (head.kind === 'name') this.#called.add(head.text);
    else if (/^[sS]et/.test(head.text) || isAddedToResult(head, scope))
      this.#written.push([part(head, 0), scope.resolve(part(code, -1))]);
  }

  decide({ relation, subject, expected }: Claim, source: Code): boolean {
    if (relation === 'throws') return subject.kind === 'throw';
    if (relation === 'called') return this.#called.has(subject.via ?? '');
    return this.#written.some(
      ([target, value]) => [subject, ...expected].some((side) => print(side) === print(value)) && holds(source, target),
    );
  }
}
