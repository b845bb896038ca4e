import { realpathSync, statSync } from 'node:fs';
import type { Command, Launch } from '../contract/model.js';
import { isWithin } from '../system/paths.js';
import { type ProcessEnd, type ProcessRequest, runProcess } from '../system/process.js';
import type { Output } from './capture.js';
import type { CheckContext } from './context.js';
import { environmentFor, workingDirectory } from './environment.js';
import { missingProgram } from './judge-command.js';
import { failed, type Outcome, unverified } from './result.js';

/** One check while it runs. */
export interface Attempt {
  context: CheckContext;
  /** Aborted at the check's deadline, or sooner. Its reason is the check's outcome. */
  stop: AbortController;
  deadline: number;
  output: Output;
}

export function folderProblem(check: Launch, { root }: CheckContext): Outcome | undefined {
  const folder = workingDirectory(check, root);
  try {
    if (!statSync(folder).isDirectory()) return unverified('missing-file', `${check.cwd} is not a folder`);
    const inside = isWithin(realpathSync.native(folder), realpathSync.native(root));
    return inside ? undefined : unverified('missing-file', `the folder ${check.cwd} leads out of the repository`);
  } catch {
    return unverified('missing-file', `the folder ${check.cwd} does not exist`);
  }
}

/** Runs a command in a check's folder and environment. Its output is the check's. */
export function launch(
  command: Command,
  check: Launch,
  { context, stop, output }: Attempt,
  overrides: Partial<ProcessRequest> = {},
): Promise<ProcessEnd> {
  return runProcess({
    command,
    cwd: workingDirectory(check, context.root),
    env: environmentFor(check, context),
    signal: stop.signal,
    onOutput: (stream, chunk) => output[stream].add(chunk),
    ...overrides,
  });
}

/** The outcome of a process that gave no exit code. */
export function outcomeWithoutExit(
  end: Exclude<ProcessEnd, { how: 'exited' }>,
  command: Command,
  { stop }: Attempt,
): Outcome {
  if (end.how === 'aborted') return stop.signal.reason;
  if (end.how === 'signalled') return failed('exit-code', `ended by ${end.signal}`);
  return end.error.code === 'ENOENT'
    ? missingProgram([command].flat()[0] ?? '')
    : unverified('missing-file', `could not start: ${end.error.message}`);
}
