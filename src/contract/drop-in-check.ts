import {
  DEFAULT_COMMIT_HEADER,
  DEFAULT_CONTENT_BYTES,
  DEFAULT_VIEWPORT,
  DEFAULT_WAIT_UNTIL,
} from './check-defaults.js';
import type {
  BrowserCheck,
  Check,
  CheckBase,
  CommandCheck,
  ContentAssertion,
  Diagnostic,
  HttpCheck,
  Launch,
} from './check-model.js';
import { CHECK_SCHEMAS, type DropInCheck, type DropInFile } from './drop-in-schema.js';
import { checkSteps, digest, withLowerCaseNames } from './fields.js';
import { type Complain, explainIssues } from './schema-errors.js';

const DEFAULT_TIMEOUT_MS = 120_000;
/** Requests cannot be shaped in this format, and a key that seems to do so must not be ignored. */
const REQUEST_KEYS = ['method', 'headers', 'body', 'command'];
/** A key that asserts or limits something would be silently lost on another type of check. */
const CHECKED_KEY = /^(expected\w+|std\w+|max\w+|body\w+|\w*[rR]esponseHeaders|workingDirectory|env)$/;

type Common = CheckBase & Launch;

function commandCheck(entry: DropInCheck<'command'>, common: Common): CommandCheck {
  const output = (['stdout', 'stderr'] as const).flatMap((stream) => [
    ...[entry[`${stream}Contains`] ?? []].flat().map((value) => ({ stream, test: 'contains' as const, value })),
    ...[entry[`${stream}Equals`] ?? []].flat().map((value) => ({ stream, test: 'equals' as const, value })),
  ]);
  return {
    ...common,
    kind: 'command',
    run: entry.command,
    cwd: entry.workingDirectory?.replaceAll('\\', '/'),
    env: { ...common.env, ...entry.env },
    stdin: entry.stdin,
    maxOutputBytes: entry.maxOutputBytes,
    expect: { exit: entry.expectedExitCodes ?? [entry.expectedExitCode ?? 0], output },
  };
}

function fileContent(
  { assertion: test, expected, pointer }: DropInCheck<'file'>,
  complain: Complain,
): ContentAssertion[] {
  const bare = test === 'exists' || test === 'jsonPointerExists';
  if (bare !== (expected === undefined))
    complain(['expected'], `the ${test} assertion ${bare ? 'takes no' : 'needs'} "expected".`);
  if (test === 'exists') return [];
  if (test === 'jsonPointerEquals' || test === 'jsonPointerExists') {
    if (pointer === undefined) complain(['pointer'], `the ${test} assertion needs "pointer".`);
    return [{ test, pointer: pointer ?? '', value: expected }];
  }
  if (expected !== undefined && typeof expected !== 'string') complain(['expected'], '"expected" must be text.');
  else if (test === 'sha256')
    explainIssues(digest, digest.safeParse(expected ?? '').error?.issues ?? [], complain, ['expected']);
  return [{ test, value: String(expected) }];
}

function httpCheck(entry: DropInCheck<'http'>, common: Common): HttpCheck {
  const { bodyJsonPointerEquals: equals, bodyJsonPointerExists: exists } = entry;
  const texts = { contains: entry.bodyContains, equals: entry.bodyEquals, sha256: entry.bodySha256 };
  const content = (['contains', 'equals', 'sha256'] as const).flatMap((test): ContentAssertion[] =>
    texts[test] === undefined ? [] : [{ test, value: texts[test] }],
  );
  if (equals) content.push({ test: 'jsonPointerEquals', pointer: equals.pointer, value: equals.expected });
  if (exists) content.push({ test: 'jsonPointerExists', pointer: exists.pointer });
  return {
    ...common,
    kind: 'http',
    url: entry.url,
    bind: true,
    method: 'GET',
    headers: {},
    commitHeader: entry.commitHeader?.toLowerCase() ?? DEFAULT_COMMIT_HEADER,
    maxBytes: entry.maxBodyBytes ?? DEFAULT_CONTENT_BYTES,
    statuses: entry.expectedStatuses ?? [entry.expectedStatus ?? 200],
    expectedHeaders: withLowerCaseNames(entry.responseHeaders),
    requiredHeaders: (entry.requiredResponseHeaders ?? []).map((name) => name.toLowerCase()),
    contentType: entry.expectedContentType?.toLowerCase(),
    content,
  };
}

