// npm run bench [-- PART… | real PATH].
// Compare ratios within one run; times from different runs or machines say little.
import { availableParallelism, cpus } from 'node:os';

const PARTS = ['hooks', 'commands', 'growth', 'large-diff', 'verify', 'proofs', 'audit'];
const wanted = process.argv.slice(2);

await import('../scripts/build.mjs');
console.log(
  `Node ${process.versions.node}, ${process.platform}, ${availableParallelism()} cores of ${cpus()[0]?.model}`,
);
if (wanted[0] === 'real') await (await import('./real.mjs')).run(wanted[1]);
else for (const part of wanted.length > 0 ? wanted : PARTS) await (await import(`./${part}.mjs`)).run();
