// The executable. It loads the bundle's chunks itself, with the bytecode that the build made for them, which saves
// a hook most of the time that Node would spend on resolving and compiling them.
import { join, sep } from 'node:path';
import { DEFAULTS, SHORT_RUN } from '../system/engine.js';
import { bytecodeFile, compileChunk, openPack } from './chunks.js';

const packed = openPack(join(__dirname, bytecodeFile));
const loaded = new Map<string, { exports: unknown }>();
let setFlags: ((flags: string) => void) | undefined;
let depth = 0;

function run(name: string): unknown {
  if (!name.startsWith('./')) {
    // Only a run with something to weigh hashes anything. The others are done sooner without node:v8.
    if (name === 'node:crypto' || name === 'node:v8') setFlags ??= require('node:v8').setFlagsFromString;
    return require(name);
  }
  const chunk = { exports: {} };
  loaded.set(name, chunk);
  const file = __dirname + sep + name.slice(2);
  compileChunk(file, packed(name.slice(2))).runInThisContext()(chunk.exports, load, chunk, file, load);
  return chunk.exports;
}

function load(name: string): unknown {
  const chunk = loaded.get(name);
  if (chunk) return chunk.exports;
  if (depth++ === 0) setFlags?.(DEFAULTS);
  try {
    return run(name);
  } finally {
    if (--depth === 0) setFlags?.(SHORT_RUN);
  }
}

load('./main.cjs');
