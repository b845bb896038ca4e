// Fills dist/assets: the parser and its grammars, so that the package needs no dependencies, and the test listeners.
import { copyFileSync, cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';

const GRAMMARS = ['typescript', 'tsx', 'javascript', 'python', 'go', 'rust', 'java', 'ruby', 'c-sharp', 'php'];

mkdirSync('dist/assets', { recursive: true });
copyFileSync('node_modules/web-tree-sitter/web-tree-sitter.wasm', 'dist/assets/web-tree-sitter.wasm');
for (const name of GRAMMARS.map((grammar) => `tree-sitter-${grammar}.wasm`)) {
  copyFileSync(`node_modules/@vscode/tree-sitter-wasm/wasm/${name}`, `dist/assets/${name}`);
}

const LISTENERS = 'src/checks/roll/listeners';
const listener = { bundle: true, platform: 'node', format: 'cjs', minify: true, logLevel: 'warning' };
buildSync({
  ...listener,
  entryPoints: [`${LISTENERS}/preload.ts`],
  outfile: 'dist/assets/roll/preload.cjs',
  // It runs on the project's Node, however old, and must not stop it from starting.
  target: 'es2017',
  supported: { 'dynamic-import': true },
  banner: { js: 'try {' },
  // Playwright loads the same file as its reporter. Under a name like Node's own, it stays out of coverage reports.
  footer: { js: 'module.exports = module.exports.default; } catch (error) {}\n//# sourceURL=node:donewhen' },
});
buildSync({ ...listener, entryPoints: [`${LISTENERS}/go/main.ts`], outfile: 'dist/assets/roll/go.cjs' });
cpSync(`${LISTENERS}/python`, 'dist/assets/roll/python', { recursive: true });
// A file of this name keeps Python from writing its bytecode into the installed package.
writeFileSync('dist/assets/roll/python/__pycache__', '');
