import type { ChangedFile } from '../../../repo/change.js';
import { pathMatcher } from '../../../system/globs.js';
import type { GuardContext } from '../../rule.js';

/** The changed files, less those that no task would think to list: its contract, what checks generate, the hooks. */
export function workFiles({ change, policy, contractPaths }: GuardContext): ChangedFile[] {
  const isGenerated = pathMatcher(policy.checks.flatMap((check) => check.outputs));
  return change.files.filter(({ path }) => !contractPaths.includes(path) && !isGenerated(path));
}
