import { join } from 'node:path';
import type { Git } from './git.js';

/** Whether the working tree differs from HEAD. The user's index is only read. */
export function hasUncommittedWork(git: Git): boolean {
  const args = ['--no-optional-locks', 'status', '--porcelain', '--ignore-submodules=all'];
  return Boolean(git.ask(args, { index: join(git.repository.gitDir, 'index') }));
}
