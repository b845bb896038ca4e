import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const BIN = fileURLToPath(new URL('../dist/bin/donewhen.cjs', import.meta.url));
export const TEST_FILE = 'test/sum.test.js';

export const testFile = (expected) =>
  `import { expect, test } from 'vitest';\nimport { sum } from '../src/sum.js';\n${Array.from(
    { length: 20 },
    (_, index) => `\ntest('adds ${index}', () => {\n  expect(sum(${index}, 1)).toBe(${index + 1});\n});\n`,
  ).join('')}\ntest('adds more', () => {\n  expect(sum(${expected}, 0)).toBe(${expected});\n});\n`;

/** A generated repository of `size` files, 20 to a folder, with a contract whose check is trivial. */
export function generate(size) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'donewhen-bench-')));
  const root = join(home, 'project');
  // Nothing inherited: NODE_EXTRA_CA_CERTS alone can triple the floor and flatter every ratio.
  const env = { PATH: process.env.PATH, HOME: home, SystemRoot: process.env.SystemRoot };
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  const exec = (program, args, input) => {
    const { status, stdout, stderr } = spawnSync(program, args, {
      cwd: root,
      env,
      input,
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
    });
    if (status !== 0 && status !== 1) throw new Error(`${program} ${args.join(' ')}: ${stderr}`);
    return stdout;
  };
  for (let index = 3; index < size; index++) {
    const folder = Math.floor(index / 20);
    write(`src/p${folder % 50}/m${folder}/f${index}.js`, `export const value = ${index};\n`);
  }
  write('src/sum.js', 'export const sum = (a, b) => a + b;\n');
  write(TEST_FILE, testFile(0));
  write('done.yaml', 'verify:\n  - id: trivial\n    run: exit 0\nchanges:\n  forbidden: [migrations/**]\n');
  exec('git', ['init', '-q']);
  exec('git', ['add', '-A']);
  exec('git', ['-c', 'user.name=b', '-c', 'user.email=b@example.com', '-c', 'gc.auto=0', 'commit', '-qm', 'base']);
  const donewhen = (args, input) => exec(process.execPath, [BIN, ...args], input);
  const hook = (event, fields) =>
    donewhen(['hook', 'claude', event], JSON.stringify({ session_id: 'bench', cwd: root, ...fields }));
  return { root, write, exec, donewhen, hook, remove: () => rmSync(home, { recursive: true, force: true }) };
}

const median = (times) => times.toSorted((one, other) => one - other)[Math.floor(times.length / 2)];

/** The median time of each case. They take turns, so that a slow moment of the machine hits them all. */
export async function measure(cases, rounds) {
  const times = cases.map(() => []);
  for (let round = -2; round < rounds; round++) {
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
