import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';

/** Bytecode fits one build of V8. Under any other, the chunks are compiled from their source. */
export const bytecodeFolder = `bytecode-${process.platform}-${process.arch}-${process.versions.v8}`;

/** `loadChunk` is a second name for `require`, for code that declares one of its own. */
export function compileChunk(filename: string, cachedData?: Buffer): Script {
  const source = `(function (exports, require, module, __filename, loadChunk) {${readFileSync(filename, 'utf8')}\n})`;
  return new Script(source, { filename, cachedData });
}
