// The published shape of a report. Objects are open, so that a field can be added without a new version.
import * as z from 'zod/mini';
import { digest } from '../../contract/fields.js';
import { objectId, runId } from './manifest.js';

// Not by destructuring, which would keep all of zod in the bundle.
const optional = z.optional;
const object = z.looseObject;
const text = z.string();
const texts = z.array(text);
const count = z.int().check(z.minimum(0));
const status = z.enum(['passed', 'failed', 'unverified']);
const events = z.array(object({}));

const check = object({
  id: text,
  kind: z.enum(['command', 'file', 'http', 'browser', 'review']),
  status,
  cause: optional(text),
  message: optional(text),
  command: text,
  reused: z.boolean(),
  startedAt: optional(text),
  durationMs: count,
  exitCode: optional(z.nullable(z.int())),
  excerpt: optional(texts),
  tests: optional(object({ passed: count, failed: count, skipped: count, runners: texts })),
  ranBefore: optional(count),
  redBefore: optional(z.boolean()),
  failedBefore: optional(z.boolean()),
  newFailures: optional(texts),
  oldFailures: optional(texts),
  flaky: optional(texts),
  stdout: optional(text),
  stderr: optional(text),
  outputTruncated: optional(object({ stdout: z.boolean(), stderr: z.boolean() })),
  file: optional(
    object({
      path: text,
      exists: z.boolean(),
      bytes: z.nullable(count),
      sha256: z.nullable(digest),
      matched: z.boolean(),
    }),
  ),
  http: optional(
    object({
      url: text,
      method: text,
      statusCode: z.nullable(z.int()),
      revisionBinding: z.enum(['verified', 'served', 'waived', 'missing', 'mismatch']),
      bodyBytes: z.nullable(count),
      bodySha256: z.nullable(digest),
    }),
  ),
  browser: optional(
    object({
      browser: text,
      url: text,
      revisionBinding: object({
        status: z.enum(['verified', 'served', 'waived', 'unverified', 'mismatch', 'unavailable']),
      }),
      diagnostics: object({ pageErrors: events, consoleErrors: events, requestFailures: events, httpErrors: events }),
    }),
  ),
});

const finding = object({
  id: text,
  rule: text,
  level: z.enum(['block', 'review']),
  approved: z.boolean(),
  path: text,
  line: optional(count),
  message: text,
  before: optional(text),
  after: optional(text),
  proof: optional(text),
});

const reportFields = {
  schemaVersion: z.literal(1),
  verdict: z.enum(['DONE', 'NOT_DONE']),
  status,
  goal: optional(text),
  base: object({ tree: objectId, commit: optional(objectId), reason: text }),
  snapshot: objectId,
  commit: optional(objectId),
  filesChanged: count,
  criteria: z.array(object({ id: text, status, observe: text, checks: texts })),
  setup: optional(check),
  checks: z.array(check),
  findings: z.array(finding),
  notes: texts,
};

/** What `--json` prints. */
export const reportSchema = object(reportFields);

/** What a bundle's report.json holds. */
export const recordSchema = object({
  ...reportFields,
  tool: object({ name: text, version: text }),
  runId,
  repository: text,
  startedAt: text,
  completedAt: text,
  reproducibility: object({
    configPath: text,
    configSha256: digest,
    node: text,
    platform: text,
    arch: text,
    locale: z.nullable(text),
    timezone: text,
  }),
  contract: object({
    format: z.enum(['donewhen', 'agent-done-check']),
    files: z.array(object({ path: text, sha256: digest })),
    checks: texts,
    antiGoals: texts,
    outOfScope: texts,
  }),
  checkSelection: z.nullable(texts),
  shard: optional(object({ index: z.int().check(z.minimum(1)), count: z.int().check(z.minimum(1), z.maximum(1000)) })),
});

/** The same for agent-done-check.json, with the checks that did not run set apart. */
export const dropInRecordSchema = z.extend(recordSchema, {
  schemaVersion: z.literal(4),
  omittedChecks: z.array(check),
});
