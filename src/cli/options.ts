import type { Command } from 'commander';

/** Takes a command's exit code. */
export type Done = (code: number) => void;

export const TASK = ['[task]', 'a task contract (YAML or a Markdown plan) that adds to done.yaml'] as const;
export const CONFIG = ['--config <file>', 'use this contract in place of done.yaml'] as const;
export const BASE = ['--base <rev>', 'compare with this revision'] as const;
export const JSON_FLAG = ['--json', 'print one JSON object'] as const;

export const collect = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value.split(',').map((item) => item.trim()),
];

export function withVerdictOptions(command: Command): Command {
  return command
    .option(...CONFIG)
    .option(...BASE)
    .option('--approve <id>', 'accept a finding for this run alone (repeatable)', collect)
    .option(...JSON_FLAG);
}

export function withReportOptions(command: Command): Command {
  return command
    .option('--output <path>', "the JSON report's file, or a folder; the bundle is written there")
    .option('--markdown-output <file>', 'write the Markdown report here')
    .option('--html-output <file>', 'write the HTML page here')
    .option('--sarif-output <file>', 'write SARIF 2.1.0 here')
    .option('--junit-output <file>', 'write JUnit XML here')
    .option('--github', "in GitHub Actions: annotate lines and write the job's summary");
}
