import { BIN, generate, testFile } from './support.mjs';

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

export function run() {
  console.log('\nscan of a 600,000-line diff with one skipped test in it; target 5 s and 400 MB');
  for (const [shape, fill] of Object.entries(SHAPES)) {
    const repo = generate(2000);
    fill(repo.write);
    repo.write('test/zz.test.js', testFile(0) + SKIP);
    const reportPeak = `process.on('exit', () => console.log('peak', process.resourceUsage().maxRSS)); require(${JSON.stringify(BIN)})`;
    const started = performance.now();
    const output = repo.exec(process.execPath, ['-e', reportPeak, 'scan']);
    const seconds = (performance.now() - started) / 1000;
    if (!output.includes('test-skipped')) throw new Error(`the skip was missed: ${output}`);
    console.log(
      `  ${shape.padEnd(28)} ${seconds.toFixed(1).padStart(5)} s   ${(/peak (\d+)/.exec(output)[1] / 1024).toFixed(0)} MB`,
    );
    repo.remove();
  }
}
