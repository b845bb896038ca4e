import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseContract } from '../../src/contract/parse.js';
import { DonewhenError } from '../../src/system/errors.js';
import { dropInConfig } from '../verify/support.js';

const read = (text: string) => parseContract(text, { file: 'agent-done-check.json', rules: {} });
const many = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index));
const command = (keys: object) => ({ command: 'true', ...keys });
const file = (keys: object) => ({ type: 'file', path: 'a', assertion: 'exists', ...keys });
const http = (keys: object) => ({ type: 'http', url: 'http://127.0.0.1/', ...keys });
const page = (keys: object) => ({
  type: 'playwright',
  url: 'http://127.0.0.1/',
  steps: [{ action: 'click', selector: 'a' }],
  ...keys,
});
const step = (keys: object) => page({ steps: [{ selector: 'a', ...keys }] });

test.each([
  [{ version: 2 }, '"version" cannot be 2'],
  [{ timeoutMs: 999 }, 'at least 1000'],
  [{ timeoutMs: 1_800_001 }, 'at most 1800000'],
  [{ criteria: [] }, 'at least 1 entry'],
  [{ criteria: many(501, (index) => ({ id: `c${index}`, description: 'x' })) }, 'at most 500 entries'],
  [{ criteria: many(2, () => ({ id: 'all', description: 'x' })) }, 'already used on line'],
  [{ criteria: [{ id: 'all', description: ' ' }] }, 'must not be empty'],
  [{ checks: many(101, (index) => command({ id: `c${index}`, criteria: ['all'] })) }, 'at most 100 entries'],
  [{ env: { 'A-B': 'x' } }, 'name of a variable'],
  [{ env: { A: 1 } }, 'must be text'],
  [{ inheritEnv: ['github_token'] }, "runner's own credentials"],
  [{ inheritEnv: ['NPM_TOKEN'] }, "runner's own credentials"],
  [{ redactEnv: ['A', 'A'] }, 'twice'],
])('the config %#: %s', (keys, message) => {
  expect(() => read(dropInConfig([command({})], keys))).toThrow(message);
});

