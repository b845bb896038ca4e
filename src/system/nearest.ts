import { closest, distance } from 'fastest-levenshtein';

/** "Did you mean …?" where one choice is close, and the choices otherwise. */
export function suggest(word: string, choices: readonly string[]): string {
  if (choices.length === 0) return '';
  const typed = word.toLowerCase().slice(0, 100);
  const nearest = closest(typed, choices);
  const guess =
    distance(typed, nearest) <= Math.max(2, typed.length / 3)
      ? nearest
      : choices.find((choice) => typed.length > 2 && (choice.includes(typed) || typed.includes(choice)));
  return guess ? `Did you mean "${guess}"?` : `Choose from: ${choices.join(', ')}.`;
}
