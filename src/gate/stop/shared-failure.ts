import type { CheckResult } from '../../checks/result.js';
import type { Company } from '../session/attribution.js';

/** `src/limit.ts` and `limit.test.ts` are both about "limit". */
const subjectOf = (path: string): string =>
  (path.split('/').at(-1) ?? '').replace(/^test_|(_test|_spec|Test)?\..*$/g, '');

const PROSE = /\.(md|rst|txt|adoc)$/i;

/** Whether failures in a shared worktree point at the other agent's files and not at this one's. */
export function pointsElsewhere(failures: CheckResult[], { ownPaths, theirPaths }: Company): boolean {
  const words = new Set(
    failures
      .flatMap(({ excerpt = [] }) => excerpt.join(' ').match(/(?<![\w-])[\w-]+(?=\.\w)/g) ?? [])
      .map((word) => subjectOf(`${word}.`)),
  );
  const named = (paths: string[]): boolean => paths.some((path) => words.has(subjectOf(path)));
  const isProse = (paths: string[]): boolean => paths.every((path) => PROSE.test(path));
  return !named(ownPaths) && (named(theirPaths) || (isProse(ownPaths) && !isProse(theirPaths)));
}
