// Ten times the change should cost at most ten times as much.
import { fileURLToPath } from 'node:url';
import { ANSWER, startAgent } from './agent.mjs';
import { age, CONTRACT, count, generate, once, printTable } from './support.mjs';

const MOCHA = [
  process.execPath,
  fileURLToPath(new URL('../node_modules/mocha/bin/mocha.js', import.meta.url)),
  '-R',
  'dot',
  'spec',
];
const TEST_CONTRACT = `verify:\n  - id: tests\n    run: ${JSON.stringify(MOCHA)}\n`;
const SAID = 'I went through every file.';

const spec = (file, cases) =>
  `const assert = require('node:assert');\nconst { twice } = require('../src/twice.cjs');\n${cases
    .map((n) => `it('doubles ${n} in ${file}', () => {\n  assert.equal(twice(${file + n}), ${(file + n) * 2});\n});\n`)
    .join('')}`;
const specs = (cases) => (write, size) => {
  write('src/twice.cjs', `exports.twice = (a) => a * 2; // ${cases}\n`);
  for (let file = 0; file < size; file++) write(`spec/f${file}.spec.cjs`, spec(file, cases));
};
const untracked = (write, size) => {
  for (let file = 0; file < size; file++) write(`out/d${file % 400}/f${file}.js`, `export const value = ${file};\n`);
};

const SHAPES = [
  { name: 'untracked files', size: 40_000, change: untracked },
  { name: 'test files gain a test', size: 5000, base: specs([1, 2]), change: specs([1, 2, 3]) },
  {
    name: 'the same, run by Mocha',
    size: 5000,
    base: specs([1, 2]),
    change: specs([1, 2, 3]),
    contract: TEST_CONTRACT,
  },
  { name: 'lose one, run by Mocha', size: 5000, base: specs([1, 2]), change: specs([1]), contract: TEST_CONTRACT },
];

async function timeAt({ name, base, change, contract = CONTRACT }, size) {
  const repo = generate(2000);
  try {
    base?.(repo.write, size);
    repo.write('done.yaml', contract);
    repo.commit();
    await age(repo);
    const agent = startAgent(repo);
    agent.prompt();
    change(repo.write, size);
    await age(repo);
    const suite =
      contract === TEST_CONTRACT && (await once(repo, { run: () => repo.node(MOCHA.slice(1)), expect: /passing/ }));
    const stop = await once(repo, {
      name,
      run: () => agent.stop(SAID),
      expect: /DONE(?!: the work is unverified, because)|"block"/,
    });
    agent.prompt();
    return { suite, stop, next: await once(repo, { run: () => agent.stop(ANSWER) }) };
  } finally {
    repo.remove();
  }
}

export async function run() {
  const seconds = (run) => (run ? `${(run.time / 1000).toFixed(2)} s` : '');
  const rows = [['', 'files', 'stop', 'memory', 'growth', 'next stop', 'the suite alone']];
  for (const shape of SHAPES) {
    let smaller;
    for (const size of [shape.size / 10, shape.size]) {
      const { suite, stop, next } = await timeAt(shape, size);
      const growth = smaller ? `${(stop.time / smaller.time).toFixed(1)}x` : '';
      rows.push([
        smaller ? '' : shape.name,
        count(size),
        seconds(stop),
        `${stop.peak.toFixed(0)} MB`,
        growth,
        seconds(next),
        seconds(suite),
      ]);
      smaller = stop;
    }
  }
  printTable('A stop after a large change, and the next with nothing changed', rows);
}
