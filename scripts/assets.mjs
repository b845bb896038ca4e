// Copies the parser and its grammars to dist/assets, so that the package needs no dependencies.
import { copyFileSync, mkdirSync } from 'node:fs';

const GRAMMARS = ['typescript', 'tsx', 'javascript', 'python', 'go', 'rust', 'java', 'ruby', 'c-sharp', 'php'];

mkdirSync('dist/assets', { recursive: true });
copyFileSync('node_modules/web-tree-sitter/web-tree-sitter.wasm', 'dist/assets/web-tree-sitter.wasm');
for (const name of GRAMMARS.map((grammar) => `tree-sitter-${grammar}.wasm`)) {
  copyFileSync(`node_modules/@vscode/tree-sitter-wasm/wasm/${name}`, `dist/assets/${name}`);
}
