import { parseArgs } from 'node:util';
import { scoreHistory } from './history.js';
import { scoreLabelled } from './labelled.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { verbose: { type: 'boolean', default: false }, commits: { type: 'string', default: '100' } },
});

if (positionals.every((path) => path.endsWith('.jsonl'))) await scoreLabelled(positionals, values.verbose);
else await scoreHistory(positionals, Number(values.commits), values.verbose);
