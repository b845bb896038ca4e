import * as z from 'zod/mini';
import * as field from './fields.js';

export const about = <T extends z.ZodMiniType>(description: string, schema: T): z.ZodMiniOptional<T> =>
  z.optional(schema.check(z.describe(description)));

/** YAML reads `run: true` and `PORT: 3000` as a boolean and a number; both are meant as text. */
export const text = z.union([z.string(), z.number(), z.boolean()]);
export const texts = z.union([z.array(text), text]);
export const duration = z.union([z.string(), z.number()]);
export const variables = z.record(z.string(), text);

const oneOrMore = <T extends z.ZodMiniType>(item: T): z.ZodMiniUnion<readonly [z.ZodMiniArray<T>, T]> =>
  z.union([z.array(item).check(z.minLength(1)), item]);

const expectationMap = z.strictObject({
  exit: about('The exit code, or a list of accepted codes. Default: 0.', oneOrMore(field.exitCode)),
  stdout_contains: about('Text that standard output must hold; a list means all of them.', texts),
  stdout_equals: about('The whole of standard output, apart from a final newline.', text),
  stdout_matches: about('A JavaScript regular expression that standard output must match.', texts),
  stderr_contains: about('Text that standard error must hold; a list means all of them.', texts),
  stderr_equals: about('The whole of standard error, apart from a final newline.', text),
  stderr_matches: about('A JavaScript regular expression that standard error must match.', texts),
  passed: about('How many tests the output must report as passed.', z.int().check(z.minimum(1))),
  contains: about('File checks: text that the file must hold; a list means all of them.', texts),
  equals: about('File checks: the whole text, apart from a final newline.', text),
  sha256: about("File checks: the digest of the file's bytes.", field.digest),
  json: about('File and HTTP checks: values by JSON Pointer.', z.record(field.pointer, z.unknown())),
  json_has: about('File and HTTP checks: JSON Pointers that must resolve.', oneOrMore(field.pointer)),
  status: about('HTTP checks: the status code, or a list of accepted ones. Default: 200.', oneOrMore(field.statusCode)),
  body_contains: about('HTTP checks: text that the body must hold; a list means all of them.', texts),
  body_equals: about('HTTP checks: the whole body, apart from a final newline.', text),
  body_sha256: about("HTTP checks: the digest of the body's bytes.", field.digest),
  headers: about('HTTP checks: response headers and their exact values.', z.record(field.headerName, text)),
  has_headers: about('HTTP checks: response headers that must be present.', oneOrMore(field.headerName)),
  content_type: about('HTTP checks: the media type, without parameters.', field.mediaType),
});

const commandKeys = {
  run: about('The command. A string goes to the shell; a list is the program and its arguments.', texts),
  stdin: about('Text for standard input, which is otherwise empty.', text),
  max_output: about('How many bytes of the end of each stream a bundle keeps. Default: 24000.', field.outputBytes),
  report: about('JUnit XML or TAP files that the command writes, from its folder.', texts),
  retries: about('Run a failure again this often, and accept a pass. Default: 0.', field.between(0, 5)),
};

const reviewKeys = {
  review: about(
    'The agent that reviews the change, or true for the first one installed.',
    z.union([z.literal(true), z.string()]),
  ),
  model: about("The reviewer's model. Default: the client's own.", z.string()),
};

const appKeys = {
  serve: about('The command that starts the app for an HTTP or browser check. It is given $PORT.', texts),
  ready: about('A path that answers with 2xx once the served app is ready.', z.string()),
  bind: about('False accepts an answer from an app that is not shown to be this code.', z.boolean()),
};

const httpKeys = {
  http: about('A URL to request. With "serve" it may hold $PORT.', text),
  method: about("The request's method. Default: GET.", z.string().check(z.regex(/^[A-Za-z]+$/, 'must be one word'))),
  headers: about("The request's headers.", z.record(field.headerName, text)),
  body: about("The request's body. A map or a list is sent as JSON.", z.unknown()),
  commit_header: about('The response header that names the commit, where there is no "serve".', field.headerName),
};

const browserKeys = {
  browser: about('A URL to open in a browser. With "serve" it may hold $PORT.', text),
  steps: about(
    'What a browser check does.',
    z.array(z.strictObject({ ...field.stepFields, value: z.optional(text) })).check(z.maxLength(500)),
  ),
  step_timeout: about('How long one step may wait. Default: 10s.', duration),
  engine: about('The browser. Default: chromium.', field.engine),
  setup: about('A command to run before a browser check, such as one that installs Playwright.', texts),
  commit_marker: about(
    'The element that names the commit, where there is no "serve".',
    z.strictObject(field.commitMarkerFields),
  ),
  wait_until: about('When the page counts as loaded. Default: domcontentloaded.', field.waitUntil),
  viewport: about("The window's size. Default: 1280 by 800.", field.viewport),
  screenshot: about('Put a screenshot in the bundle. Default: true.', z.boolean()),
  fail_on: about(
    'Which events fail a browser check. Default: page_errors.',
    z.array(z.enum(['page_errors', 'console_errors', 'request_failures', 'http_errors'])),
  ),
};

export const checkSchema = z.strictObject({
  id: text.check(z.describe('Names the check in reports, in criteria and in --check.')),
  ...commandKeys,
  expect: about(
    '`exit 0` (the default), `stdout contains "text"`, a list of such sentences, or a map.',
    z.union([expectationMap, z.array(z.string()), z.string()]),
  ),
  cwd: about('The folder to run in, from the repository root.', text),
  env: about('Variables to set for this check.', variables),
  timeout: about('Such as 90s or 5m; a bare number is seconds. Default: 10m, and 2m for HTTP and browser.', duration),
  parallel: about('Run alongside the other checks instead of in order.', z.boolean()),
  ignores: about('Paths that cannot affect this check, so that a hook keeps its pass.', texts),
  outputs: about('Paths that this check generates and that git does not ignore.', texts),
  fails_before: about('The check is meant to fail on the base and pass now.', z.boolean()),
  literal: about('Compare text byte for byte, with its colours, line ends and final newline.', z.boolean()),
  discreet: about('Treat the expected values as secrets in every report.', z.boolean()),
  file: about('A file to check, from the repository root.', text),
  max_bytes: about('The largest file or response body to read. Default: 1 MiB.', field.between(1, 64 * 1024 * 1024)),
  ...appKeys,
  ...httpKeys,
  ...browserKeys,
  ...reviewKeys,
});

const launchKeys = ['cwd', 'env'];

/** The keys that only some kinds of check take, by the key that names the kind. */
export const KEYS_OF_KIND = {
  run: [...Object.keys(commandKeys), ...launchKeys, 'expect'],
  file: ['file', 'max_bytes', 'expect'],
  http: [...Object.keys({ ...appKeys, ...httpKeys }), ...launchKeys, 'max_bytes', 'expect'],
  browser: [...Object.keys({ ...appKeys, ...browserKeys }), ...launchKeys],
  review: Object.keys(reviewKeys),
};

export type CheckEntry = z.infer<typeof checkSchema>;
export type ExpectationMap = z.infer<typeof expectationMap>;
export type Texts = z.infer<typeof texts>;

export function toList(value: Texts | undefined): string[] {
  return value === undefined ? [] : [value].flat().map(String);
}
