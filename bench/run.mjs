// npm run bench [-- PART…]. Compare ratios within one run; times from different runs or machines say little.
import { availableParallelism, cpus } from 'node:os';

const PARTS = ['hooks', 'large-diff', 'verify', 'proofs', 'audit'];
const wanted = process.argv.slice(2);

await import('../scripts/build.mjs');
console.log(
  `Node ${process.versions.node}, ${process.platform}, ${availableParallelism()} cores of ${cpus()[0]?.model}`,
);
for (const part of wanted.length > 0 ? wanted : PARTS) await (await import(`./${part}.mjs`)).run();
