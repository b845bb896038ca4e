import { DonewhenError } from '../system/errors.js';
import { suggest } from '../system/nearest.js';
import type { Harness } from './harness.js';
import { HARNESSES } from './index.js';

export function harnessNamed(name: string): Harness {
  const harness = HARNESSES.find(({ id }) => id === name.toLowerCase());
  if (harness) return harness;
  throw new DonewhenError(
    `unknown agent "${name}". ${suggest(
      name,
      HARNESSES.map(({ id }) => id),
    )}`,
  );
}

export const harnessesNamed = (names: readonly string[]): Harness[] => [...new Set(names.map(harnessNamed))];
