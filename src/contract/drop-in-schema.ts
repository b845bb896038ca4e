// The format of agent-done-check.json, version 1. Unknown keys are allowed everywhere.
// The schemas are made when they are needed, so that a hook that reads done.yaml does not pay for them.
import * as z from 'zod/mini';
import { COMMIT_VARIABLES, DEFAULT_CONTENT_BYTES, GIT_OVERRIDE } from './check-defaults.js';
import * as field from './fields.js';

// Not by destructuring, which would keep all of zod in the bundle.
const optional = z.optional;
const upTo = (characters: number): z.ZodMiniString<string> => z.string().check(z.maxLength(characters));
const distinct = <T extends z.ZodMiniType>(item: T, least: number, most = Infinity): z.ZodMiniArray<T> =>
  z.array(item).check(
    z.minLength(least),
    z.maxLength(most),
    z.refine((items) => new Set(items).size === items.length, 'lists something twice'),
  );
const differInLowerCase = (names: string[]): boolean =>
  new Set(names.map((name) => name.toLowerCase())).size === names.length;

const id = z
  .string()
  .check(z.regex(/^[A-Za-z0-9][\w.-]*$/, 'must start with a letter or digit, and hold only those and . _ -'));
const timeoutMs = optional(field.between(1000, 1_800_000));
const contentBytes = optional(field.between(1, DEFAULT_CONTENT_BYTES));
const flag = optional(z.boolean());
const path = z.string().check(z.refine(field.isNormalPath, 'must be a relative path with no empty, . or .. part'));
const url = z.string().check(z.refine((text) => field.webUrl(text), 'must be a whole HTTP or HTTPS URL'));
const substring = optional(upTo(4096).check(z.minLength(1)));
const longText = optional(upTo(65_536));
const argv = z.array(upTo(4096)).check(
  z.maxLength(256),
  z.refine((words) => words[0]?.trim(), 'must start with a program'),
  z.refine((words) => words.join('').length <= 65_536, 'may hold at most 65,536 characters'),
  z.refine((words) => !words.join('').includes('\0'), 'may not hold a NUL character'),
);
const ownVariable = field.variableName.check(
  z.refine((name) => !GIT_OVERRIDE.test(name) && !COMMIT_VARIABLES.includes(name.toUpperCase()), 'is not yours to set'),
);

const common = { id, criteria: distinct(z.string(), 1), timeoutMs };

const command = () =>
  z.object({
    ...common,
    type: optional(z.literal('command')),
    command: z.union([argv, field.filled]),
    expectedExitCode: optional(field.exitCode),
    expectedExitCodes: optional(distinct(field.exitCode, 1, 32)),
    stdoutContains: substring,
    stderrContains: substring,
    stdoutEquals: longText,
    stderrEquals: longText,
    workingDirectory: optional(z.union([path, z.literal('.')])),
    maxOutputBytes: optional(field.outputBytes),
    stdin: longText,
    env: optional(z.record(ownVariable, z.string())),
  });

const file = () =>
  z.object({
    ...common,
    type: z.literal('file'),
    path,
    assertion: z.enum(['exists', 'equals', 'contains', 'sha256', 'jsonPointerEquals', 'jsonPointerExists']),
    expected: optional(z.unknown()),
    pointer: optional(field.pointer),
    maxFileBytes: contentBytes,
  });

const http = () =>
  z.object({
    ...common,
    type: z.literal('http'),
    url: url.check(z.refine((text) => !/^[^/]*\/\/[^/?#]*@/.test(text), 'may not hold credentials')),
    expectedStatus: optional(field.statusCode),
    expectedStatuses: optional(distinct(field.statusCode, 1, 20)),
    commitHeader: optional(field.headerName),
    bodyContains: optional(z.string()),
    bodyEquals: optional(z.string()),
    bodySha256: optional(field.digest),
    bodyJsonPointerEquals: optional(z.object({ pointer: field.pointer, expected: z.nonoptional(z.unknown()) })),
    bodyJsonPointerExists: optional(z.object({ pointer: field.pointer })),
    responseHeaders: optional(
      z.record(field.headerName, z.string()).check(
        z.refine((headers) => Object.keys(headers).length <= 20, 'may have at most 20 entries'),
        z.refine((headers) => differInLowerCase(Object.keys(headers)), 'lists something twice'),
      ),
    ),
    requiredResponseHeaders: optional(
      z
        .array(field.headerName)
        .check(z.minLength(1), z.maxLength(20), z.refine(differInLowerCase, 'lists something twice')),
    ),
    expectedContentType: optional(field.mediaType),
    maxBodyBytes: contentBytes,
  });

const playwright = () =>
  z.object({
    ...common,
    type: z.literal('playwright'),
    url,
    steps: z.array(z.object(field.stepFields)).check(z.minLength(1), z.maxLength(500)),
    browser: optional(field.engine),
    commitAssertion: optional(z.object(field.commitMarkerFields)),
    setupCommand: optional(field.filled),
    waitUntil: optional(field.waitUntil),
    viewport: optional(field.viewport),
    screenshot: flag,
    failOnPageError: flag,
    failOnConsoleError: flag,
    failOnRequestFailure: flag,
    failOnHttpError: flag,
  });

export const CHECK_SCHEMAS = { command, file, http, playwright };

export const dropInSchema = () =>
  z.object({
    version: z.literal(1),
    timeoutMs,
    env: optional(z.record(field.variableName, z.string())),
    inheritEnv: optional(distinct(field.inheritedName, 0)),
    redactEnv: optional(distinct(field.variableName, 0)),
    criteria: z.array(z.object({ id, description: field.filled })).check(z.minLength(1), z.maxLength(500)),
    checks: z
      .array(z.looseObject({ ...common, type: optional(z.enum(['command', 'file', 'http', 'playwright'])) }))
      .check(z.minLength(1), z.maxLength(100)),
  });

export type DropInFile = z.infer<ReturnType<typeof dropInSchema>>;
export type DropInCheck<T extends keyof typeof CHECK_SCHEMAS> = z.infer<ReturnType<(typeof CHECK_SCHEMAS)[T]>>;
