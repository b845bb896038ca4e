import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { runStep } from '../../src/checks/browser/steps.js';
import { PACKAGE_ROOT, project } from '../support/project.js';
import {
  byId,
  dropInConfig,
  everythingIn,
  jsonLater,
  listen,
  need,
  openChromium,
  readJson,
  withChecks,
} from '../verify/support.js';

const PAGE = `<!doctype html><title>Sign in here</title><link rel="icon" href="data:,">
<input id="name" aria-label="Your name" aria-describedby="hint"><p id="hint">As on your card</p>
<input id="terms" type="checkbox"><select id="size"><option>s</option><option>m</option></select>
<button id="go" class="big primary" data-empty="" data-state="ready now"
  onclick="setTimeout(() => { out.textContent = 'Hello ' + document.querySelector('#name').value; location.hash = 'done' }, 50)">Go</button>
<button id="off" disabled>Off</button><p id="out">Waiting</p><p id="gone" hidden></p>`;

const step = (action: string, selector?: string, keys = {}) => ({ action, selector, ...keys });
const SCENARIO = [
  step('fill', '#name', { value: 'typed-text' }),
  step('expectFocused', '#name'),
  step('press', '#name', { value: '!' }),
  step('expectValue', '#name', { value: 'typed-text!' }),
  step('check', '#terms'),
  step('expectChecked', '#terms'),
  step('uncheck', '#terms'),
  step('expectUnchecked', '#terms'),
  step('selectOption', '#size', { value: 'm' }),
  step('expectValue', '#size', { value: 'm' }),
  step('click', '#go'),
  step('expectText', '#out', { value: 'Hello' }),
  step('expectUrl', undefined, { value: '#done' }),
  step('expectTitle', undefined, { value: 'Sign in here', exact: true }),
  step('expectVisible', '#out'),
  step('expectHidden', '#gone'),
  step('expectEnabled', '#go'),
  step('expectDisabled', '#off'),
  step('expectCount', 'button', { count: 2 }),
  step('expectCount', 'table', { count: 0 }),
  step('expectClass', '#go', { className: 'primary' }),
  step('expectClass', '#go', { className: 'prim', present: false }),
  step('expectAttribute', '#go', { attribute: 'data-state', value: 'ready' }),
  step('expectAttributeExists', '#go', { attribute: 'data-empty' }),
  step('expectAttributeMissing', '#go', { attribute: 'disabled' }),
  step('expectAccessibleName', '#name', { role: 'textbox', value: 'name' }),
  step('expectAccessibleDescription', '#name', { role: 'textbox', value: 'As on your card', exact: true }),
];
const APP = `import { createServer } from 'node:http';
createServer((_, response) => response.setHeader('content-type', 'text/html').end(${JSON.stringify(PAGE)})).listen(process.env.PORT, '127.0.0.1');`;
const served = (steps: object[], keys = {}) =>
  withChecks([{ id: 'it', serve: 'node app.mjs', browser: 'http://127.0.0.1:$PORT/', steps, ...keys }], {
    'app.mjs': APP,
  });

beforeEach((context) => void need(context, 'chromium'));

test('every step passes on a served page, and the screenshot is in the bundle', () => {
  const repo = served(SCENARIO, { viewport: { width: 400, height: 300 } });
  const { checks } = repo.json('verify');
  expect(checks[0].message).toBeUndefined();
  expect(checks).toMatchObject([{ status: 'passed', browser: { revisionBinding: { status: 'served' } } }]);
  const [{ path }] = readJson(repo, '.donewhen/report.json').checks[0].browser.artifacts;
  const png = readFileSync(repo.path(`.donewhen/${path}`));
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([400, 300]);
  expect(repo.run('bundle verify').code).toBe(0);
});

test('every expectation can fail', async (context) => {
  const page = await (await openChromium(context)).newPage();
  await page.setContent(PAGE);
  const failing = [
    step('click', '#off'),
    step('fill', '#absent', { value: 'x' }),
    step('expectVisible', '#gone'),
    step('expectHidden', '#out'),
    step('expectText', '#out', { value: 'Wait', exact: true }),
    step('expectValue', '#size', { value: '' }),
    step('expectAccessibleName', '#name', { role: 'textbox', value: 'name', exact: true }),
    step('expectAccessibleName', '#off', { role: 'button', value: 'Go' }),
    step('expectAccessibleDescription', '#name', { role: 'textbox', value: 'passport' }),
    step('expectClass', '#go', { className: 'prim' }),
    step('expectClass', '#absent', { className: 'prim', present: false }),
    step('expectAttribute', '#go', { attribute: 'data-state', value: 'ready', exact: true }),
    step('expectAttribute', '#go', { attribute: 'title', value: '' }),
    step('expectAttributeExists', '#go', { attribute: 'title' }),
    step('expectAttributeMissing', '#go', { attribute: 'data-empty' }),
    step('expectAttributeMissing', '#absent', { attribute: 'title' }),
    step('expectCount', 'button', { count: 1 }),
    step('expectCount', 'a[', { count: 0 }),
    step('expectTitle', undefined, { value: 'Sign in', exact: true }),
    step('expectEnabled', '#off'),
    step('expectDisabled', '#go'),
    step('expectChecked', '#terms'),
    step('expectUnchecked', '#absent'),
    step('expectFocused', '#go'),
    step('expectUrl', undefined, { value: '/elsewhere' }),
  ];
  const flaws = await Promise.all(failing.map((each) => runStep(page, each, Date.now() + 1500)));
  expect(failing.filter((_, index) => flaws[index] === undefined)).toEqual([]);
  expect(flaws.join()).not.toMatch(/Your name|your card|ready now/);
});