function browserCheck(entry: DropInCheck<'playwright'>, common: Common, complain: Complain): BrowserCheck {
  checkSteps(entry.steps, complain);
  const fails: Record<Diagnostic, boolean | undefined> = {
    pageErrors: entry.failOnPageError ?? true,
    consoleErrors: entry.failOnConsoleError,
    requestFailures: entry.failOnRequestFailure,
    httpErrors: entry.failOnHttpError,
  };
  return {
    ...common,
    kind: 'browser',
    url: entry.url,
    bind: true,
    engine: entry.browser ?? 'chromium',
    setup: entry.setupCommand,
    commitMarker: entry.commitAssertion,
    waitUntil: entry.waitUntil ?? DEFAULT_WAIT_UNTIL,
    viewport: entry.viewport ?? DEFAULT_VIEWPORT,
    screenshot: entry.screenshot ?? true,
    failOn: (Object.keys(fails) as Diagnostic[]).filter((name) => fails[name]),
    stepTimeoutMs: common.timeoutMs,
    steps: entry.steps,
  };
}

function refuseKeys(written: Record<string, unknown>, type: keyof typeof CHECK_SCHEMAS, complain: Complain): void {
  const { shape } = CHECK_SCHEMAS[type]();
  const isKnown = (key: string): boolean => Object.values(CHECK_SCHEMAS).some((schema) => key in schema().shape);
  for (const key of Object.keys(written).filter((name) => !(name in shape))) {
    if ((CHECKED_KEY.test(key) && isKnown(key)) || (type === 'http' && REQUEST_KEYS.includes(key)))
      complain([key], `"${key}" does not apply to a check of type ${type}.`);
  }
  for (const [one, list] of [
    ['expectedExitCode', 'expectedExitCodes'],
    ['expectedStatus', 'expectedStatuses'],
  ] as const) {
    if (one in written && list in written) complain([list], `"${one}" and "${list}" cannot be combined.`);
  }
}

/** Undefined if the entry has a mistake, which `complain` has then heard of. */
export function readDropInCheck(
  written: DropInFile['checks'][number],
  { timeoutMs, env = {}, line }: Pick<DropInFile, 'timeoutMs' | 'env'> & { line?: number },
  complain: Complain,
): Check | undefined {
  const type = written.type ?? 'command';
  refuseKeys(written, type, complain);
  const schema = CHECK_SCHEMAS[type]();
  const { data: entry, error } = schema.safeParse(written, { reportInput: true });
  if (!entry) return void explainIssues(schema, error.issues, complain);
  const common: CheckBase = {
    id: entry.id,
    timeoutMs: entry.timeoutMs ?? timeoutMs ?? DEFAULT_TIMEOUT_MS,
    parallel: false,
    ignores: [],
    outputs: [],
    failsBefore: false,
    literal: true,
    discreet: true,
    line,
  };
  if (entry.type === 'http') return httpCheck(entry, { ...common, env });
  if (entry.type === 'playwright') return browserCheck(entry, { ...common, env }, complain);
  if (entry.type !== 'file') return commandCheck(entry, { ...common, env });
  const path = entry.path.replaceAll('\\', '/');
  const maxBytes = entry.maxFileBytes ?? DEFAULT_CONTENT_BYTES;
  return { ...common, kind: 'file', path, maxBytes, content: fileContent(entry, complain) };
}
