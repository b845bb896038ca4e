// The executable. It loads the bundle's chunks itself, with the bytecode that the build made for them, which saves
// a hook most of the time that Node would spend on resolving and compiling them.
import { join } from 'node:path';
import { bytecodeFile, compileChunk, openBytecode } from './chunks.js';

const bytecodeOf = openBytecode(join(__dirname, bytecodeFile));
const loaded = new Map<string, { exports: unknown }>();

function load(name: string): unknown {
  if (!name.startsWith('./')) return require(name);
  let chunk = loaded.get(name);
  if (!chunk) {
    chunk = { exports: {} };
    loaded.set(name, chunk);
    const file = join(__dirname, name);
    compileChunk(file, bytecodeOf(name.slice(2))).runInThisContext()(chunk.exports, load, chunk, file, load);
  }
  return chunk.exports;
}

load('./main.cjs');
