import { groupBy } from '../../system/group.js';

/** Pairs items of equal key in order, and takes them out of both sets. An empty key pairs with nothing. */
export function pairOff<T>(olds: Set<T>, news: Set<T>, keyOf: (item: T) => string): [T, T][] {
  if (olds.size === 0 || news.size === 0) return [];
  const waiting = groupBy([...news].reverse(), keyOf);
  waiting.delete('');
  const pairs: [T, T][] = [];
  for (const old of olds) {
    const match = waiting.get(keyOf(old))?.pop();
    if (match === undefined) continue;
    pairs.push([old, match]);
    olds.delete(old);
    news.delete(match);
  }
  return pairs;
}

/** The items of `from` that are left when each item of `others` cancels one. */
export function without(from: readonly string[], others: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const item of others) counts.set(item, (counts.get(item) ?? 0) + 1);
  return from.filter((item) => {
    const count = counts.get(item) ?? 0;
    if (count > 0) counts.set(item, count - 1);
    return count === 0;
  });
}

/** The lines that `text` has and `other` lacks, whatever their order and indentation. */
export function linesOnlyIn(text = '', other = ''): string[] {
  const lines = (all: string): string[] =>
    all
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
  return without(lines(text), lines(other));
}

export const identifiersIn = (text: string): string[] => text.match(/[A-Za-z_]\w*/g) ?? [];

export function likeness(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  let shared = 0;
  for (const item of one) if (other.has(item)) shared++;
  return shared / (one.size + other.size - shared || 1);
}

/** Text without what a formatter decides. */
export const squeezed = (text: string): string => text.replaceAll(/[\s"'`;,]/g, '');
