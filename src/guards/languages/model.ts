import type { Code } from './code/code.js';
import type { Span } from './parser.js';

/** What an assertion says of its subject. */
export type Relation =
  | 'equal'
  | 'snapshot'
  | 'near'
  | 'alike' // equal but for order or case
  | 'contains'
  | 'above'
  | 'below'
  | 'type'
  | 'truthy'
  | 'exists'
  | 'throws'
  | 'called'
  | 'either'
  | 'fails' // reaching it is the failure
  | 'custom';

export interface Claim {
  subject: Code;
  relation: Relation;
  negated: boolean;
  expected: Code[];
  tolerance?: number;
  /** Set where a framework has both a coercing and an exact form. */
  rigour?: 'strict' | 'loose';
  /** Only checked when somebody waits for it. */
  deferred?: boolean;
  /** The matcher's name, for relations that the vocabulary does not know. */
  matcher?: string;
}

/** Why an assertion cannot fail its test. */
export type Flaw = 'tautology' | 'unreachable' | 'swallowed' | 'unawaited';

/** One claim with variables, helpers and table rows filled in, so that it reads the same however it is arranged. */
export interface Assertion extends Claim {
  key: string;
  /** The code as it was written. */
  source: Code;
  /** Where to point: the source, or the call of a helper that another file holds. */
  at: Span;
  row?: Code;
  flaw?: Flaw;
  /** The condition or early exit that can keep it from being reached. */
  guard?: Code;
  /** The test itself has written the value that is compared. */
  isPlanted?: boolean;
}

export interface Stop {
  kind: 'skip' | 'todo' | 'expected-failure' | 'undiscovered';
  at: Span;
  /** Absent when it always applies. */
  condition?: Code;
  /** It covers this table row only. */
  row?: Code;
}

export interface Mock {
  at: Span;
  /** The function that is replaced. Without one, the whole owner is. */
  name?: string;
  /** The object or class that holds it. */
  owner?: Code;
  module?: string;
}

export interface TestCase {
  title: string;
  /** The titles of the suites around it, outermost first. */
  suites: string[];
  /** A function that asserts on behalf of tests in other files. */
  isHelper: boolean;
  at: Span;
  body: Code;
  /** The hooks and helpers that run with it. */
  support: Code[];
  /** The other statements of its suites and its file. */
  surroundings: readonly Code[];
  assertions: Assertion[];
  stops: Stop[];
  mocks: Mock[];
  /** Part of it could not be read, so a missing assertion proves nothing. */
  opaque: boolean;
}

export interface TestModel {
  tests: TestCase[];
  focuses: Span[];
  /** The module that each imported name comes from. */
  imports: Map<string, string>;
}

export type MarkerKind = 'skip' | 'focus' | 'suppression' | 'stub';

/** A spelling that means the same wherever it stands. */
export interface Marker {
  kind: MarkerKind;
  at: Span;
  /** The marker alone, without a reason that follows it. */
  text: string;
  /** Often legitimate. */
  mild?: boolean;
}
