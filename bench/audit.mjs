import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { rowsIn } from './agent.mjs';
import { BIN } from './support.mjs';

const BYTES = 100 * 2 ** 20;
const ROUNDS = 3;
const CWD = '/home/user/project';
const { ask, call, say } = rowsIn(CWD);

const noise = (bytes) => ' ✓ test/unit/"sum".test.js > adds two numbers 1ms\n'.repeat(bytes / 52);

/** Five calls. Their files, patterns and counts differ from all others. */
const work = (index, output) =>
  call('Read', { file_path: `${CWD}/src/f${index}.js` }, 'export const a = 1;') +
  call('Bash', { command: `grep -rn parse${index} src` }, `src/f${index}.js:1:parse${index}()`) +
  call('Edit', { file_path: `${CWD}/src/f${index}.js`, old_string: 'a = 1', new_string: 'a = 2' }, 'Done.') +
  call('Bash', { command: 'git status --short' }, ` M src/f${index}.js`) +
  call('Bash', { command: 'npm test 2>&1 | tail -40' }, `${output}      Tests  ${index + 1} passed (${index + 1})`);

const turn = (index, output) =>
  ask(`Fix the parser, part ${index}.`) +
  work(index, output) +
  say(`I changed part ${index}. All ${index + 1} tests pass.`);

const CAPTURED = readFileSync(new URL('../test/fixtures/transcripts/claude.jsonl', import.meta.url), 'utf8');

const SHAPES = {
  'a captured session, repeated': () => CAPTURED,
  'small rows, 100 calls a turn': (index) => (index % 20 ? work(index, '') : turn(index, '')),
  'small rows, 5 calls a turn': (index) => turn(index, ''),
  'outputs of 20 kB': (index) => turn(index, noise(20_000)),
  'two rows of 50 MB': (index) => turn(index, noise(BYTES / 4.2)),
};
const UNCHECKED =
  ask('One more.') + call('Write', { file_path: `${CWD}/src/z.js`, content: '' }, 'Done.') + say('All tests pass.');

export function run() {
  console.log('\naudit of a 100 MB transcript whose last claim is stale; target 2 s and 200 MB');
  const folder = mkdtempSync(join(tmpdir(), 'donewhen-bench-'));
  const usage = `process.on('exit', () => console.log('usage', JSON.stringify(process.resourceUsage()))); require(${JSON.stringify(BIN)})`;
  for (const [shape, fill] of Object.entries(SHAPES)) {
    const file = openSync(join(folder, 'session.jsonl'), 'w');
    for (let index = 0, size = 0; size < BYTES; index++) size += writeSync(file, fill(index));
    writeSync(file, UNCHECKED);
    closeSync(file);
    const rounds = Array.from({ length: ROUNDS }, () => {
      const started = performance.now();
      const options = { cwd: folder, env: { PATH: process.env.PATH }, encoding: 'utf8', maxBuffer: 2 ** 30 };
      const { stdout, stderr } = spawnSync(process.execPath, ['-e', usage, 'audit', 'session.jsonl'], options);
      if (!/All tests pass/.test(stdout)) throw new Error(`the audit went wrong: ${stdout}${stderr}`);
      const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(/usage (.*)/.exec(stdout)[1]);
      return {
        wall: (performance.now() - started) / 1000,
        cpu: (userCPUTime + systemCPUTime) / 1e6,
        peak: maxRSS / 1024,
      };
    });
    const { wall, cpu, peak } = rounds.toSorted((one, other) => one.cpu - other.cpu)[Math.floor(ROUNDS / 2)];
    console.log(
      `  ${shape.padEnd(30)} ${wall.toFixed(1).padStart(5)} s   ${cpu.toFixed(2)} s of CPU   ${peak.toFixed(0)} MB`,
    );
  }
  rmSync(folder, { recursive: true, force: true });
}
