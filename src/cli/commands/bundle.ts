import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { mergeShards } from '../../gate/merge-shards.js';
import { MANIFEST } from '../../report/bundle/manifest.js';
import { manifestsAt, readRun, verifyBundle } from '../../report/bundle/read.js';
import { markOf } from '../../report/entries.js';
import { styleFor } from '../../report/style.js';
import { DonewhenError, formatProblem } from '../../system/errors.js';
import { oneLine, plural } from '../../system/text.js';
import { EXIT, printJson, printLines, printReport } from '../output.js';
import { prepareReports, type ReportFlags, usesDropIn, usualFolder } from '../report-files.js';

function manifestIn(folder: string | undefined): string {
  if (folder !== undefined)
    return statSync(folder, { throwIfNoEntry: false })?.isFile() ? folder : join(folder, MANIFEST);
  const dropIn = usesDropIn();
  const [usual = '', other = ''] = [dropIn, !dropIn].map((format) => join(usualFolder(format), MANIFEST));
  return !existsSync(usual) && existsSync(other) ? other : usual;
}

export function bundleVerifyCommand(folder: string | undefined, flags: { manifest?: string; json?: boolean }): number {
  const manifestPath = flags.manifest ?? manifestIn(folder);
  try {
    const result = verifyBundle(manifestPath);
    const { valid, errors, artifactsChecked, commit } = result;
    const mark = markOf(valid ? 'passed' : 'failed', styleFor(process.stdout));
    const whole = `${manifestPath}: ${plural(artifactsChecked, 'file')} as listed, for ${commit ? `commit ${commit.slice(0, 7)}` : 'a working tree'}`;
    if (flags.json) printJson(result);
    else printLines((valid ? [whole] : errors).map((line) => `${mark} ${oneLine(line)}`));
    return valid ? EXIT.done : EXIT.notDone;
  } catch (error) {
    if (!flags.json || !(error instanceof DonewhenError)) throw error;
    const errors = error.problems.map(formatProblem);
    printJson({ schemaVersion: 1, valid: false, manifestPath, runId: null, commit: null, artifactsChecked: 0, errors });
    return EXIT.couldNotRun;
  }
}

export function bundleMergeCommand(paths: string[], flags: ReportFlags): number {
  const writeReports = prepareReports(flags, undefined, true);
  const run = mergeShards(paths.flatMap(manifestsAt).map(readRun));
  writeReports(run);
  return printReport(run.record, flags);
}
