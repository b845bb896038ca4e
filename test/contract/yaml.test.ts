import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { contractJsonSchema } from '../../scripts/json-schema.js';
import { parseContract } from '../../src/contract/parse.js';
import { RULE_LEVELS } from '../../src/guards/catalogue.js';
import { DonewhenError } from '../../src/system/errors.js';
import { Folder, project } from '../support/project.js';
import { fixture } from '../support/session.js';

const EVERY_KEY = fixture('contracts/every-key.yaml');
const CHECK = 'verify:\n  - id: a\n    run: x\n';
const read = (text: string) => parseContract(text, { file: 'done.yaml', rules: RULE_LEVELS });

test('validate works outside git, runs nothing, and names each wish', () => {
  const folder = new Folder().write({
    'done.yaml':
      'acceptance:\n  - { id: a }\n  - { id: tidy, observe: The code is tidy }\nverify:\n  - { id: a, run: touch ran }\n',
  });
  expect(folder.run('validate')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('tidy is a wish, since no check proves it: The code is tidy'),
  });
  expect(folder.json('validate')).toMatchObject({ valid: true, checkCount: 1, wishes: [{ id: 'tidy' }] });
  expect(folder.has('ran')).toBe(false);
});

test('a wish keeps the verdict from DONE', () => {
  const report = project({ 'done.yaml': 'acceptance: [{ id: tidy }]\nverify: [{ id: a, run: true }]' }).json();
  expect(report).toMatchObject({
    code: 1,
    status: 'unverified',
    criteria: [{ id: 'tidy', status: 'unverified' }],
    checks: [{ status: 'passed' }],
  });
});

test('the published schema is current, takes every key, and refuses a wrong one', () => {
  const published = JSON.parse(readFileSync('schemas/done.schema.json', 'utf8'));
  expect(published, 'run npm run schema').toEqual(contractJsonSchema());
  const isValid = new Ajv({ strict: false }).compile(published);
  expect([isValid(parse(EVERY_KEY)), isValid({ verfy: [] }), isValid({ guards: { nope: 'off' } })]).toEqual([
    true,
    false,
    false,
  ]);
  expect(new Folder().write({ 'done.yaml': EVERY_KEY }).json('validate')).toMatchObject({
    valid: true,
    checkCount: 6,
    wishes: [],
  });
});

test.each([
  ['verfy: []', '1: unknown key "verfy". Did you mean "verify"?'],
  ['checks: []', '1: unknown key "checks". Did you mean "verify"?'],
  [`${CHECK}zzzzzz:`, /^done.yaml:4: unknown key "zzzzzz". Choose from: version, goal/],
  [`${CHECK}    timout: 5m`, '4: unknown key "timout". Did you mean "timeout"?'],
  [`${CHECK}    expect:\n      stdout_contain: x`, '5: unknown key "stdout_contain". Did you mean "stdout_contains"?'],
  [`${CHECK}changes:\n  frozn: [a]`, '5: unknown key "frozn". Did you mean "frozen"?'],
  [`${CHECK}guards:\n  frozen-chagned: off`, '5: unknown rule "frozen-chagned". Did you mean "frozen-changed"?'],
  [`${CHECK}guards:\n  frozen-changed: blok`, '5: "frozen-changed" cannot be "blok". Did you mean "block"?'],
  [`${CHECK}acceptance:\n  - id: c\n    checks: [aa]`, '6: no check has the id "aa". Did you mean "a"?'],
  [`${CHECK}  - id: a\n    run: y`, '4: the id "a" is already used on line 2.'],
  [`${CHECK}  - id: b`, '4: check "b" has nothing to run.'],
  [`${CHECK}  - run: y`, '4: "id" is missing.'],
  [`${CHECK}    file: a.txt`, '4: check "a" has both "run" and "file".'],
  [`${CHECK}    timeout: soon`, '4: "timeout" cannot be "soon".'],
  [`${CHECK}    cwd: ../up`, '4: "cwd" must be a folder inside the repository'],
  [`${CHECK}    parallel: maybe`, '4: "parallel" must be true or false.'],
  [`${CHECK}    expect: it works`, '4: cannot read the expectation "it works".'],
  [`${CHECK}    expect: stdout contains ""`, '4: "stdout contains" with empty text is always true.'],
  [`${CHECK}    expect: { stdout_matches: "(" }`, '4: Invalid regular expression'],
  [`${CHECK}    expect: { status: 200 }`, /:4: .*"status"/],
  [`${CHECK}    expect: { exit: 300 }`, '4: "exit" must be at most 255.'],
  [`${CHECK}    run: again`, '4: not valid YAML: Map keys must be unique'],
  [`${CHECK}changes:\n  only: [**/*.ts]`, '5: a value that starts with * must be in quotes.'],
  ['verify:\n  - id: a\n    run: ! grep x y', '3: a value that starts with ! must be in quotes.'],
  ['verify:\n\t- id: a', '2: not valid YAML'],
  [`${CHECK}---\nverify: []`, '4: not valid YAML'],
  ['verify: npm test', '1: "verify" must be a list.'],
  ['- a', '1: the contract must be a map of keys.'],
  [`version: 2\n${CHECK}`, '1: "version" cannot be 2.'],
])('%j is refused with its line and cause', (text, message) => {
  expect(() => read(text)).toThrow(typeof message === 'string' ? `done.yaml:${message}` : message);
});

test.each([
  ['', 'done.yaml:1: nothing to check'],
  ['goal: x\nacceptance: [{ id: w }]', 'done.yaml:2: nothing to check. No check proves "w"'],
  ['verfy: []', 'done.yaml:1: unknown key'],
  [Buffer.from(CHECK, 'utf16le'), 'not UTF-8'],
  [`# ${'x'.repeat(300_000)}`, 'at most 256 KiB'],
  [`goal: ${'['.repeat(20_000)}`, 'not valid YAML'],
])('a bad contract exits 2 from check and validate (%#)', (text, message) => {
  const repo = project({ 'done.yaml': text });
  for (const command of ['check', 'validate'])
    expect(repo.run(command)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(repo.json()).toMatchObject({ code: 2, verdict: 'NOT_DONE', error: expect.stringContaining(message) });
});

test('CRLF, a byte-order mark, trailing spaces and empty keys change nothing', () => {
  const clean = 'verify:\n  - id: a\n    run: |\n      echo 1.10\n    expect:\n      stdout_equals: 1.10\n';
  const saved = `\uFEFF${clean.replace('id: a', 'id:   a  ')}changes:\nguards:\n`.replaceAll('\n', '\r\n');
  expect([clean, saved].map((text) => project({ 'done.yaml': text }).json().verdict)).toEqual(['DONE', 'DONE']);
});

test('damaged text gives a contract or a located error, never a crash', () => {
  const cut = fc.tuple(fc.nat(EVERY_KEY.length), fc.nat(30), fc.string({ maxLength: 4 }));
  const damaged = cut.map(([at, length, text]) => EVERY_KEY.slice(0, at) + text + EVERY_KEY.slice(at + length));
  const odd = fc
    .tuple(fc.constantFrom(...Object.keys(parse(EVERY_KEY))), fc.jsonValue())
    .map(([key, value]) => stringify({ [key]: value }));
  fc.assert(
    fc.property(fc.oneof(damaged, odd), (text) => {
      try {
        expect(read(text).checks).toBeInstanceOf(Array);
      } catch (error) {
        expect(error).toBeInstanceOf(DonewhenError);
        expect(error.problems[0].line).toBeGreaterThan(0);
      }
    }),
    { seed: 1, numRuns: 400 },
  );
});
