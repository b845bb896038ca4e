// Builds dist/: the command, the library, its types and the parsers. Every dependency is bundled.
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build, transform } from 'esbuild';

const shared = {
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // jsonc-parser's CommonJS build loads its parts in a way that no bundler can follow.
  mainFields: ['module', 'main'],
  legalComments: 'none',
  logLevel: 'warning',
};

/**
 * Links chunks by plain values. esbuild's CommonJS would read every import through a getter, for the sake of exports
 * that change later, and ours have none.
 */
function linked(text, path) {
  if (/\b__esm\b/.test(text))
    throw new Error(`${path} sets its exports late: something calls require() on an ES module`);
  const pairs = (list) => list.replaceAll(/([\w$]+) as ([\w$]+)/g, '$1: $2');
  const reversed = (list) => list.replaceAll(/([\w$]+) as ([\w$]+)/g, '$2: $1');
  return text
    .replaceAll(
      /^import (\{[^}]*\}) from ("\.\/.+");$/gm,
      (_, list, from) => `const ${pairs(list)} = loadChunk(${from});`,
    )
    .replaceAll(/\bimport\(("\.\/[^"]+\.cjs")\)/g, 'Promise.resolve($1).then(loadChunk)')
    .replace(/^export (\{[^}]*\});\n$(?!\n|.)/m, (_, list) => `Object.assign(chunkExports, ${reversed(list)});`)
    .replace('await import("module")', 'loadChunk("module")');
}

/** A chunk as CommonJS, which Node starts about 7 ms sooner than an ES module. */
async function writeChunk({ path, text }) {
  const url = text.includes('import.meta.url')
    ? 'const moduleUrl = require("node:url").pathToFileURL(__filename).href;'
    : '';
  const { code } = await transform(linked(text, path), {
    format: 'cjs',
    target: shared.target,
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'moduleUrl' },
    minifyWhitespace: true,
    minifySyntax: true,
    banner: `"use strict";const chunkExports = exports;${url}`,
  });
  writeFileSync(path, code);
}

/** The MCP server is bundled apart. It needs all of zod, which would otherwise join the chunk that every check loads. */
const mcpApart = {
  name: 'mcp-apart',
  setup: (bundler) =>
    bundler.onResolve({ filter: /commands\/mcp\.js$/ }, () => ({ path: './mcp.cjs', external: true })),
};

async function buildCommand() {
  const chunks = { ...shared, outdir: 'dist/bin', outExtension: { '.js': '.cjs' }, write: false, metafile: true };
  const bundles = await Promise.all([
    build({ ...chunks, entryPoints: ['src/cli/main.ts'], plugins: [mcpApart] }),
    build({ ...chunks, entryPoints: ['src/cli/commands/mcp.ts'], chunkNames: 'mcp-[hash]' }),
  ]);
  const launcher = {
    entryPoints: ['src/cli/launch.ts'],
    outfile: 'dist/bin/donewhen.cjs',
    banner: { js: '#!/usr/bin/env node' },
  };
  await build({ ...shared, ...launcher, format: 'cjs', splitting: false });
  chmodSync(launcher.outfile, 0o755);
  await Promise.all(bundles.flatMap(({ outputFiles }) => outputFiles).map(writeChunk));
  execFileSync(process.execPath, ['scripts/bytecode.mjs'], { stdio: 'inherit' });
  return bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
}

function buildLibrary() {
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json'], {
    stdio: 'inherit',
  });
  const js =
    'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);';
  return build({ ...shared, entryPoints: ['src/index.ts'], outdir: 'dist/lib', banner: { js } });
}

/** The parser asks for 32 MiB to begin with, which makes V8 collect all its garbage. It grows when it needs to. */
function lowerParserMemory(file = 'dist/assets/web-tree-sitter.wasm') {
  const bytes = readFileSync(file);
  const declared = bytes.indexOf('\x06memory\x02\x01\x80\x04', 'latin1');
  if (declared < 0) throw new Error(`${file} no longer imports a memory of 512 pages`);
  // 64 pages, in as many bytes.
  bytes.set([0xc0, 0x00], declared + 9);
  writeFileSync(file, bytes);
}

function writeLicences(inputs) {
  const bundled = inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []);
  const texts = [...new Set([...bundled, 'node_modules/@vscode/tree-sitter-wasm'])].sort().map((folder) => {
    const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `# ${name} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8') : ''}`;
  });
  writeFileSync('dist/THIRD-PARTY-LICENSES.txt', texts.join('\n\n'));
}

rmSync('dist', { recursive: true, force: true });
await import('./assets.mjs');
lowerParserMemory();
const [inputs] = await Promise.all([buildCommand(), buildLibrary()]);
writeLicences(inputs);
