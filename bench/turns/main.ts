import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { predict } from '../../src/turn/judge/offline/model.js';
import shipped from '../../src/turn/judge/offline/weights.json' with { type: 'json' };
import { printClaims, printOutcomes } from './figures.js';
import { crossValidate, fit } from './fitting.js';
import { readTurns, type Turn, WRITTEN } from './turns.js';

const WEIGHTS = 'src/turn/judge/offline/weights.json';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    verbose: { type: 'boolean', default: false },
    fit: { type: 'boolean' },
    with: { type: 'string', multiple: true, default: [] },
  },
});
const real = positionals.flatMap(readTurns);
const written = readTurns(WRITTEN);
const always = [...written, ...values.with.flatMap(readTurns)];

function printShipped(title: string, turns: Turn[], verbose: boolean): void {
  const chances = turns.map(({ features }) => predict(shipped, features));
  printOutcomes(`${title}, with the weights as shipped`, turns, chances, verbose);
  printClaims(turns);
}

if (values.fit) {
  writeFileSync(WEIGHTS, `${JSON.stringify(fit([...always, ...real]), null, 2)}\n`);
  console.log(`Fitted ${WEIGHTS} on ${always.length + real.length} turns`);
} else if (real.length === 0) {
  printShipped(`${written.length} written cases, on which the judge was fitted`, written, values.verbose);
  console.log('\nFor figures on real turns, give a file of them: npm run bench:turns -- TURNS.jsonl');
} else {
  const title = `${real.length} turns of ${new Set(real.map(({ source }) => source)).size} repositories`;
  printOutcomes(
    `${title}, each owner's left out of fitting in turn`,
    real,
    crossValidate(real, always),
    values.verbose,
  );
  printShipped(title, real, false);
}
