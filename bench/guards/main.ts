import { parseArgs } from 'node:util';
import { scoreHistory } from './history.js';
import { scoreLabelled } from './labelled.js';

const { values, positionals: clones } = parseArgs({
  allowPositionals: true,
  options: { verbose: { type: 'boolean', default: false }, commits: { type: 'string', default: '100' } },
});

if (clones.length === 0) await scoreLabelled(values.verbose);
else await scoreHistory(clones, Number(values.commits), values.verbose);
