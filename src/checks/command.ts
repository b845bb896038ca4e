import { statSync } from 'node:fs';
import { describeCheck } from '../contract/describe.js';
import type { CommandCheck } from '../contract/model.js';
import { formatDuration } from '../system/duration.js';
import { type ProcessEnd, runProcess, type StreamName } from '../system/process.js';
import type { Redact } from '../system/redact.js';
import { Capture } from './capture.js';
import { environmentFor, workingDirectory } from './environment.js';
import { excerptOf } from './excerpt.js';
import { judgeCommand, missingProgram, type Output } from './judge-command.js';
import { type CheckResult, failed, type Outcome, unverified } from './result.js';

export interface CheckContext {
  root: string;
  redact: Redact;
  /** Its reason, if that is text, is shown as the reason for the interruption. */
  signal?: AbortSignal;
  /** Keeps a check's output, and says where. */
  saveLog(id: string, text: string): string | undefined;
}

const WATCHING =
  /(Wa(it|tch)ing for (file )?changes( before restarting)?\.*|press (h|q|w|Enter) to [\w ,]+\.?|\[mocha\] waiting for changes\.*|\[nodemon\] .* before restart(ing)?\.*|Completed running '.*)\s*$/i;
/** A check that starts a watcher on purpose goes on after this line; one that is the watcher stays silent. */
const WATCH_SILENCE_MS = 5000;

function outcomeOf(end: ProcessEnd, check: CommandCheck, output: Output, stop: AbortSignal): Outcome {
  switch (end.how) {
    case 'exited':
      return judgeCommand(end.code, output, check.expect);
    case 'signalled':
      return failed('exit-code', `ended by ${end.signal}`);
    case 'aborted':
      return stop.reason;
    case 'not-started':
      return end.error.code === 'ENOENT'
        ? missingProgram([check.run].flat()[0] ?? '')
        : unverified('missing-file', `could not start: ${end.error.message}`);
  }
}

export function interruption(signal: AbortSignal | undefined): Outcome {
  return unverified('interrupted', typeof signal?.reason === 'string' ? signal.reason : 'interrupted');
}

async function execute(
  check: CommandCheck,
  context: CheckContext,
  output: Output,
): Promise<Outcome & { exitCode?: number }> {
  const cwd = workingDirectory(check, context.root);
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    return unverified('missing-file', `the folder ${check.cwd} does not exist`);
  }
  const stop = new AbortController();
  const interrupt = (): void => stop.abort(interruption(context.signal));
  const timedOut = unverified('timed-out', `timed out after ${formatDuration(check.timeoutMs)}`);
  const limit = setTimeout(() => stop.abort(timedOut), check.timeoutMs);
  const silence = setTimeout(() => {
    if (!WATCHING.test(output.stdout.recent) && !WATCHING.test(output.stderr.recent)) return;
    stop.abort(unverified('watch-mode', 'it waits for file changes; use the command that runs once'));
  }, WATCH_SILENCE_MS);
  context.signal?.addEventListener('abort', interrupt);

  const end = await runProcess({
    command: check.run,
    cwd,
    env: environmentFor(check, context.root),
    stdin: check.stdin,
    signal: stop.signal,
    onOutput(stream, chunk) {
      output[stream].add(chunk);
      silence.refresh();
    },
  });
  clearTimeout(limit);
  clearTimeout(silence);
  context.signal?.removeEventListener('abort', interrupt);
  return { ...outcomeOf(end, check, output, stop.signal), exitCode: end.how === 'exited' ? end.code : undefined };
}

export async function runCommandCheck(check: CommandCheck, context: CheckContext): Promise<CheckResult> {
  const { redact, root } = context;
  const capture = (name: StreamName): Capture =>
    new Capture(
      check.expect.output
        .filter(({ stream, test }) => stream === name && test === 'contains')
        .map(({ value }) => value),
    );
  const output: Output = { stdout: capture('stdout'), stderr: capture('stderr') };
  const started = Date.now();
  const outcome = await execute(check, context, output);
  const result = {
    id: check.id,
    ...outcome,
    reused: false,
    durationMs: Date.now() - started,
    command: redact(describeCheck(check)),
  };
  if (outcome.status === 'passed') return result;

  const text = redact([output.stdout.text, output.stderr.text].filter(Boolean).join('\n'));
  const message = outcome.message && redact(outcome.message);
  if (text === '') return { ...result, message };
  return { ...result, message, excerpt: excerptOf(text, root), log: context.saveLog(check.id, text) };
}
