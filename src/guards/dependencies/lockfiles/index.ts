import { isForeign, isPlainCode } from '../../toolchain/paths.js';
import { bunLock, npmLock, pnpmLock, yarnLock } from './javascript.js';
import type { LockFormat } from './lockfile.js';
import { bundlerLock, cargoLock, composerLock, goSum, nugetLock } from './others.js';
import { hashedRequirements, pipenvLock, pythonLock } from './python.js';

const FORMATS: readonly LockFormat[] = [
  npmLock,
  pnpmLock,
  yarnLock,
  bunLock,
  pythonLock,
  pipenvLock,
  hashedRequirements,
  cargoLock,
  goSum,
  bundlerLock,
  composerLock,
  nugetLock,
];

export function lockFormatOf(path: string): LockFormat | undefined {
  if (isPlainCode(path)) return undefined;
  const format = FORMATS.find(({ files }) => files.test(path));
  return format && !isForeign(path) ? format : undefined;
}
