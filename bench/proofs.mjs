// What the proofs add to a stop, on a suite of 30 node:test files that say where they ran.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generate, measure } from './support.mjs';

const FILES = 30;
const ROUNDS = 5;

const testFile = (cases) =>
  `const assert = require('node:assert');
const { test } = require('node:test');
const { twice } = require('../src/twice.cjs');
require('node:fs').appendFileSync(process.env.HOME + '/ran', '.');
${Array.from({ length: cases }, (_, n) => `test('doubles ${n}', () => {\n  assert.equal(twice(${n}), ${n * 2});\n});\n`).join('')}`;

export async function run() {
  const repo = generate(2000);
  const log = join(repo.root, '../ran');
  for (let index = 0; index < FILES; index++) repo.write(`spec/f${index}.test.cjs`, testFile(20));
  repo.write('done.yaml', 'verify:\n  - id: tests\n    run: node --test spec/*.test.cjs\n');
  let edits = 0;
  const editSource = () => repo.write('src/twice.cjs', `exports.twice = (a) => a * 2 + ${++edits} * 0;\n`);
  editSource();
  repo.donewhen(['check']);

  const stopAfter = (name, edit, expect = /: DONE/) => ({
    name,
    expect,
    prepare() {
      const session = { session_id: `bench-${edits}` };
      repo.write('spec/f0.test.cjs', testFile(20));
      editSource();
      repo.donewhen(['check']);
      repo.hook('start', session);
      repo.hook('prompt', { ...session, prompt: 'edit' });
      this.stop = () => repo.hook('stop', session);
      edit();
      writeFileSync(log, '');
    },
    run() {
      const answer = this.stop();
      this.files = readFileSync(log).length;
      repo.hook('end', { session_id: `bench-${edits}` });
      return answer;
    },
  });
  const cases = [
    stopAfter('source edited', editSource),
    stopAfter('and a test added', () => {
      editSource();
      repo.write('spec/f0.test.cjs', testFile(21));
    }),
    stopAfter('and a test deleted', () => {
      editSource();
      repo.write('spec/f0.test.cjs', testFile(19));
    }),
  ];
  const suite = { run: () => repo.exec('sh', ['-c', 'node --test spec/*.test.cjs']) };
  const bound = cases.map((each) => ({ ...each, prepare: () => each.prepare(), run: () => each.run() }));
  const [alone, ...times] = await measure([suite, ...bound], ROUNDS);
  console.log(`\nA stop with the base known; the suite alone takes ${alone.toFixed(0)} ms`);
  for (const [index, { name, files }] of cases.entries())
    console.log(
      `  ${name.padEnd(22)} ${(times[index] / alone).toFixed(2)}x the suite, ${files} runs of ${FILES} test files`,
    );
  if (cases[0].files !== FILES) throw new Error('an honest stop did not run the suite exactly once');
  repo.remove();
}
