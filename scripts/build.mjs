// Builds dist/: the command, the library, its types and the parsers. Every dependency is bundled.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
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

/** The command is split into chunks like the library, then made CommonJS, which Node starts about 7 ms sooner. */
async function buildCommand() {
  const { outputFiles, metafile } = await build({
    ...shared,
    entryPoints: { donewhen: 'src/cli/main.ts' },
    outdir: 'dist/bin',
    outExtension: { '.js': '.cjs' },
    write: false,
    metafile: true,
  });
  mkdirSync('dist/bin', { recursive: true });
  for (const { path, text } of outputFiles) {
    const isEntry = basename(path) === 'donewhen.cjs';
    const url = text.includes('import.meta.url')
      ? 'const moduleUrl = require("node:url").pathToFileURL(__filename).href;'
      : '';
    // tree-sitter declares a `require` of its own around this import.
    const source = text.replace('await import("module")', 'module.require("module")');
    const { code } = await transform(source, {
      format: 'cjs',
      target: shared.target,
      supported: { 'dynamic-import': false },
      define: { 'import.meta.url': 'moduleUrl' },
      minifyWhitespace: true,
      minifySyntax: true,
      banner: `${isEntry ? '#!/usr/bin/env node\n' : ''}"use strict";${url}`,
    });
    writeFileSync(path, code, { mode: isEntry ? 0o755 : 0o644 });
  }
  return Object.keys(metafile.inputs);
}

function buildLibrary() {
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json'], {
    stdio: 'inherit',
  });
  const js =
    'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);';
  return build({ ...shared, entryPoints: ['src/index.ts'], outdir: 'dist/lib', banner: { js } });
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
const [inputs] = await Promise.all([buildCommand(), buildLibrary()]);
writeLicences(inputs);
