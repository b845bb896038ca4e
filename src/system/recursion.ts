import { isSamePath } from './paths.js';

/** Holds the repository's root while its checks run. */
export const CHECKING = 'DONEWHEN_CHECKING';

/** True in a process that one of this repository's own checks started, where running them again would never end. */
export function isInsideCheck(root: string): boolean {
  const checked = process.env[CHECKING];
  return checked ? isSamePath(checked, root) : false;
}
