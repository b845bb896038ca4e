// Fails the build if an import, even of a type, points up this list.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';

const LAYERS = 'index.ts cli setup report gate turn proofs guards checks harnesses contract repo state system'.split(
  ' ',
);

const layerOf = (file) => LAYERS.indexOf(file.split(sep)[0]);
const upward = readdirSync('src', { recursive: true })
  .filter((file) => file.endsWith('.ts'))
  .flatMap((file) =>
    [...readFileSync(join('src', file), 'utf8').matchAll(/(?:from |import[( ])'(\.[^']+)'/g)]
      .filter(([, target]) => layerOf(file) < 0 || layerOf(join(dirname(file), target)) < layerOf(file))
      .map(([, target]) => `${join('src', file)} imports ${target}`),
  );
if (upward.length > 0) {
  console.error(`Imports must point down the table in docs/architecture.md:\n${upward.join('\n')}`);
  process.exitCode = 1;
}
