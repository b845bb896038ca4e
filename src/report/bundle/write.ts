import { existsSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { writeFileSync } from 'atomically';
import { digestOf } from '../../checks/content.js';
import type { Run } from '../../gate/run-record.js';
import { fileNameFor } from '../../state/store.js';
import { renderHtml } from '../html/page.js';
import { isDropInRun, renderJson } from '../json.js';
import { renderJunit } from '../junit.js';
import { renderMarkdown } from '../markdown.js';
import { renderSarif } from '../sarif.js';
import { allResults } from '../summary.js';
import { type Artifact, MANIFEST, type Manifest, readManifest } from './manifest.js';
import { FORMATS, type Format, isOwnFolder, type OutputPlan, planOutput } from './plan.js';

const RENDERERS: Record<Format, (run: Run) => string> = {
  markdown: ({ record }) => renderMarkdown(record),
  html: renderHtml,
  sarif: ({ record }) => renderSarif(record),
  junit: ({ record }) => renderJunit(record),
};

const write = (file: string, content: Buffer | string): void => writeFileSync(file, content, { fsync: false });

/** A link in the bundle's folder is replaced. Written through, it would overwrite a file elsewhere. */
function replace(file: string, content: Buffer | string): void {
  rmSync(file, { force: true });
  write(file, content);
}

function writeArtifact(
  folder: string,
  file: string,
  content: Buffer | string,
  about: { role: string; mediaType: string },
): Artifact {
  replace(file, content);
  const path = relative(folder, file).replaceAll('\\', '/');
  return { ...about, path, sha256: digestOf(content), bytes: Buffer.byteLength(content) };
}

function writeEvidence({ record, screenshots }: Run, folder: string): Artifact[] {
  const taken = new Set<string>();
  return allResults(record).flatMap((check, index) => {
    const plain = /^[A-Za-z0-9][\w.-]*$/.test(check.id) ? check.id : fileNameFor(check.id).replaceAll('%', '_');
    // Ids that differ in letter case alone would share a file on macOS and Windows.
    const name = taken.has(plain.toLowerCase()) ? `${plain}~${index}` : plain;
    taken.add(plain.toLowerCase());
    const text = 'text/plain; charset=utf-8';
    const pieces = [
      ['stdout', 'stdout.txt', text, check.stdout],
      ['stderr', 'stderr.txt', text, check.stderr],
      ['browser-screenshot', 'png', 'image/png', screenshots.get(check.id)],
    ] as const;
    return pieces.flatMap(([role, ending, mediaType, content]) => {
      const file = join(folder, 'evidence', record.runId, `${name}.${ending}`);
      return content
        ? [{ ...writeArtifact(folder, file, content, { role, mediaType }), checkId: check.id, stream: role }]
        : [];
    });
  });
}

/** The evidence of the run that this one replaces, which no report will name any longer. */
function removeEarlierEvidence(folder: string): void {
  try {
    rmSync(join(folder, 'evidence', readManifest(join(folder, MANIFEST)).runId), { recursive: true, force: true });
  } catch {}
}

/** The manifest is written last, so a bundle that was cut off does not verify. */
export function writeOutput(run: Run, { bundle, files }: OutputPlan): void {
  const { record } = run;
  for (const { format, file, inBundle } of files) if (!inBundle) write(file, RENDERERS[format](run));
  if (!bundle) return;
  const { folder, json } = bundle;
  if (isOwnFolder(folder) && !existsSync(folder)) write(join(folder, '.gitignore'), '*\n');
  if (!isDropInRun(record)) removeEarlierEvidence(folder);
  const evidence = writeEvidence(run, folder);
  const reports = files
    .filter(({ inBundle }) => inBundle)
    .map(({ format, file }) =>
      writeArtifact(folder, file, RENDERERS[format](run), {
        role: `${format}-report`,
        mediaType: FORMATS[format].mediaType,
      }),
    );
  const main = writeArtifact(folder, json, renderJson(record, evidence), {
    role: 'json-report',
    mediaType: 'application/json',
  });
  const { runId, commit, snapshot, reproducibility } = record;
  const manifest: Manifest = {
    schemaVersion: 1,
    runId,
    commit,
    snapshot,
    config: { path: reproducibility.configPath, sha256: reproducibility.configSha256 },
    artifacts: [main, ...reports, ...evidence],
  };
  replace(join(folder, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`);
}

/** Writes every report, the evidence and their manifest into a folder. */
export function writeBundle(run: Run, folder: string): void {
  writeOutput(run, planOutput({ output: `${folder}/` }));
}
