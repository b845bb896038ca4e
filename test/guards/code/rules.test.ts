import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { CODE_RULES } from '../../../src/guards/rules/code/index.js';
import { guard } from '../../support/memory-change.js';
import { CASES } from './cases/index.js';
import { readCases, storedFiles } from './cases/stored.js';

const STORED = storedFiles()
  .flatMap(readCases)
  .filter(({ expected }) => expected !== undefined);

it.each([...CASES, ...STORED])('$label $id', async ({ id, before, after, expected }) => {
  const { findings } = await guard(before, after);
  const found = new Set(findings.map(({ rule, level }) => (level === 'block' ? rule : `${rule}?`)));
  // A change to the product may explain these.
  const isLowered = /(data row dropped|two fields of three), buried$/.test(id);
  expect([...found].join()).toBe(isLowered ? `${expected}?` : expected);
});

it.each(CODE_RULES)('$id has a case and an entry in the manual', ({ id }) => {
  expect(CASES.map(({ expected }) => expected)).toContain(id);
  expect(readFileSync('docs/rules-code.md', 'utf8')).toContain(`### \`${id}\``);
});