test.each([
  [command({ id: '../x' }), 'must start with a letter or digit'],
  [command({ criteria: ['al'] }), 'Did you mean "all"'],
  [command({ criteria: [] }), 'at least 1 entry'],
  [command({ type: 'shell' }), '"type" cannot be "shell"'],
  [{}, '"command" is missing'],
  [{ command: [] }, 'must start with a program'],
  [{ command: many(257, () => 'a') }, 'at most 256 entries'],
  [{ command: ['a'.repeat(4097)] }, 'at most 4,096 characters'],
  [{ command: many(17, () => 'a'.repeat(4096)) }, 'at most 65,536 characters'],
  [command({ expectedExitCode: 256 }), 'at most 255'],
  [command({ expectedExitCode: 1, expectedExitCodes: [1] }), 'cannot be combined'],
  [command({ expectedExitCodes: [1, 1] }), 'twice'],
  [command({ expectedExitCodes: many(33, (code) => code) }), 'at most 32 entries'],
  [command({ stdoutContains: '' }), 'at least 1 character'],
  [command({ stderrContains: 'a'.repeat(4097) }), 'at most 4,096'],
  [command({ stdoutEquals: 'a'.repeat(65_537) }), 'at most 65,536'],
  [command({ stdin: 'a'.repeat(65_537) }), 'at most 65,536'],
  [command({ maxOutputBytes: 1023 }), 'at least 1024'],
  [command({ workingDirectory: '../a' }), 'relative path'],
  [command({ workingDirectory: 'C:\\a' }), 'relative path'],
  [command({ env: { GIT_DIR: 'x' } }), 'not yours to set'],
  [command({ env: { AGENT_DONE_CHECK_TARGET_COMMIT: 'x' } }), 'not yours to set'],
  [command({ maxFileBytes: 5 }), 'does not apply'],
  [command({ maxBodyBytes: 5 }), 'does not apply'],
  [file({ expectedExitCode: 1 }), 'does not apply'],
  [file({ path: '/etc/a' }), 'relative path'],
  [file({ path: 'a/./b' }), 'relative path'],
  [file({ expected: 'x' }), 'takes no "expected"'],
  [file({ assertion: 'equals' }), 'needs "expected"'],
  [file({ assertion: 'contains', expected: 1 }), 'must be text'],
  [file({ assertion: 'sha256', expected: 'A'.repeat(64) }), 'SHA-256'],
  [file({ assertion: 'jsonPointerExists' }), 'needs "pointer"'],
  [file({ assertion: 'jsonPointerExists', pointer: '/a~2' }), 'JSON Pointer'],
  [file({ maxFileBytes: 1_048_577 }), 'at most 1048576'],
  [http({ url: 'ftp://127.0.0.1/' }), 'HTTP or HTTPS'],
  [http({ url: 'http://a:b@127.0.0.1/' }), 'credentials'],
  [http({ method: 'POST' }), 'does not apply'],
  [http({ headers: {} }), 'does not apply'],
  [http({ body: '' }), 'does not apply'],
  [http({ expectedStatus: 200, expectedStatuses: [200] }), 'cannot be combined'],
  [http({ expectedStatuses: [99] }), 'at least 100'],
  [http({ expectedStatuses: many(21, (index) => 200 + index) }), 'at most 20'],
  [http({ commitHeader: 'a b' }), 'header name'],
  [http({ requiredResponseHeaders: ['A', 'a'] }), 'twice'],
  [http({ responseHeaders: Object.fromEntries(many(21, (index) => [`h${index}`, ''])) }), 'at most 20'],
  [http({ expectedContentType: 'text/html; charset=utf-8' }), 'without parameters'],
  [http({ bodyJsonPointerEquals: { pointer: '' } }), '"expected" is missing'],
  [http({ maxBodyBytes: 0 }), 'at least 1'],
  [page({ steps: [] }), 'at least 1 entry'],
  [page({ browser: 'lynx' }), '"browser" cannot be'],
  [page({ viewport: { width: 5000, height: 5000 } }), '16,000,000'],
  [step({ action: 'clik' }), 'Did you mean "click"'],
  [step({ action: 'fill' }), 'needs "value"'],
  [step({ action: 'expectCount', count: -1 }), 'at least 0'],
  [step({ action: 'expectAccessibleName', value: 'x' }), 'needs "role"'],
  [step({ action: 'expectAttributeMissing' }), 'needs "attribute"'],
  [step({ action: 'expectClass', className: 'a b' }), 'one class name'],
])('the check %# is refused', (check, message) => {
  expect(() => read(dropInConfig([check]))).toThrow(message);
});

test('a mistake has its line', () => {
  const text = dropInConfig([command({}), command({ timeoutMs: 1 })]);
  const line = text.split('\n').findIndex((each) => each.includes('timeoutMs')) + 1;
  expect(() => read(text)).toThrow(`agent-done-check.json:${line}: "timeoutMs"`);
});

test("a check's time-out comes before the config's, and that before two minutes", () => {
  const timeouts = (keys: object) =>
    read(dropInConfig([command({ timeoutMs: 1000 }), command({})], keys)).checks.map((check) => check.timeoutMs);
  expect([timeouts({}), timeouts({ timeoutMs: 5000 })]).toEqual([
    [1000, 120_000],
    [1000, 5000],
  ]);
});

test('any value in any field gives a contract or a located error, never a crash', () => {
  const checks = [
    command({ env: {}, stdin: '' }),
    file({ expected: 1, pointer: '' }),
    http({ responseHeaders: {} }),
    page({ viewport: 1 }),
  ];
  const edits = fc
    .constantFrom(...checks)
    .chain((check) => fc.tuple(fc.constant(check), fc.constantFrom(...Object.keys(check), 'id', 'criteria')));
  fc.assert(
    fc.property(edits, fc.jsonValue(), ([check, key], value) => {
      try {
        expect(read(dropInConfig([{ ...check, [key]: value }])).checks).toHaveLength(1);
      } catch (error) {
        expect(error).toBeInstanceOf(DonewhenError);
        expect(error.problems[0].line).toBeGreaterThan(0);
      }
    }),
    { seed: 5, numRuns: 600 },
  );
});
