// The checks of done.yaml that look at a file or at a running app.
import {
  DEFAULT_COMMIT_HEADER,
  DEFAULT_CONTENT_BYTES,
  DEFAULT_VIEWPORT,
  DEFAULT_WAIT_UNTIL,
  LOOPBACK,
  PORT_VARIABLE,
} from './check-defaults.js';
import type {
  AppCheck,
  BrowserCheck,
  CheckBase,
  ContentAssertion,
  FileCheck,
  HttpCheck,
  Launch,
} from './check-model.js';
import { type CheckEntry, type ExpectationMap, toList } from './check-schema.js';
import { checkSteps, webUrl, withLowerCaseNames } from './fields.js';
import type { Complain } from './schema-errors.js';
import { readPath, readTimeout, toCommand } from './yaml-values.js';

/** Node's fetch drops, replaces or refuses these, so the request would not be the one that was written. */
const UNSENDABLE = /^(host|sec-fetch-mode|expect|keep-alive|transfer-encoding|upgrade)$/i;
const DEFAULT_STEP_TIMEOUT_MS = 10_000;
const DIAGNOSTICS = {
  page_errors: 'pageErrors',
  console_errors: 'consoleErrors',
  request_failures: 'requestFailures',
  http_errors: 'httpErrors',
} as const;
const EXPECTATIONS = {
  file: ['contains', 'equals', 'sha256', 'json', 'json_has'],
  http: [
    'status',
    'body_contains',
    'body_equals',
    'body_sha256',
    'json',
    'json_has',
    'headers',
    'has_headers',
    'content_type',
  ],
};

function expectationsOf({ expect = {} }: CheckEntry, kind: 'file' | 'http', complain: Complain): ExpectationMap {
  const choices = `Choose from: ${EXPECTATIONS[kind].join(', ')}.`;
  if (typeof expect === 'string' || Array.isArray(expect)) {
    complain(['expect'], `with "${kind}", "expect" is a map of keys. ${choices}`);
    return {};
  }
  for (const key of Object.keys(expect).filter((name) => !EXPECTATIONS[kind].includes(name))) {
    complain(['expect', key], `"${key}" does not go with "${kind}". ${choices}`);
  }
  return expect;
}

function contentOf(map: ExpectationMap, prefix: '' | 'body_', complain: Complain): ContentAssertion[] {
  if (toList(map[`${prefix}contains`]).includes(''))
    complain(['expect'], `"${prefix}contains" with empty text is always true.`);
  return [
    ...(['contains', 'equals', 'sha256'] as const).flatMap((test) =>
      toList(map[`${prefix}${test}`]).map((value) => ({ test, value })),
    ),
    ...Object.entries(map.json ?? {}).map(([pointer, value = null]) => ({
      test: 'jsonPointerEquals' as const,
      pointer,
      value,
    })),
    ...toList(map.json_has).map((pointer) => ({ test: 'jsonPointerExists' as const, pointer })),
  ];
}

export function readFileCheck(entry: CheckEntry, common: CheckBase, complain: Complain): FileCheck {
  return {
    ...common,
    kind: 'file',
    path: readPath('file', entry, complain),
    maxBytes: entry.max_bytes ?? DEFAULT_CONTENT_BYTES,
    content: contentOf(expectationsOf(entry, 'file', complain), '', complain),
  };
}

function readApp(
  entry: CheckEntry,
  key: 'http' | 'browser',
  complain: Complain,
): Omit<AppCheck, keyof CheckBase | 'env'> {
  const url = String(entry[key]).trim();
  const serve = entry.serve === undefined ? undefined : toCommand(entry.serve);
  const parsed = webUrl(url.replaceAll(PORT_VARIABLE, '1'));
  if (!parsed) complain([key], `"${key}" must be a whole URL, such as http://127.0.0.1:$PORT/health.`);
  else if (key === 'http' && (parsed.username || parsed.password))
    complain([key], 'the URL may not hold credentials. Send them under "headers".');
  else if (serve && !LOOPBACK.test(parsed.hostname))
    complain([key], 'with "serve", the URL must be on this machine: use 127.0.0.1 or localhost.');
  if (serve !== undefined && !serve[0]) complain(['serve'], '"serve" has no command.');
  if (!serve && url.match(PORT_VARIABLE)) complain([key], '$PORT needs "serve", the command that starts the app.');
  if (entry.ready !== undefined && !(serve && /^\/(?![/\\])/.test(entry.ready)))
    complain(['ready'], '"ready" is a path such as /health, and needs "serve".');
  return { url, serve, ready: entry.ready, bind: entry.bind ?? true };
}

export function readHttpCheck(entry: CheckEntry, common: CheckBase & Launch, complain: Complain): HttpCheck {
  const map = expectationsOf(entry, 'http', complain);
  const method = entry.method?.toUpperCase() ?? 'GET';
  const isJson = typeof entry.body === 'object';
  if (entry.body !== undefined && ['GET', 'HEAD'].includes(method))
    complain(['body'], `a ${method} request has no body. Add "method: POST".`);
  for (const name of Object.keys(entry.headers ?? {}).filter((each) => UNSENDABLE.test(each)))
    complain(['headers', name], `the ${name} header cannot be set. Send this request with curl, under "run".`);
  return {
    ...common,
    ...readApp(entry, 'http', complain),
    kind: 'http',
    method,
    headers: { ...(isJson && { 'content-type': 'application/json' }), ...withLowerCaseNames(entry.headers) },
    body: isJson ? JSON.stringify(entry.body) : entry.body?.toString(),
    commitHeader: entry.commit_header?.toLowerCase() ?? DEFAULT_COMMIT_HEADER,
    maxBytes: entry.max_bytes ?? DEFAULT_CONTENT_BYTES,
    statuses: [map.status ?? 200].flat(),
    expectedHeaders: withLowerCaseNames(map.headers),
    requiredHeaders: toList(map.has_headers).map((name) => name.toLowerCase()),
    contentType: map.content_type?.toLowerCase(),
    content: contentOf(map, 'body_', complain),
  };
}

export function readBrowserCheck(entry: CheckEntry, common: CheckBase & Launch, complain: Complain): BrowserCheck {
  const steps = (entry.steps ?? []).map((step) => ({ ...step, value: step.value?.toString() }));
  if (steps.length === 0) complain(['browser'], 'a browser check needs "steps", or any page would pass it.');
  checkSteps(steps, complain);
  return {
    ...common,
    ...readApp(entry, 'browser', complain),
    kind: 'browser',
    engine: entry.engine ?? 'chromium',
    setup: entry.setup === undefined ? undefined : toCommand(entry.setup),
    commitMarker: entry.commit_marker,
    waitUntil: entry.wait_until ?? DEFAULT_WAIT_UNTIL,
    viewport: entry.viewport ?? DEFAULT_VIEWPORT,
    screenshot: entry.screenshot ?? true,
    failOn: entry.fail_on?.map((name) => DIAGNOSTICS[name]) ?? ['pageErrors'],
    stepTimeoutMs: readTimeout('step_timeout', entry.step_timeout, complain) ?? DEFAULT_STEP_TIMEOUT_MS,
    steps,
  };
}