test('under check, a failed step says what was found, without what was typed', () => {
  const steps = [
    step('fill', '#name', { value: `\${WHO}` }),
    step('click', '#go'),
    step('expectText', '#out', { value: 'Hello' }),
    step('expectText', '#out', { value: 'Bye' }),
  ];
  const [check] = served(steps, { step_timeout: 5 }).json('check', { env: { WHO: 'from-outside' } }).checks;
  expect(check).toMatchObject({
    status: 'failed',
    message: 'step 4, expectText #out: expected "Bye", found "Hello [redacted]"',
  });
});

test("agent-done-check's commit binding, diagnostics and privacy", async () => {
  const repo = project();
  const { origin } = await listen(({ url, socket }, response) => {
    if (url.startsWith('/reset')) return socket.destroy();
    response.writeHead(url.startsWith('/missing') ? 404 : 200, { 'content-type': 'text/html' });
    const commit = url.startsWith('/stale') ? 'older' : repo.sh('git rev-parse HEAD');
    const script = {
      '/throws': 'throw new Error("boom")',
      '/noisy':
        'for (let i = 0; i < 105; i++) console.error("typed-text", location.href); Promise.allSettled([fetch("/missing?query-text"), fetch("/reset")]).then(() => gone.hidden = false)',
    }[url.replace(/\?.*/, '')];
    response.end(`${PAGE}<meta name="commit" content="${commit}"><script>${script ?? 'gone.hidden = false'}</script>`);
  });
  const bound = { commitAssertion: { selector: 'meta[name=commit]', attribute: 'content' } };
  const typing = [step('fill', '#name', { value: 'typed-text' })];
  const noisy = {
    ...bound,
    steps: [step('expectAttributeMissing', '#gone', { attribute: 'hidden' })],
    screenshot: false,
  };
  const checks = [
    ['bound', '/', { ...bound, setupCommand: 'echo prepared' }],
    ['unbound', '/', {}],
    ['stale', '/stale', bound],
    ['throws', '/throws', bound],
    ['noisy', '/noisy?query-text#query-text', noisy],
    ['console', '/noisy', { ...noisy, failOnConsoleError: true }],
    ['request', '/noisy', { ...noisy, failOnRequestFailure: true }],
    ['http', '/noisy', { ...noisy, failOnHttpError: true }],
    ['setup', '/', { ...bound, setupCommand: 'false' }],
  ].map(([id, path, keys]) => ({
    id,
    type: 'playwright',
    url: origin.replace('//', '//user:url-secret@') + path,
    steps: typing,
    ...keys,
    ...(`${path}`.includes('noisy') && { url: origin + path }),
  }));
  await jsonLater(repo.commit({ 'agent-done-check.json': dropInConfig(checks) }));
  const report = readJson(repo, '.agent-done-check/report.json');
  expect(
    byId(report, ({ status, browser }) => `${status} ${browser.revisionBinding.status} ${browser.artifacts.length}`),
  ).toEqual({
    bound: 'passed verified 1',
    unbound: 'unverified unverified 1',
    stale: 'unverified mismatch 1',
    throws: 'failed verified 1',
    noisy: 'passed verified 0',
    console: 'failed verified 0',
    request: 'failed verified 0',
    http: 'failed verified 0',
    setup: 'unverified unverified 0',
  });
  expect(report.checks[0]).toMatchObject({ type: 'playwright', stdout: 'prepared\n' });
  const { diagnostics } = report.checks[4].browser;
  expect(diagnostics.consoleErrors).toHaveLength(100);
  expect(diagnostics.dropped.consoleErrors).toBeGreaterThanOrEqual(5);
  expect(diagnostics.httpErrors).toEqual([{ url: `${origin}/missing`, status: 404 }]);
  expect(everythingIn(repo, '.agent-done-check')).not.toMatch(/typed-text|query-text|url-secret/);
});

test('without Playwright or a browser, the check is unverified and says how to get it', () => {
  const repo = served([
    step('expectVisible', '#go'),
    step('expectAccessibleDescription', '#name', { role: 'textbox', value: 'card' }),
  ]);
  for (const part of ['dist', 'package.json'])
    cpSync(join(PACKAGE_ROOT, part), repo.path(`../installed/${part}`), { recursive: true });
  const installed = (env = {}) =>
    JSON.parse(repo.exec(process.execPath, ['../installed/dist/bin/donewhen.cjs', 'check', '--json'], { env }).stdout)
      .checks[0];
  const missing = (text: string) => ({
    status: 'unverified',
    cause: 'missing-browser',
    message: expect.stringContaining(text),
  });
  expect(installed()).toMatchObject(missing('npm install --save-dev playwright-core'));
  expect(installed({ DONEWHEN_PLAYWRIGHT: PACKAGE_ROOT, DONEWHEN_CHROMIUM: repo.path('absent') })).toMatchObject(
    missing('install chromium'),
  );
  repo.write({ 'node_modules/playwright/package.json': '{"version":"1.59.0"}' });
  expect(installed()).toMatchObject(missing('1.60 or later'));
});

test('a served app that sends the page to another server earns no pass, unless the contract allows it', async () => {
  const { origin } = await listen((_, response) => response.setHeader('content-type', 'text/html').end(PAGE));
  const serve = `node -e "http.createServer((q, r) => r.writeHead(302, { location: '${origin}' }).end()).listen(process.env.PORT)"`;
  const check = { serve, browser: 'http://127.0.0.1:$PORT/', steps: [step('expectVisible', '#go')] };
  const repo = withChecks([
    { id: 'bound', ...check },
    { id: 'free', ...check, bind: false },
  ]);
  expect(byId(await jsonLater(repo), ({ status, browser }) => `${status} ${browser.revisionBinding.status}`)).toEqual({
    bound: 'unverified mismatch',
    free: 'passed waived',
  });
});
