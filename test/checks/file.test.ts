import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { resolvePointer } from '../../src/checks/content.js';
import { dropIn, everythingIn, readJson, withChecks } from '../verify/support.js';

const BINARY = Buffer.from([0xff, 0xfe, 0]);
const DIGEST = createHash('sha256').update(BINARY).digest('hex');
const FILES = {
  'data.json': '{"a/b": {"m~n": [null, false]}, "object": {"x": 1, "y": -0}, "private": "file-content"}',
  'windows.txt': '\ufeffone\r\ntwo\r\n',
  'dir/a*.txt': 'star',
  binary: BINARY,
  large: 'x'.repeat(2 ** 20 + 1),
};

test("agent-done-check's file assertions", () => {
  const json = (assertion: string, pointer: string, expected?: unknown) => ({
    path: 'data.json',
    assertion: `jsonPointer${assertion}`,
    pointer,
    expected,
  });
  const cases: [object, string][] = [
    [{ path: 'dir/a*.txt', assertion: 'exists' }, 'passed'],
    [{ path: 'dir/*', assertion: 'exists' }, 'failed'],
    [{ path: 'absent/a', assertion: 'exists' }, 'failed'],
    [{ path: 'dir', assertion: 'exists' }, 'unverified'],
    [{ path: 'link', assertion: 'exists' }, 'unverified'],
    [{ path: 'link/a*.txt', assertion: 'exists' }, 'unverified'],
    [{ path: 'large', assertion: 'exists' }, 'unverified'],
    [{ path: 'dir/a*.txt', assertion: 'equals', expected: 'star', maxFileBytes: 4 }, 'passed'],
    [{ path: 'dir/a*.txt', assertion: 'equals', expected: 'star', maxFileBytes: 3 }, 'unverified'],
    [{ path: 'windows.txt', assertion: 'equals', expected: FILES['windows.txt'] }, 'passed'],
    [{ path: 'windows.txt', assertion: 'contains', expected: 'one\ntwo' }, 'failed'],
    [{ path: 'binary', assertion: 'contains', expected: 'x' }, 'unverified'],
    [{ path: 'binary', assertion: 'sha256', expected: DIGEST }, 'passed'],
    [{ path: 'binary', assertion: 'sha256', expected: '0'.repeat(64) }, 'failed'],
    [json('Exists', '/a~1b/m~0n/0'), 'passed'],
    [json('Exists', ''), 'passed'],
    [json('Exists', '/a~1b/m~0n/01'), 'failed'],
    [json('Exists', '/a~1b/m~0n/length'), 'failed'],
    [json('Exists', '/constructor'), 'failed'],
    [json('Equals', '/a~1b/m~0n/0', null), 'passed'],
    [json('Equals', '/absent', null), 'failed'],
    [json('Equals', '/object', { y: 0, x: 1 }), 'passed'],
    [json('Equals', '/object/x', '1'), 'failed'],
    [json('Equals', '/private', 'expected-value'), 'failed'],
    [{ ...json('Exists', ''), path: 'windows.txt' }, 'failed'],
  ];
  const repo = dropIn(
    cases.map(([check]) => ({ type: 'file', ...check })),
    FILES,
  );
  repo.sh('ln -s dir link');
  repo.commit().write({ '.gitattributes': '*.txt ident working-tree-encoding=UTF-16\n', binary: 'edited' }).run();
  const { checks } = readJson(repo, '.agent-done-check/report.json');
  expect(cases.map(([check], index) => [check, checks[index].status])).toEqual(cases);
  expect(checks[8].file).toMatchObject({ exists: true, bytes: 4, sha256: null, matched: false, maxFileBytes: 3 });
  expect(checks[12].file).toMatchObject({
    path: 'binary',
    assertion: 'sha256',
    bytes: 3,
    sha256: DIGEST,
    matched: true,
  });
  expect(everythingIn(repo, '.agent-done-check')).not.toMatch(/file-content|expected-value|0{64}/);
});

test.each(['check', 'verify'])('in done.yaml under %s, line ends and a byte-order mark change nothing', (command) => {
  const cases: [object, string][] = [
    [{ file: './large' }, 'passed'],
    [{ file: 'large', expect: { contains: 'x' } }, 'unverified'],
    [{ file: 'large', expect: { contains: 'x' }, max_bytes: 2 ** 21 }, 'passed'],
    [{ file: 'windows.txt', expect: { equals: 'one\ntwo' } }, 'passed'],
    [{ file: 'windows.txt', expect: { equals: 'one\ntwo' }, literal: true }, 'failed'],
    [{ file: 'windows.txt', expect: { contains: ['one', 'three'] } }, 'failed'],
    [{ file: 'data.json', expect: { json: { '/object/x': 1 }, json_has: '/private' } }, 'passed'],
    [{ file: 'binary', expect: { sha256: DIGEST } }, 'passed'],
  ];
  const { checks } = withChecks(
    cases.map(([check], id) => ({ id, ...check })),
    FILES,
  ).json(command);
  expect(cases.map(([check], index) => [check, checks[index].status])).toEqual(cases);
});

test('check reads the working tree, as the other checks left it', () => {
  const repo = withChecks([
    { id: 'has', file: 'made', expect: { equals: 'new' } },
    { id: 'makes', run: 'echo new > made' },
  ]);
  expect(repo.json('check').checks).toMatchObject([{ status: 'passed' }, { status: 'passed' }]);
  expect(repo.json('verify').checks[0]).toMatchObject({
    status: 'failed',
    message: expect.stringContaining('does not exist'),
  });
});

test('a pointer finds what was put under any keys', () => {
  fc.assert(
    fc.property(
      fc.array(fc.string({ unit: fc.constantFrom('~', '/', '0', '1', 'a') })),
      fc.jsonValue(),
      (keys, value) => {
        const nested = keys.reduceRight((inner, key) => ({ [key]: inner }), value);
        const pointer = keys.map((key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
        expect(resolvePointer(nested, pointer)).toBe(value);
      },
    ),
    { seed: 5 },
  );
});
