import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const BIN = fileURLToPath(new URL('../dist/bin/donewhen.cjs', import.meta.url));
export const TEST_FILE = 'test/sum.test.js';

export const testFile = (expected) =>
  `import { expect, test } from 'vitest';\nimport { sum } from '../src/sum.js';\n${Array.from(
    { length: 20 },
    (_, index) => `\ntest('adds ${index}', () => {\n  expect(sum(${index}, 1)).toBe(${index + 1});\n});\n`,
  ).join('')}\ntest('adds more', () => {\n  expect(sum(${expected}, 0)).toBe(${expected});\n});\n`;

export const CONTRACT = 'verify:\n  - id: trivial\n    run: exit 0\nchanges:\n  forbidden: [migrations/**]\n';
const NOTE_PEAK =
  "process.on('exit', () => require('node:fs').writeFileSync(process.env.HOME + '/peak', String(process.resourceUsage().maxRSS)));";

/** A repository with a contract whose check is trivial: `source` files, 20 to a folder, or a clone of that path. */
export function generate(source) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'donewhen-bench-')));
  const root = join(home, 'project');
  // Nothing inherited: NODE_EXTRA_CA_CERTS alone can triple the floor and flatter every ratio.
  const env = { PATH: process.env.PATH, HOME: home, SystemRoot: process.env.SystemRoot };
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  const exec = (program, args, input) => {
    const options = { cwd: root, env, input, encoding: 'utf8', maxBuffer: 2 ** 30 };
    const { status, stdout, stderr } = spawnSync(program, args, options);
    if (status !== 0 && status !== 1) throw new Error(`${program} ${args.join(' ')}: ${stderr}`);
    return stdout;
  };
  const git = (...args) =>
    exec('git', ['-c', 'user.name=b', '-c', 'user.email=b@example.com', '-c', 'gc.auto=0', ...args]);
  const commit = () => git('add', '-A') + git('commit', '-qm', 'work');
  mkdirSync(root);
  if (typeof source === 'string') git('clone', '-q', resolve(source), '.');
  else git('init', '-q');
  for (let index = 3; index < source; index++) {
    const folder = Math.floor(index / 20);
    write(`src/p${folder % 50}/m${folder}/f${index}.js`, `export const value = ${index};\n`);
  }
  write('src/sum.js', 'export const sum = (a, b) => a + b;\n');
  write(TEST_FILE, testFile(0));
  write('done.yaml', CONTRACT);
  commit();

  write('../peak.cjs', NOTE_PEAK);
  const probe = ['-r', join(home, 'peak.cjs')];
  let preload = [];
  const node = (args, input) => exec(process.execPath, [...preload, ...args], input);
  const donewhen = (args, input) => node([BIN, ...args], input);
  const hook = (event, fields) =>
    donewhen(['hook', 'claude', event], JSON.stringify({ session_id: 'bench', cwd: root, ...fields }));
  /** The peak memory, in MB, of the last Node process that `work` ran. */
  const peakOf = async (work) => {
    write('../peak', '');
    preload = probe;
    await work();
    preload = [];
    return Number(readFileSync(join(home, 'peak'), 'utf8')) / 1024;
  };
  const remove = () => rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  return { root, env, probe, write, exec, git, commit, node, donewhen, hook, peakOf, remove };
}

/** git looks twice at a file that is as young as its index. */
export async function age(repo) {
  await sleep(1100);
  repo.git('status');
}

export const count = (number) => number.toLocaleString('en-US');

/** Rows under their headings: the first column to the left, the others to the right. */
export function printTable(title, rows) {
  const width = (column) => Math.max(...rows.map((row) => (row[column] ?? '').length));
  const pad = (cell, column) => (column ? cell.padStart(width(column)) : cell.padEnd(width(0)));
  console.log(`\n${title}\n${rows.map((row) => `  ${row.map(pad).join('  ')}`.trimEnd()).join('\n')}`);
}

const median = (times) => times.toSorted((one, other) => one - other)[Math.floor(times.length / 2)];

/** The median time of each case. They take turns, so that a slow moment of the machine hits them all. */
export async function measure(cases, rounds, warmUps = 2) {
  const times = cases.map(() => []);
  for (let round = -warmUps; round < rounds; round++) {
    for (const [index, { prepare, run, expect }] of cases.entries()) {
      prepare?.(round);
      const started = performance.now();
      const output = await run();
      if (round >= 0) times[index].push(performance.now() - started);
      if (expect && !expect.test(output)) throw new Error(`${cases[index].name} answered: ${output}`);
    }
  }
  return times.map(median);
}

/** One run of a case: its time in milliseconds and its peak memory in MB. */
export async function once(repo, { prepare, ...timed }) {
  prepare?.();
  let time;
  const peak = await repo.peakOf(async () => ([time] = await measure([timed], 1, 0)));
  return { time, peak };
}
