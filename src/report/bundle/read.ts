import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digestOf } from '../../checks/content.js';
import type { NamedRun } from '../../gate/merge-shards.js';
import type { RunRecord } from '../../gate/run-record.js';
import { codeOf, DonewhenError, messageOf } from '../../system/errors.js';
import { isWithin } from '../../system/paths.js';
import { recordFrom } from '../json.js';
import { type Artifact, conforming, MANIFEST, type Manifest, readManifest } from './manifest.js';
import { dropInRecordSchema, recordSchema } from './record-schema.js';

export interface BundleVerification {
  schemaVersion: 1;
  valid: boolean;
  manifestPath: string;
  runId: string;
  commit: string | null;
  artifactsChecked: number;
  errors: string[];
}

interface Opened {
  manifest: Manifest;
  /** Those that are as the manifest says. */
  contents: Map<Artifact, Buffer>;
  report?: Record<string, unknown>;
  errors: string[];
}

/** The artifact's bytes, or what is wrong with it. */
function readArtifact(folder: string, { path, bytes, sha256 }: Artifact): Buffer | string {
  try {
    const file = realpathSync.native(join(folder, path));
    if (!isWithin(file, realpathSync.native(folder))) return 'leads out of the bundle';
    const stats = statSync(file);
    if (!stats.isFile()) return 'is not a file';
    if (stats.size !== bytes) return `has ${stats.size} bytes, not the manifest's ${bytes}`;
    const content = readFileSync(file);
    return digestOf(content) === sha256 ? content : "does not have the manifest's SHA-256";
  } catch (error) {
    return codeOf(error) === 'ENOENT' ? 'is missing' : `cannot be read: ${messageOf(error)}`;
  }
}

function openBundle(file: string): Opened {
  const opened: Opened = { manifest: readManifest(file), contents: new Map(), errors: [] };
  const { manifest, contents, errors } = opened;
  for (const artifact of manifest.artifacts) {
    const content = readArtifact(dirname(file), artifact);
    if (typeof content === 'string') errors.push(`${artifact.path} ${content}.`);
    else contents.set(artifact, content);
  }
  const [, json] = [...contents].find(([{ role }]) => role === 'json-report') ?? [];
  if (!json) return opened;
  try {
    const report = Object(JSON.parse(json.toString()));
    const named = manifest.commit ? (['runId', 'commit'] as const) : (['runId', 'commit', 'snapshot'] as const);
    for (const key of named)
      if (report[key] !== manifest[key]) errors.push(`The report's ${key} is not the manifest's.`);
    return { ...opened, report };
  } catch {
    return { ...opened, errors: [...errors, 'The JSON report is not valid JSON.'] };
  }
}

/** Holds a bundle against its manifest. This shows that it is whole, not who made it. Throws if the manifest is bad. */
export function verifyBundle(manifestPath: string): BundleVerification {
  const { manifest, contents, errors } = openBundle(manifestPath);
  const { runId, commit = null } = manifest;
  return {
    schemaVersion: 1,
    valid: errors.length === 0,
    manifestPath,
    runId,
    commit,
    artifactsChecked: contents.size,
    errors,
  };
}

/** A path is a manifest, a bundle, or a folder of bundles. */
export function manifestsAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  if (existsSync(join(path, MANIFEST))) return [join(path, MANIFEST)];
  const inner = readdirSync(path)
    .map((name) => join(path, name, MANIFEST))
    .filter((file) => existsSync(file));
  return inner.length > 0 ? inner : [join(path, MANIFEST)];
}

export function readRun(file: string): NamedRun {
  const { contents, report, errors } = openBundle(file);
  if (errors.length > 0) throw new DonewhenError(errors.map((message) => ({ file, message })));
  const data: unknown =
    report?.schemaVersion === 4 ? conforming(dropInRecordSchema, report, file) : conforming(recordSchema, report, file);
  const images = [...contents].filter(([{ role }]) => role === 'browser-screenshot');
  return {
    name: dirname(file),
    record: recordFrom(data as RunRecord),
    screenshots: new Map(images.map(([{ checkId = '' }, image]) => [checkId, image])),
  };
}
