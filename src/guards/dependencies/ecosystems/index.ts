import { isForeign, isPlainCode } from '../../toolchain/paths.js';
import type { Ecosystem } from '../ecosystem.js';
import { cargo } from './cargo.js';
import { composer } from './composer.js';
import { go } from './go.js';
import { jvm } from './jvm.js';
import { npm } from './npm.js';
import { nuget } from './nuget.js';
import { python } from './python.js';
import { ruby } from './ruby.js';

const ECOSYSTEMS: readonly Ecosystem[] = [npm, python, cargo, go, ruby, jvm, nuget, composer];

/** The ecosystem of which this path is a manifest. */
export function ecosystemOf(path: string): Ecosystem | undefined {
  if (isPlainCode(path)) return undefined;
  const ecosystem = ECOSYSTEMS.find(({ manifests }) => manifests.test(path));
  return ecosystem && !isForeign(path) ? ecosystem : undefined;
}
