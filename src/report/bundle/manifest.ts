import { readFileSync, statSync } from 'node:fs';
import * as z from 'zod/mini';
import { digest, isNormalPath } from '../../contract/fields.js';
import { explainIssues } from '../../contract/schema-errors.js';
import { codeOf, DonewhenError, messageOf, type Problem } from '../../system/errors.js';
import { decodeText } from '../../system/text.js';

export const MANIFEST = 'manifest.json';
export const BUNDLE_FOLDER = '.donewhen';
export const DROP_IN_FOLDER = '.agent-done-check';
const MOST_BYTES = 1024 * 1024;

export const objectId = z.string().check(z.regex(/^[a-f0-9]{40,64}$/, 'must be a full git id'));
export const runId = z.string().check(z.regex(/^[\da-fA-F]{8}(-[\da-fA-F]{4}){3}-[\da-fA-F]{12}$/, 'must be a UUID'));

const artifact = z.looseObject({
  role: z.string(),
  checkId: z.optional(z.string()),
  stream: z.optional(z.string()),
  path: z.string().check(z.refine(isNormalPath, 'must be relative, and stay inside the bundle')),
  sha256: digest,
  bytes: z.int().check(z.minimum(0)),
  mediaType: z.string(),
});

export const manifestSchema = z.looseObject({
  schemaVersion: z.literal(1),
  runId,
  commit: z.optional(objectId),
  snapshot: z.optional(objectId),
  config: z.looseObject({ path: z.string(), sha256: digest }),
  artifacts: z.array(artifact).check(
    z.refine((all) => all.filter(({ role }) => role === 'json-report').length === 1, 'must list one json-report'),
    z.refine((all) => new Set(all.map(({ path }) => path)).size === all.length, 'lists a path twice'),
  ),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type Artifact = z.infer<typeof artifact>;

/** Throws the ways in which data from a file falls short of its schema. */
export function conforming<T>(schema: z.ZodMiniType<T>, data: unknown, file: string): T {
  const parsed = schema.safeParse(data, { reportInput: true });
  if (parsed.success) return parsed.data;
  const problems: Problem[] = [];
  explainIssues(schema, parsed.error.issues, (_, message) => problems.push({ file, message }));
  throw new DonewhenError(problems.slice(0, 20));
}

export function readManifest(file: string): Manifest {
  let data: unknown;
  try {
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > MOST_BYTES) throw new Error('a manifest is a file of at most 1 MiB');
    data = JSON.parse(decodeText(readFileSync(file)));
  } catch (error) {
    const message = codeOf(error) === 'ENOENT' ? 'no such file.' : `cannot be read: ${messageOf(error)}.`;
    throw new DonewhenError([{ file, message }]);
  }
  const manifest = conforming(manifestSchema, data, file);
  if (manifest.commit ?? manifest.snapshot) return manifest;
  throw new DonewhenError([{ file, message: '"commit" is missing.' }]);
}
