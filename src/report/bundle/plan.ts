import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { DonewhenError } from '../../system/errors.js';
import { isWithin, realFolder } from '../../system/paths.js';
import { BUNDLE_FOLDER, DROP_IN_FOLDER, MANIFEST, readManifest } from './manifest.js';

/** Where reports go. Relative paths start at the process's folder. */
export interface OutputOptions {
  /** The JSON report, whose folder becomes the bundle; or that folder itself. */
  output?: string;
  markdownOutput?: string;
  htmlOutput?: string;
  sarifOutput?: string;
  junitOutput?: string;
}

export const FORMATS = {
  markdown: { name: 'report.md', mediaType: 'text/markdown' },
  html: { name: 'report.html', mediaType: 'text/html' },
  sarif: { name: 'report.sarif', mediaType: 'application/sarif+json' },
  junit: { name: 'junit.xml', mediaType: 'application/xml' },
};
export type Format = keyof typeof FORMATS;

export interface OutputPlan {
  /** Absent where only single files were asked for. */
  bundle?: { folder: string; json: string };
  /** A bundle holds its own copy of a file that was asked for elsewhere, so that it stays whole. */
  files: { format: Format; file: string; inBundle: boolean }[];
}

function jsonFile(output: string): string {
  const isFolder = /[\\/]$/.test(output) || statSync(output, { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? resolve(output, 'report.json') : resolve(output);
}

export const isOwnFolder = (folder: string): boolean => [BUNDLE_FOLDER, DROP_IN_FOLDER].includes(basename(folder));

/** The files of the bundle that lies in a folder. Many projects have a manifest.json of their own. */
function earlierBundle(folder: string): string[] {
  const file = join(folder, MANIFEST);
  try {
    const listed = statSync(file, { throwIfNoEntry: false })?.size ? readManifest(file).artifacts : [];
    return [file, ...listed.map(({ path }) => join(folder, path))];
  } catch {
    return [];
  }
}

/** A file that no option names may replace only what an earlier run wrote, and not the junit.xml of the user's tests. */
function requireNoOtherFile(unnamed: string[], folder: string): void {
  const ours = earlierBundle(folder);
  const other = unnamed.find((file) => existsSync(file) && !ours.includes(file));
  if (other)
    throw new DonewhenError(`${other} is no part of a bundle, and would be overwritten. Give --output another folder.`);
}

/** `onRequest` formats go in a bundle only if an option names them. No path may be one of the `contracts`. */
export function planOutput(
  options: OutputOptions,
  onRequest: readonly Format[] = [],
  contracts: readonly string[] = [],
): OutputPlan {
  const json = options.output === undefined ? undefined : jsonFile(options.output);
  const folder = json && dirname(json);
  const files = (Object.keys(FORMATS) as Format[]).flatMap((format): OutputPlan['files'] => {
    const named = options[`${format}Output`];
    const asked =
      named === undefined
        ? []
        : [{ format, file: resolve(named), inBundle: Boolean(folder && isWithin(resolve(named), folder)) }];
    if (!folder || asked[0]?.inBundle || (asked.length === 0 && onRequest.includes(format))) return asked;
    return [...asked, { format, file: join(folder, FORMATS[format].name), inBundle: true }];
  });
  const written = [...files.map(({ file }) => file), ...(json && folder ? [json, join(folder, MANIFEST)] : [])];
  const clash = written.find((file, index) => written.indexOf(file) !== index || contracts.includes(file));
  if (clash)
    throw new DonewhenError(
      `the reports, the manifest and the contract need paths of their own, but two are ${clash}.`,
    );
  const folderInTheWay = written.find((file) => existsSync(file) && statSync(file).isDirectory());
  if (folderInTheWay) throw new DonewhenError(`${folderInTheWay} is a folder, so no report can be written there.`);
  const named = [options.output, ...files.map(({ format }) => options[`${format}Output`])].map(
    (path) => path && resolve(path),
  );
  const unnamed = written.filter((file) => !named.includes(file));
  if (folder && !isOwnFolder(realFolder(folder))) requireNoOtherFile(unnamed, folder);
  return { bundle: json && folder ? { folder, json } : undefined, files };
}
