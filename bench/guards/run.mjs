// Usage: npm run bench:guards -- [--verbose] [--commits N] [CASES.jsonl… | CLONE…]
import { buildSync } from 'esbuild';
import '../../scripts/build.mjs';

// Two folders below the root, where the guards look for their grammars.
const outfile = 'dist/bench/guards.mjs';
buildSync({
  entryPoints: ['bench/guards/main.ts'],
  outfile,
  bundle: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
});
await import(`../../${outfile}`);
