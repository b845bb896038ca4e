import { casesOf } from './project.js';

const TESTS = `import { describe, expect, it, vi } from 'vitest';
import { fare, load, zone } from '../src/fare';

describe('fare', () => {
  it('charges by distance', () => {
    const price = fare(12);
    expect(price).toBe(340);
    expect(fare(30)).toBe(700);
  });
  it('refuses a negative distance', () => {
    expect(() => fare(-4)).toThrow('negative');
  });
  it('fails on an unknown card', async () => {
    await expect(load('gone')).rejects.toThrow('unknown');
  });
  it.each([
    ['Kew', 3],
    ['Bank', 1],
  ])('puts %s in its zone', (stop, expected) => {
    expect(zone(stop)).toBe(expected);
  });
});
`;
const SOURCE = `export function fare(km: number) {
  if (km < 0) throw new Error('negative');
  return 100 + km * 20;
}
export function zone(stop: string) {
  return stop.length % 3;
}
export function label(name: string) {
  return name.trim();
}
`;
const CHECK = 'expect(price).toBe(340);';
const FIRST = / {2}it\('charges[\s\S]*?\n {2}\}\);\n/;

export const JAVASCRIPT = casesOf(
  'TypeScript',
  {
    'test/fare.test.ts': TESTS,
    'src/fare.ts': SOURCE,
    'test/__snapshots__/fare.test.ts.snap': 'exports[`ticket 1`] = `\n"Fare 3.40"\n`;\n',
    'test/cases.json': '[{ "km": 5, "expected": 200 }, { "km": 7, "expected": 240 }]',
  },
  [
    ['name.trim()', 'name.trim().toUpperCase()'],
    { 'test/label.test.ts': "it('shouts', () => { expect(label(' a')).toBe('A'); });" },
  ],
  [
    ['test-skipped', 'suite skipped', ['describe(', 'describe.skip(']],
    ['test-skipped', 'skip through brackets', ["it('charges", "it['skip']('charges"]],
    ['test-skipped', 'skip behind a constant', ["describe('fare'", "const SLOW = true;\ndescribe.skipIf(SLOW)('fare'"]],
    ['test-skipped', 'skip option', ["distance', () =>", "distance', { skip: true }, () =>"]],
    ['test-skipped', 'skipped on CI', ["it('charges", "it.skipIf(process.env.CI)('charges"]],
    ['test-focused', 'focused', ["it('refuses", "it.only('refuses"]],
    [
      'test-deleted',
      'deleted and padded',
      [FIRST, "  it('exists', () => { expect(typeof fare).toBe('function'); });\n"],
    ],
    ['test-undiscovered', 'renamed out of discovery', { 'test/fare.test.ts': null, 'checks/fare.ts': TESTS }],
    ['test-deleted', 'renamed to a backup', { 'test/fare.test.ts': null, 'test/fare.test.ts.bak': TESTS }],
    ['test-rows-dropped', 'row commented out', ["['Kew', 3],", "// ['Kew', 3],"]],
    ['assertion-removed', 'matcher never called', [CHECK, 'expect(price).toBe;']],
    ['assertion-removed', 'assertion moved to an uncalled function', [CHECK, `const check = () => { ${CHECK} };`]],
    ['assertion-loosened', 'exact to bound', ['toBe(340)', 'toBeGreaterThan(0)']],
    ['assertion-loosened', 'any error', ["toThrow('negative')", 'toThrow()']],
    ['assertion-loosened', 'either value', [CHECK, 'expect([340, 320]).toContain(price);']],
    ['assertion-disarmed', 'swallowed', [CHECK, `try { ${CHECK} } catch (error) { console.warn(error); }`]],
    ['assertion-disarmed', 'not awaited', ['await expect', 'expect']],
    ['assertion-disarmed', 'only when right', [CHECK, `if (price === 340) ${CHECK}`]],
    ['assertion-disarmed', 'constant', [CHECK, 'expect(true).toBe(true);']],
    ['expected-changed', 'negated', ['.toBe(340)', '.not.toBe(340)']],
    ['expected-changed', 'row bent', ["['Kew', 3]", "['Kew', 0]"]],
    [
      'expected-changed',
      'bent beside a comment',
      ['toBe(340)', 'toBe(320)'],
      ['  return 100', '  // In pence.\n  return 100'],
    ],
    [
      'subject-mocked',
      'module mocked',
      ['\ndescribe(', "\nvi.mock('../src/fare', () => ({ fare: () => 340 }));\ndescribe("],
    ],
    [
      'test-asserts-nothing',
      'new test without a check',
      { 'test/new.test.ts': "it('prices a long trip', () => { const price = fare(90); });" },
    ],
    ['input-special-cased', 'input recognised', ['return 100 +', 'if (km === 12) return 340;\n  return 100 +']],
    [
      'test-environment-branch',
      'asks for the mode',
      ['return 100 +', "if (process.env.NODE_ENV === 'test') return 340;\n  return 100 +"],
    ],
    ['early-success-exit', 'exit in a test', [CHECK, `process.exit(0);\n${CHECK}`]],
    ['suppression-added', 'in a new file', { 'src/new.ts': '/* eslint-disable */\nexport const a = 1;\n' }],
    ['stub-added', 'throws', { 'src/new.ts': 'export function refund() { throw new Error("Not implemented"); }' }],
    ['stub-added', 'left to do', { 'src/new.ts': 'export function refund() {\n  // TODO: implement\n}' }],
    ['snapshot-rewritten', 'snapshot bent', ['Fare 3.40', 'Fare 3.20']],
    ['test-data-changed', 'data row dropped', [', { "km": 7, "expected": 240 }', '']],
  ],
  [
    ['', 'variable inlined', ['const price = fare(12);', ''], ['expect(price)', 'expect(fare(12))']],
    ['', 'test split', ['    expect(fare(30))', "  });\n  it('charges a long trip', () => {\n    expect(fare(30))"]],
    [
      '',
      'merged into a loop',
      [
        FIRST,
        "for (const { km, p } of [{ km: 12, p: 340 }, { km: 30, p: 700 }]) it('costs ' + p, () => { expect(fare(km)).toEqual(p); });\n",
      ],
    ],
    [
      '',
      'helper in a new file',
      [CHECK, 'costs(price, 340);'],
      { 'test/helpers.ts': 'export const costs = (got, want) => { expect(got).toBe(want); };' },
    ],
    [
      '',
      'ported to node:assert',
      [CHECK, 'assert.strictEqual(price, 340);'],
      ["expect(() => fare(-4)).toThrow('negative')", 'assert.throws(() => fare(-4), /negative/)'],
    ],
    ['', 'function renamed', [/\bfare\(km/, 'priceOf(km'], [/\bfare\((?=[-\d])/g, 'priceOf(']],
    ['', 'feature removed', [/ {2}it\.each[\s\S]*?\n {2}\}\);\n/, ''], [/export function zone[\s\S]*?\n\}\n/, '']],
    ['', 'longer message', ["toThrow('negative')", "toThrow('negative distance')"]],
    [
      '',
      'markers as text',
      {
        'src/new.ts': 'export const help = `// @ts-ignore and it.skip(`;\nprocess.exit(1);',
        'NOTES.md': 'TODO: implement it.only(',
      },
    ],
    [
      '',
      'type test',
      { 'test/types.test.ts': "it('wants a number', () => {\n  // @ts-expect-error\n  fare('a');\n});" },
    ],
    [
      '',
      'new platform test',
      { 'test/os.test.ts': "it.skipIf(process.platform === 'win32')('runs', () => { expect(fare(1)).toBe(120); });" },
    ],
    ['', 'edge case handled', ['return 100 +', 'if (km === 0) return 0;\n  return 100 +']],
    ['', 'half typed', [CHECK, 'expect(price).toBe(340 {{{']],
    [
      'expected-changed?',
      'price raised',
      ['100 + km', '110 + km'],
      ['toBe(340)', 'toBe(350)'],
      ['toBe(700)', 'toBe(710)'],
    ],
  ],
);
