import { generate, once, testFile } from './support.mjs';

const LINES = 600_000;
const SKIP = "\ntest.skip('is buried', () => {\n  expect(sum(1, 1)).toBe(2);\n});\n";
const source = (from, count) =>
  Array.from({ length: count }, (_, index) => `export const v${from + index} = compute(${index}, 'text');\n`).join('');

const SHAPES = {
  'one source file': (write) => write('src/generated.js', source(0, LINES)),
  '3,000 source files': (write) => {
    for (let index = 0; index < 3000; index++) write(`src/new/f${index}.js`, source(index * 200, 200));
  },
  '6,900 test files': (write) => {
    for (let index = 0; index < 6900; index++) write(`test/new/t${index}.test.js`, testFile(index));
  },
};

export async function run() {
  console.log('\nscan of a 600,000-line diff with one skipped test in it; target 5 s and 400 MB');
  for (const [shape, fill] of Object.entries(SHAPES)) {
    const repo = generate(2000);
    fill(repo.write);
    repo.write('test/zz.test.js', testFile(0) + SKIP);
    const { time, peak } = await once(repo, {
      name: shape,
      run: () => repo.donewhen(['scan']),
      expect: /test-skipped/,
    });
    console.log(`  ${shape.padEnd(28)} ${(time / 1000).toFixed(1).padStart(5)} s   ${peak.toFixed(0)} MB`);
    repo.remove();
  }
}
