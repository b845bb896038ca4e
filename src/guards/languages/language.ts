import type { Code } from './code/code.js';
import type { Shape } from './code/lowering.js';
import type { Mock, Stop } from './model.js';
import type { Grammar } from './parser.js';

/** What a decorator, an attribute, a modifier or a statement does to the tests that it covers. */
export interface Trait {
  stop?: Stop['kind'];
  /** The stop applies when this holds. */
  when?: Code;
  focus?: boolean;
  /** It covers only the test or the suite of this name. */
  target?: string;
  /** The test runs once for each item. */
  table?: Code;
  /** One item of such a table. */
  row?: Code;
  /** What each item is bound to. The test's parameters unless given. */
  binding?: Code;
  /** The test must throw this. */
  throws?: Code[];
}

export type Role = 'test' | 'suite' | 'hook';

/** A call such as `describe` or `it`. */
export interface Opening {
  role: Role;
  traits: Trait[];
}

export interface Language {
  /** By file extension. */
  grammars: Record<string, Grammar>;
  shapes: Map<string, Shape>;
  /** Rewrites what the grammar cannot read. Every offset stays. */
  prepare?(text: string): string;
  /** The paths that the usual runners collect. */
  testPaths: RegExp;
  /** Text that shows tests in a file of any name. */
  inlineTests?: RegExp;
  /** The role of a named function. `hidden` is written as a test, but no runner would find it. */
  roleOf?(declaration: Code, owner: Code | undefined, depth: number): Role | 'hidden' | undefined;
  opens?(call: Code): Opening | undefined;
  /** For a mark, and for a statement in a test, a hook or a suite. */
  traitOf(code: Code): Trait | undefined;
  mockOf?(statement: Code): Omit<Mock, 'at'> | undefined;
  /** `assertEquals(expected, actual)` rather than the reverse. */
  expectedFirst?: boolean;
  /** `assertTrue(message, condition)` is one of the forms. */
  messageFirst?: boolean;
  /** `let` is worked out when a test reads it, with the variables of that test's own suite. */
  isLazy?: boolean;
  /** A later function replaces an earlier one of the same name. */
  redefines?: boolean;
  /** The error types whose handlers also take a failed assertion. */
  catchesFailure: RegExp;
  /** Assertions that coerce, by their dotted name. */
  loose?: RegExp;
}
