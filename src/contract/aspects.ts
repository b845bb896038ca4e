import { isDeepStrictEqual } from 'node:util';
import { shortId } from '../system/hash.js';

/** One thing that a contract says, and whether an edit weakened it. */
export type Aspect = [key: string, before: unknown, after: unknown, weakened: boolean];

const has = <T>(list: readonly T[], item: T): boolean => list.some((other) => isDeepStrictEqual(other, item));
export const within = <T>(part: readonly T[], whole: readonly T[]): boolean => part.every((item) => has(whole, item));
const exceptions = (patterns: string[]): string[] => patterns.filter((pattern) => pattern.startsWith('!'));
const inclusions = (patterns: string[]): string[] => patterns.filter((pattern) => !pattern.startsWith('!'));

/** Whether the `wide` patterns match at least what the `narrow` ones do. */
function covers(wide: string[], narrow: string[]): boolean {
  return within(inclusions(narrow), wide) && (inclusions(narrow).length === 0 || within(exceptions(wide), narrow));
}

export const fixed = (key: string, before: unknown, after: unknown): Aspect => [
  key,
  before,
  after,
  !isDeepStrictEqual(before, after),
];
export const fixedOnceSet = (key: string, before: unknown, after: unknown): Aspect => [
  key,
  before,
  after,
  before !== undefined && !isDeepStrictEqual(before, after),
];
export const mayGrow = <T>(key: string, before: T[], after: T[]): Aspect => [
  key,
  before,
  after,
  !within(before, after),
];
export const mayWiden = (key: string, before: string[], after: string[]): Aspect => [
  key,
  before,
  after,
  !covers(after, before),
];
export const mayNarrow = (key: string, before?: string[], after?: string[]): Aspect => [
  key,
  before,
  after,
  before !== undefined && !(after && covers(before, after)),
];

export const staysOn = (key: string, before = false, after = false): Aspect => [key, before, after, before && !after];

/** Stands for a value that no report may show, and still differs when the value does. */
export const hidden = (value: unknown): string => `(not shown, ${shortId(value ?? null)})`;
