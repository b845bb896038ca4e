import { appendFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { dropInOnDisk } from '../contract/drop-in-file.js';
import { STANDING_CONTRACT } from '../contract/model.js';
import type { Run } from '../gate/run-record.js';
import { findRepository } from '../repo/repository.js';
import { BUNDLE_FOLDER, DROP_IN_FOLDER } from '../report/bundle/manifest.js';
import { type OutputOptions, type OutputPlan, planOutput } from '../report/bundle/plan.js';
import { writeOutput } from '../report/bundle/write.js';
import { annotations } from '../report/github/annotations.js';
import { isDropInRun } from '../report/json.js';
import { renderMarkdown } from '../report/markdown.js';
import { printLines } from './output.js';

export interface ReportFlags extends OutputOptions {
  config?: string;
  github?: boolean;
  json?: boolean;
}

const projectRoot = (): string => findRepository('.')?.root ?? resolve('.');

export const usesDropIn = (config?: string): boolean => dropInOnDisk(projectRoot(), '.', config) !== undefined;

export const usualFolder = (dropIn: boolean): string =>
  relative('.', dropIn ? DROP_IN_FOLDER : join(projectRoot(), BUNDLE_FOLDER));

/**
 * Refuses bad paths now, before any check has run, and gives the function that writes the reports afterwards.
 * With `alwaysBundle`, there is a bundle even if no flag asks for one.
 */
export function prepareReports(
  flags: ReportFlags,
  task: string | undefined,
  alwaysBundle: boolean,
): (run: Run) => void {
  const root = projectRoot();
  const contracts = [flags.config, task, join(root, STANDING_CONTRACT), dropInOnDisk(root, '.', flags.config)];
  const plan = (dropIn: boolean): OutputPlan =>
    planOutput(
      { ...flags, output: flags.output ?? (alwaysBundle ? `${usualFolder(dropIn)}/` : undefined) },
      dropIn ? ['sarif', 'junit'] : [],
      contracts.flatMap((file) => (file ? [resolve(file)] : [])),
    );
  plan(usesDropIn(flags.config));
  return (run) => {
    const planned = plan(isDropInRun(run.record));
    writeOutput(run, planned);
    const page = planned.files.find(({ format }) => format === 'html');
    if (page && !flags.json) printLines([`Report: ${relative('.', page.file)}`]);
    if (!flags.github) return;
    // The runner reads commands from both streams, and this one leaves --json whole.
    process.stderr.write(
      annotations(run.record)
        .map((line) => `${line}\n`)
        .join(''),
    );
    const summary = process.env.GITHUB_STEP_SUMMARY;
    if (summary) appendFileSync(summary, renderMarkdown(run.record));
  };
}
