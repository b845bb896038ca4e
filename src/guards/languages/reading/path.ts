import { dotted, lastName } from '../code/chain.js';
import { argumentsOf, type Code, NOTHING, part, some, statementsOf } from '../code/code.js';
import { ifOf } from '../code/shapes.js';
import type { Language } from '../language.js';
import type { Claim, Flaw } from '../model.js';
import type { Span } from '../parser.js';
import { claimsOfCall } from './assertions.js';
import type { Scope } from './scope.js';

export interface Reading {
  language: Language;
  /** Names that are assigned more than once, whose value decides nothing. */
  varying: ReadonlySet<string>;
  /** Functions that the changed support files define. */
  foreign: ReadonlySet<Code>;
  /** The focused tests and suites found so far. */
  focuses: Set<Code>;
  /** What is left of the work that one file may cause. */
  steps: number;
}

/** The way by which a walk reached some code. */
export interface Path {
  language: Language;
  scope: Scope;
  flaw?: Flaw;
  guard?: Code;
  row?: Code;
  site?: Span;
  /** Nobody waits for the value of this code. */
  isDiscarded?: boolean;
}

export function claimsAt(code: Code, path: Path): Claim[] | undefined {
  return code.kind === 'call' || code.kind === 'member' ? claimsOfCall(code, path.scope, path.language) : undefined;
}

/** Whether reaching this code fails the test. */
export function fails(body: Code, path: Path): boolean {
  return statementsOf(body).some((code) => {
    if (code.kind === 'throw') return !path.language.traitOf(code) && /Assert|^(Error|)$/.test(dotted(part(code, 0)));
    return claimsAt(code.kind === 'return' ? part(code, 0) : code, path)?.[0]?.relation === 'fails';
  });
}

/** Whether this code can make a failure known. */
export function reports(code: Code, path: Path): boolean {
  return some(
    code,
    (inner) =>
      inner.kind === 'throw' ||
      (/^(done|reject)$/.test(dotted(part(inner, 0))) && inner.parts.length > 1) ||
      claimsAt(inner, path) !== undefined,
  );
}

const waits = (testBody: Code): boolean =>
  some(testBody, ({ text }) => /^(done|resolve|plan|Wait|<-|\w*Timers\w*)$/.test(text));

/** Whether this code takes a callback that may never run before the test ends. */
export const mayNotCallBack = (code: Code, testBody: Code): boolean =>
  /^(on|once|addEventListener|nextTick|assumingThat|suppress|ifPresent|go)$/.test(lastName(code) || code.text) &&
  !waits(testBody) &&
  !some(testBody, countsAssertions);

/** `if (ok) return; fail()` is `if (ok) return; else fail()`. */
export function joinedExits(statements: readonly Code[], path: Path): readonly Code[] {
  const [branch = NOTHING, last = NOTHING] = statements.slice(-2);
  const isJoined =
    branch.kind === 'if' &&
    part(branch, 2) === NOTHING &&
    statementsOf(part(branch, 1))[0]?.kind === 'return' &&
    fails(last, path);
  return isJoined ? [...statements.slice(0, -2), ifOf(branch, part(branch, 0), part(branch, 1), last)] : statements;
}

/** What a call does to the assertions in its callbacks and in the promise that it is chained to. */
export function flawWithin(code: Code, claims: Claim[] | undefined, path: Path, testBody: Code): Flaw | undefined {
  const name = lastName(code);
  if (name === 'catch' && part(code, 1).kind === 'function' && !reports(part(code, 1), path)) return 'swallowed';
  const takesFailure = argumentsOf(code).some((item) =>
    /^(AssertionError|Exception|BaseException)$/.test(lastName(item)),
  );
  if ((name === 'suppress' && takesFailure) || (name === 'catch_unwind' && !claims)) return 'swallowed';
  if (
    claims?.some(
      ({ relation, negated, expected }) => relation === 'throws' && !negated && (takesFailure || expected.length === 0),
    )
  )
    return 'swallowed';
  // What follows the call that throws is never reached.
  const block = claims?.[0]?.relation === 'throws' && !claims[0].negated ? statementsOf(part(part(code, -1), 1)) : [];
  if (block.length > 1 && /raises/i.test(name) && claimsAt(block.at(-1) ?? NOTHING, path)) return 'unreachable';
  const isDetached = path.isDiscarded && /^(then|waitFor|setTimeout|setImmediate)$/.test(name);
  return isDetached && !waits(testBody) ? 'unawaited' : undefined;
}

export const isExit = ({ kind }: Code): boolean => kind === 'return' || kind === 'jump';

export const typesOf = (handler: Code): readonly Code[] => part(handler, 0).parts;

export const countsAssertions = (code: Code): boolean =>
  code.kind === 'call' &&
  /^(expect\.(assertions|hasAssertions)|t\.plan)$/.test(dotted(code)) &&
  part(code, 1).text !== '0';

/** Whether a `try` drops a failure of its body: by a silent handler, or by leaving from its final block. */
export function swallows(attempt: Code, path: Path): boolean {
  return attempt.parts.slice(1).some((rest) => {
    if (rest.kind !== 'catch') return statementsOf(rest).some(isExit);
    const types = typesOf(rest).length > 0 ? typesOf(rest).map(lastName) : [''];
    return types.some((type) => path.language.catchesFailure.test(type)) && !reports(rest, path);
  });
}

/** A handler that can end in silence: an error on the way to an assertion then passes the test. */
export const quietHandler = (handlers: Code[], path: Path): Code | undefined =>
  handlers.find((handler) =>
    statementsOf(part(handler, 1)).every(
      (code) => (code.kind === 'if' && part(code, 2) === NOTHING) || !reports(code, path),
    ),
  );

/** An HTTP test is told of its failure through the first parameter of `end`. */
export const dropsFailure = (code: Code): boolean =>
  /\.expect\.end$/.test(dotted(code)) && part(code, 1).kind === 'function' && part(part(code, 1), 0).parts.length === 0;
