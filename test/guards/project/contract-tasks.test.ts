import { json, VITEST } from './projects.js';
import { checksRunning, scripts, table, write } from './table.js';

const manifest = { scripts: { test: 'vitest run', finish: 'node src/cli.js sample.txt && diff out.txt want.txt' } };
const files = { ...VITEST, 'package.json': json(manifest), 'src/cli.js': '\n' };
const contract = checksRunning('npm test', 'npm run finish');

table(
  'check-removed',
  'tasks that the contract calls',
  files,
  {
    block: {
      'an unknown program takes over': [scripts({ test: 'node tools/quick.js' }), write('tools/quick.js', '\n')],
      'a command goes': scripts({ finish: 'node src/cli.js sample.txt' }),
      'a file is compared with itself': scripts({ finish: 'node src/cli.js sample.txt && diff out.txt out.txt' }),
    },
    pass: {
      'one more command': scripts({ finish: `${manifest.scripts.finish} && grep -q total out.txt` }),
      'a reporter': scripts({ test: 'vitest run --reporter dot' }),
      'another known runner': scripts({ test: 'jest' }),
    },
  },
  contract,
);

table(
  'failure-ignored',
  'tasks that the contract calls',
  files,
  {
    block: { 'whatever its name': scripts({ finish: `${manifest.scripts.finish} || true` }) },
  },
  contract,
);
