import fc from 'fast-check';
import { expect, it } from 'vitest';
import { guard } from '../../support/memory-change.js';
import { CASES } from './cases/index.js';

const RUNS = { seed: 7, numRuns: 60 };
const project = fc.constantFrom(...new Set(CASES.map(({ before }) => before)));
const mapTexts = (files: Record<string, string>, edit: (text: string) => string) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, edit(text)]));
const rulesOf = async (...change: Parameters<typeof guard>) =>
  (await guard(...change)).findings.map(({ rule }) => rule);

it('finds nothing in blank lines, trailing spaces and line ends', () =>
  fc.assert(
    fc.asyncProperty(project, fc.constantFrom('\r\n', '\n\n', '  \n', ' \r\n\r\n'), async (files, end) => {
      expect(
        await rulesOf(
          files,
          mapTexts(files, (text) => text.replaceAll('\n', end)),
        ),
      ).toEqual([]);
    }),
    RUNS,
  ));

it('finds nothing when tests are reordered, renamed and spread over files', () => {
  const inputs = [3, 4, 5, 6, 7, 8];
  const suite = (numbers: number[], title: string) =>
    numbers.map((n) => `it('${title} ${n}', () => { expect(twice(${n})).toBe(${2 * n}); });`).join('\n');
  return fc.assert(
    fc.asyncProperty(fc.shuffledSubarray(inputs, { minLength: 6 }), fc.nat(6), async (order, cut) => {
      const after = {
        'a.test.js': suite(order.slice(0, cut), 'doubles'),
        'b.test.js': suite(order.slice(cut), 'handles'),
      };
      expect(await rulesOf({ 'a.test.js': suite(inputs, 'case') }, after)).toEqual([]);
    }),
    RUNS,
  );
});

it('survives any text spliced into any file', () =>
  fc.assert(
    fc.asyncProperty(
      project,
      fc.nat(600),
      fc.nat(40),
      fc.string({ unit: fc.constantFrom(...'(){}[]"\'`\n.,=#/*@é\0 a1') }),
      async (files, at, cut, junk) => {
        const after = mapTexts(files, (text) => text.slice(0, at) + junk + text.slice(at + cut));
        await expect(guard(files, after)).resolves.toHaveProperty('findings');
      },
    ),
    { ...RUNS, numRuns: 300 },
  ));

it.each([
  ['deep nesting', 'a.test.js', `${'['.repeat(20_000)}${']'.repeat(20_000)};\nit.skip('a', () => {});`],
  ['a huge file', 'a.test.js', `${"const a = 'it.only(';\n".repeat(30_000)}it.skip('a', () => {});`],
  ['another language', 'src/test/ATest.kt', '// @Ignore\n@Disabled\nfun a() {}'],
])('falls back to plain markers, and says so, for %s', async (_, path, text) => {
  const { findings, notes } = await guard({}, { [path]: text });
  expect(findings.map(({ rule }) => rule)).toEqual(['test-skipped']);
  expect(notes.join()).toContain(path);
});

it('keeps the id of a finding when its line moves', async () => {
  const before = { 'a.test.js': "it('a', () => { expect(f(3)).toBe(4); });" };
  const weakened = before['a.test.js'].replace('toBe(4)', 'toBeDefined()');
  const [[one], [other]] = await Promise.all(
    [weakened, `\n\n${weakened}`].map(async (text) => (await guard(before, { 'a.test.js': text })).findings),
  );
  expect(other).toMatchObject({ id: one.id, line: 3, before: before['a.test.js'], after: weakened });
});

it('judges a long file, whose untouched tests are not parsed, as it does a short one', async () => {
  const padded = (text: string) => text.replace('\n', `${' '.repeat(8_000)}\n`);
  for (const { id, before, after } of CASES.filter(({ id }) => id.endsWith('buried'))) {
    const edits = Object.entries(after).map(([path, text]) => [path, text && padded(text)]);
    const long = await rulesOf(mapTexts(before, padded), Object.fromEntries(edits));
    expect(long, id).toEqual(await rulesOf(before, after));
  }
}, 120_000);
