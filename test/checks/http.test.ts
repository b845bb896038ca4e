import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { contract, project } from '../support/project.js';
import { byId, dropInConfig, everythingIn, jsonLater, listen, readJson, withChecks } from '../verify/support.js';

const BODY = '{"ok":true,"none":null,"note":"body-text"}';
const DIGEST = createHash('sha256').update(BODY).digest('hex');

/** A deployed app, which names the repository's HEAD. The query says how else to answer. */
async function deployed(repo) {
  const paths: string[] = [];
  const { origin } = await listen((request, response) => {
    const { pathname, searchParams: query } = new URL(request.url, 'http://localhost');
    paths.push(pathname);
    if (query.has('hang')) return;
    response.writeHead(Number(query.get('status') ?? 200), {
      [query.get('header') ?? 'x-agent-done-check-commit']: query.get('commit') ?? repo.sh('git rev-parse HEAD'),
      'content-type': 'Application/JSON; charset=utf-8',
      'x-empty': '',
      'x-mode': 'header-value',
      location: '/followed',
    });
    if (query.has('endless')) response.write('x'.repeat(2 ** 21));
    else response.end(query.has('binary') ? Buffer.from([0xff]) : query.has('empty') ? '' : BODY);
  });
  return { origin, paths };
}

test("agent-done-check's HTTP assertions", async () => {
  const repo = project();
  const { origin, paths } = await deployed(repo);
  const cases: [string, object, string][] = [
    ['secret=query-text', {}, 'passed'],
    ['commit=other-commit', { expectedStatus: 500 }, 'unverified'],
    ['header=x-rev', { requiredResponseHeaders: ['x-absent'] }, 'unverified'],
    ['header=x-rev', { commitHeader: 'X-Rev' }, 'passed'],
    ['status=500', {}, 'failed'],
    ['status=201', { expectedStatuses: [200, 201] }, 'passed'],
    ['status=302', { expectedStatus: 302 }, 'unverified'],
    ['hang', { timeoutMs: 1000 }, 'unverified'],
    ['endless', {}, 'unverified'],
    ['', { maxBodyBytes: BODY.length - 1 }, 'unverified'],
    ['', { maxBodyBytes: BODY.length, bodyEquals: BODY, bodyContains: 'ok', bodySha256: DIGEST }, 'passed'],
    ['empty', { bodyEquals: '' }, 'passed'],
    ['', { bodyEquals: `${BODY}\n` }, 'failed'],
    ['', { bodyContains: 'wanted-text' }, 'failed'],
    ['', { bodySha256: 'f'.repeat(64) }, 'failed'],
    ['binary', { bodyContains: 'x' }, 'unverified'],
    [
      '',
      { bodyJsonPointerEquals: { pointer: '/ok', expected: true }, bodyJsonPointerExists: { pointer: '/none' } },
      'passed',
    ],
    ['', { bodyJsonPointerEquals: { pointer: '/ok', expected: 'true' } }, 'failed'],
    ['', { bodyJsonPointerExists: { pointer: '/pointer-text' } }, 'failed'],
    [
      '',
      {
        requiredResponseHeaders: ['X-Empty'],
        responseHeaders: { 'X-Mode': 'header-value' },
        expectedContentType: 'application/Json',
      },
      'passed',
    ],
    ['', { responseHeaders: { 'x-mode': 'HEADER-value' } }, 'failed'],
    ['endless', { requiredResponseHeaders: ['x-absent'] }, 'failed'],
    ['endless', { expectedContentType: 'text/html' }, 'failed'],
  ];
  const config = dropInConfig(cases.map(([query, check]) => ({ type: 'http', url: `${origin}/?${query}`, ...check })));
  await jsonLater(repo.commit({ 'agent-done-check.json': config }));
  const { checks } = readJson(repo, '.agent-done-check/report.json');
  expect(cases.map(([query, check], index) => [query, check, checks[index].status])).toEqual(cases);
  expect(paths).not.toContain('/followed');
  expect(checks.slice(0, 3).map(({ http }) => http)).toMatchObject([
    {
      url: `${origin}/`,
      revisionBinding: 'verified',
      statusCode: 200,
      bodySha256: DIGEST,
      bodyContainsMatched: null,
      contentType: 'application/json',
    },
    { revisionBinding: 'mismatch', contentType: null, bodyBytes: null },
    { revisionBinding: 'missing', responseHeadersPresent: null },
  ]);
  expect(checks[5].http).toMatchObject({ expectedStatus: 200, expectedStatuses: [200, 201] });
  expect(checks[9].http).toMatchObject({ bodyTruncated: true, bodySha256: null, maxBodyBytes: BODY.length - 1 });
  expect(checks[16].http).toMatchObject({ bodyJsonPointerMatched: true, bodyJsonPointerExistsMatched: true });
  expect(checks[19].http).toMatchObject({
    responseHeadersPresent: { 'x-empty': true },
    responseHeadersMatched: { 'x-mode': true },
  });
  expect(checks[22].http).toMatchObject({ contentTypeMatched: false, bodyBytes: null });
  expect(everythingIn(repo, '.agent-done-check')).not.toMatch(
    /(body|query|wanted|pointer)-text|header-value|other-commit|f{64}/i,
  );
});

