// Compiles the command's chunks ahead of time. It runs as its own process, because it changes V8's flags.
import { readdirSync, writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { importTypeScript } from './import-typescript.mjs';

const { bytecodeFile, compileChunk, packChunks, sourceOf } = await importTypeScript('src/cli/chunks.ts');
// The MCP server starts once and is large, so it goes without.
const chunks = readdirSync('dist/bin').filter((name) => !/^(donewhen|mcp)\b/.test(name));

// Every function is compiled, not only those that run at load. V8 takes bytecode only under the flags that it names.
setFlagsFromString('--no-lazy');
const scripts = chunks.map((name) => compileChunk(`dist/bin/${name}`));
setFlagsFromString('--lazy');
const packed = packChunks(
  chunks.map((name, index) => [
    name,
    { source: sourceOf(`dist/bin/${name}`), cachedData: scripts[index].createCachedData() },
  ]),
);
writeFileSync(`dist/bin/${bytecodeFile}`, packed);
