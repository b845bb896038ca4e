import { expect, test } from 'vitest';
import { findWeakenings } from '../../src/contract/compare.js';
import { parseContract } from '../../src/contract/parse.js';
import { contract } from '../support/project.js';

const read = (check: object, keys = {}) =>
  parseContract(contract({ verify: [{ id: 'it', ...check }], ...keys }), { file: 'done.yaml', rules: {} });
const [click, seen] = [
  { action: 'click', selector: 'a' },
  { action: 'expectVisible', selector: 'b' },
];
const FILE = { file: 'a.json', expect: { contains: 'x', json: { '/a': 1 } } };
const HTTP = {
  http: 'http://127.0.0.1:$PORT/',
  serve: 'app',
  expect: { status: [200, 201], headers: { a: 'b' }, has_headers: 'c', content_type: 'a/b' },
};
const PAGE = { browser: 'http://localhost:$PORT/', serve: 'app', steps: [click, seen] };

test.each([
  [{ file: '../a' }, 'a file inside the repository'],
  [{ ...FILE, serve: 'app' }, '"serve" does not apply to a file check'],
  [{ ...FILE, expect: { status: 200 } }, '"status" does not go with "file"'],
  [{ ...FILE, expect: 'exists' }, 'a map of keys'],
  [{ ...FILE, expect: { contains: '' } }, 'always true'],
  [{ ...FILE, expect: { json: { type: 1 } } }, 'JSON Pointer'],
  [{ run: 'true', expect: { contains: 'x' } }, 'does not apply to a command'],
  [{ http: '/health' }, 'a whole URL'],
  [{ http: 'http://a:b@127.0.0.1/' }, 'credentials'],
  [{ ...HTTP, serve: undefined }, '$PORT needs "serve"'],
  [{ ...HTTP, http: 'https://example.com/' }, 'on this machine'],
  [{ ...HTTP, ready: '//example.com/' }, '"ready" is a path'],
  [{ ...HTTP, body: 'x' }, 'a GET request has no body'],
  [{ ...PAGE, steps: [] }, 'needs "steps"'],
  [{ ...PAGE, steps: [{ action: 'fill', selector: 'a', valu: 'x' }] }, 'Did you mean "value"'],
  [{ ...PAGE, expect: { status: 200 } }, '"expect" does not apply to a browser check'],
])('%j is refused', (check, message) => {
  expect(() => read(check)).toThrow(message);
});

test("a runner's credential cannot be inherited", () => {
  expect(() => read(FILE, { inherit_env: 'GITHUB_TOKEN' })).toThrow("runner's own credentials");
});

const weakenings = (before: object, edit: object) => findWeakenings(read(before), read({ ...before, ...edit }), {});
const expecting = (keys: object) => ({ expect: { ...HTTP.expect, ...keys } });

test.each([
  [FILE, { file: 'b.json' }],
  [FILE, { expect: { contains: 'x' } }],
  [FILE, { max_bytes: 5 }],
  [FILE, { literal: true }],
  [{ ...FILE, discreet: true }, { discreet: false }],
  [FILE, { file: undefined, expect: undefined, run: 'true' }],
  [{ run: 'true' }, { max_output: 2000 }],
  ...[
    { http: 'http://127.0.0.1:$PORT/?easy' },
    { serve: 'mock' },
    { ready: '/' },
    { bind: false },
    { method: 'HEAD' },
    { headers: { a: 'b' } },
    { commit_header: 'x' },
    { env: { A: 1 } },
    { cwd: 'a' },
  ].map((edit) => [HTTP, edit]),
  ...[{ status: [200, 500] }, { headers: {} }, { has_headers: 'd' }, { content_type: undefined }].map((keys) => [
    HTTP,
    expecting(keys),
  ]),
  [{ ...HTTP, method: 'POST' }, { body: 'x' }],
  ...[
    { steps: [click] },
    { steps: [seen, click] },
    { steps: [click, click, seen] },
    { fail_on: [] },
    { screenshot: false },
    { engine: 'webkit' },
    { setup: 'x' },
    { wait_until: 'load' },
    { step_timeout: 60 },
    { viewport: { width: 1, height: 1 } },
  ].map((edit) => [PAGE, edit]),
])('weakening %#', (before, edit) => {
  expect(weakenings(before, edit)).toMatchObject([{ what: 'The check "it" was changed' }]);
});

test.each([
  [FILE, { expect: { ...FILE.expect, json_has: '/b' } }],
  [HTTP, expecting({ status: 200, body_contains: 'x', has_headers: ['C', 'd'] })],
  [PAGE, { steps: [seen, click, seen, click], fail_on: ['page_errors', 'http_errors'] }],
])('asking for more is free %#', (before, edit) => {
  expect(weakenings(before, edit)).toEqual([]);
});

test('a finding shows no header, typed value or discreet expectation, and still tells edits apart', () => {
  const typing = (value: string) => ({ steps: [{ action: 'fill', selector: 'a', value }] });
  const edits = (value: string) => [
    ...weakenings({ ...HTTP, headers: { a: 'private-0' } }, { headers: { a: value } }),
    ...weakenings({ ...PAGE, ...typing('private-0') }, typing(value)),
    ...weakenings({ file: 'a', discreet: true, expect: { equals: 'private-0' } }, { expect: { equals: value } }),
  ];
  expect(JSON.stringify(edits('private-1'))).not.toContain('private');
  expect(new Set([...edits('private-1'), ...edits('private-2')].map(({ after }) => after)).size).toBe(6);
});