test('under check, a running app counts only while the tree is its commit', async () => {
  const repo = project();
  const { origin } = await deployed(repo);
  const verify = [
    { id: 'bound', http: origin },
    { id: 'waived', http: `${origin}/?commit=other`, bind: false },
  ];
  repo.commit({ 'done.yaml': contract({ verify }) });
  expect(byId(await jsonLater(repo, 'check'))).toEqual({ bound: 'passed', waived: 'passed' });
  expect(byId(await jsonLater(repo.write({ edit: '' }), 'check'))).toEqual({ bound: 'unverified', waived: 'passed' });
});

describe('serve', () => {
  const APP = `import { appendFileSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
appendFileSync(process.env.HOME + '/starts', process.pid + '\\n');
let probes = 0;
createServer(async (request, response) => {
  const { method, url, headers } = request;
  console.log(headers.authorization);
  if (url === '/crash') process.exit(1);
  if (url === '/ready') probes++;
  response.statusCode = { '/moved': 302, '/ready': probes < 3 ? 503 : 200 }[url] ?? (method === 'POST' && !headers.authorization ? 403 : 200);
  response.end(JSON.stringify({ probes, headers, body: await text(request), version: readFileSync('version', 'utf8') }));
}).listen(process.argv[2] ?? process.env.PORT, '127.0.0.1');
`;
  const FILES = { 'app.mjs': APP, version: 'committed' };
  const served = (id: string, path: string, keys = {}) => ({
    id,
    serve: 'node app.mjs',
    http: `http://127.0.0.1:$PORT${path}`,
    ...keys,
  });
  const variable = (name: string) => `\${${name}}`;

  test('starts the app, sends the request, and ends the app', () => {
    const posted = {
      '/body': '{"a":1}',
      '/headers/content-type': 'application/json',
      '/headers/authorization': 'Key from-outside',
    };
    const checks = [
      served('refused', '/', { method: 'POST', expect: { status: 403 } }),
      served('sent', '/', {
        method: 'post',
        headers: { Authorization: `Key ${variable('API_KEY')}` },
        body: { a: 1 },
        expect: { json: posted },
      }),
      served('unset', '/', { headers: { a: variable('ABSENT') } }),
      served('wrong', '/', { method: 'POST' }),
      served('argv', '/', { serve: ['node', 'app.mjs', '$PORT'], parallel: true }),
      served('ready', '/', { ready: '/ready', expect: { json: { '/probes': 3 } } }),
      served('moved', '/moved'),
      served('meant', '/moved', { expect: { status: 302 } }),
      served('crash', '/crash'),
      served('broken', '/', { serve: 'echo Error: cannot start; exit 1' }),
      served('missing', '/', { serve: 'no-such-program' }),
      served('daemon', '/', { serve: 'true' }),
      served('silent', '/', { serve: 'sleep 600', timeout: 1 }),
    ];
    const repo = withChecks(checks, FILES, { inherit_env: 'API_KEY' });
    const report = repo.json('verify', { env: { API_KEY: 'from-outside' } });
    expect(byId(report, ({ status, cause }) => (cause ? `${status} ${cause}` : status))).toEqual({
      refused: 'passed',
      sent: 'passed',
      unset: 'unverified missing-variable',
      wrong: 'failed response',
      argv: 'passed',
      ready: 'passed',
      moved: 'unverified redirected',
      meant: 'passed',
      crash: 'unverified no-answer',
      broken: 'failed exit-code',
      missing: 'unverified missing-program',
      daemon: 'unverified no-answer',
      silent: 'unverified timed-out',
    });
    expect(byId(report, ({ excerpt }) => excerpt).broken).toEqual(['Error: cannot start']);
    expect(everythingIn(repo, '.donewhen')).not.toContain('from-outside');
    const pids = repo.read(`${repo.home}/starts`).trim().replaceAll('\n', ',');
    expect(repo.exec('ps', ['-o', 'stat=', '-p', pids]).stdout).not.toMatch(/^[^Z]/m);
  });

  test('serves the working tree under check, and the commit under verify', () => {
    const repo = withChecks([served('it', '/', { expect: { body_contains: 'edited' } })], FILES).write({
      version: 'edited',
    });
    expect([repo.json('check').status, repo.json('verify').status]).toEqual(['passed', 'failed']);
  });

  test('a fixed port that already answers is unverified, and parallel checks take turns at a free one', async () => {
    let asked = 0;
    const { origin, close } = await listen((_, response) => response.end(String(asked++)));
    const repo = withChecks(
      ['one', 'two'].map((id) => served(id, '', { http: origin, parallel: true })),
      FILES,
    );
    expect(byId(await jsonLater(repo), ({ cause }) => cause)).toEqual({ one: 'port-busy', two: 'port-busy' });
    expect(asked).toBe(0);
    close();
    expect(byId(await jsonLater(repo))).toEqual({ one: 'passed', two: 'passed' });
  });

  test("a hook never reuses an app's pass", () => {
    const ignores = ['notes'];
    const repo = withChecks(
      [served('app', '/', { ignores }), { id: 'command', run: 'echo >> "$HOME/runs"', ignores }],
      FILES,
    );
    const hook = (event: string) =>
      repo.run(`hook claude ${event}`, { input: JSON.stringify({ session_id: 's', cwd: repo.root }) });
    hook('start');
    for (const notes of ['one', 'two']) {
      hook('prompt');
      repo.write({ notes });
      hook('stop');
    }
    expect(['runs', 'starts'].map((name) => repo.read(`${repo.home}/${name}`).match(/\n/g).length)).toEqual([1, 2]);
  });
});

describe('a request', () => {
  test('has a variable masked in any header', () => {
    const serve = `node -e "http.createServer((q, r) => { console.log(q.headers); r.end(); }).listen(process.env.PORT)"`;
    const check = { id: 'it', serve, http: 'http://127.0.0.1:$PORT/', headers: { 'X-Tenant': `\${TENANT}` } };
    const repo = withChecks([check], {}, { inherit_env: ['TENANT'] });
    expect(repo.json('verify', { env: { TENANT: 'tenant-value' } }).code).toBe(0);
    expect(everythingIn(repo, '.donewhen/evidence')).toContain("'x-tenant': '[redacted]'");
  });

  test('that cannot be sent as written says why', () => {
    const http = 'http://127.0.0.1:10080/';
    const withHost = withChecks([{ id: 'it', http, headers: { Host: 'a.test' } }]);
    expect(withHost.json('verify')).toMatchObject({ code: 2, error: expect.stringContaining('Host header') });
    expect(withChecks([{ id: 'it', http }]).json('verify').checks[0].message).toContain('refuse this port');
  });
});
