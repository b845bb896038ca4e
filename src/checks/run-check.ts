import { DEFAULT_OUTPUT_BYTES } from '../contract/check-defaults.js';
import { describeCheck } from '../contract/describe.js';
import type { Check } from '../contract/model.js';
import { formatDuration } from '../system/duration.js';
import type { StreamName } from '../system/process.js';
import type { Redact } from '../system/redact.js';
import { clip } from '../system/text.js';
import { Capture, type Output } from './capture.js';
import { runCommand } from './command.js';
import type { CheckContext, Evidence, Place } from './context.js';
import { blankDetails } from './details.js';
import { excerptOf } from './excerpt.js';
import { type Attempt, folderProblem } from './launch.js';
import { type CheckResult, type Outcome, type Ran, unverified } from './result.js';

const LONGEST_MESSAGE = 500;

function interruption(signal: AbortSignal | undefined): Outcome {
  return unverified('interrupted', typeof signal?.reason === 'string' ? signal.reason : 'interrupted');
}

export function resultOf(
  check: Check,
  { explanation: _, screenshot: __, ...ran }: Ran,
  { redact }: Pick<CheckContext, 'redact'>,
): CheckResult {
  const { status, cause, message, ...details } = { ...blankDetails(check), ...ran };
  for (const app of [details.http, details.browser]) if (app) app.url = redact(app.url);
  return {
    id: check.id,
    kind: check.kind,
    status,
    cause,
    message: message && clip(redact(message), LONGEST_MESSAGE),
    reused: false,
    durationMs: 0,
    command: redact(describeCheck(check)),
    ...details,
  };
}

/** Each kind's code is loaded when a check of that kind runs. */
async function execute(check: Check, attempt: Attempt): Promise<Ran> {
  if (check.kind === 'file') return (await import('./file.js')).runFileCheck(check, attempt.context.subject);
  if (check.kind === 'review') return unverified('not-run', 'a review needs the results of the other checks');
  const problem = folderProblem(check, attempt.context);
  if (problem) return problem;
  if (check.kind === 'command') return runCommand(check, attempt);
  if (check.kind === 'http') return (await import('./http.js')).runHttpCheck(check, attempt);
  return (await import('./browser/check.js')).runBrowserCheck(check, attempt);
}

async function executeInTime(check: Check, context: CheckContext, output: Output): Promise<Ran> {
  const stop = new AbortController();
  const interrupt = (): void => stop.abort(interruption(context.signal));
  const timedOut = unverified('timed-out', `timed out after ${formatDuration(check.timeoutMs)}`);
  const limit = setTimeout(() => stop.abort(timedOut), check.timeoutMs);
  context.signal?.addEventListener('abort', interrupt);
  try {
    if (context.signal?.aborted) return interruption(context.signal);
    return await execute(check, { context, stop, output, deadline: Date.now() + check.timeoutMs });
  } finally {
    clearTimeout(limit);
    context.signal?.removeEventListener('abort', interrupt);
  }
}

/** Masked first and cut afterwards, so that the cut cannot leave half a secret. */
function evidenceOf(check: Check, output: Output, redact: Redact): Evidence {
  const limit = (check.kind === 'command' && check.maxOutputBytes) || DEFAULT_OUTPUT_BYTES;
  const end = (name: StreamName): [text: string, truncated: boolean] => {
    const bytes = Buffer.from(redact(output[name].text));
    const text = bytes.subarray(-limit).toString();
    const truncated = Math.max(bytes.length, output[name].bytes) > limit;
    return [truncated ? text.replace(/^\uFFFD+/, '') : text, truncated];
  };
  const [[stdout, stdoutCut], [stderr, stderrCut]] = [end('stdout'), end('stderr')];
  return { stdout, stderr, outputTruncated: { stdout: stdoutCut, stderr: stderrCut } };
}

async function runHere(check: Check, context: CheckContext): Promise<CheckResult> {
  const { redact, root } = context;
  const expected = check.kind === 'command' ? check.expect.output : [];
  const capture = (name: StreamName): Capture =>
    new Capture(
      expected.filter(({ stream, test }) => stream === name && test === 'contains').map(({ value }) => value),
    );
  const output: Output = { stdout: capture('stdout'), stderr: capture('stderr') };
  const started = new Date();
  const ran = await executeInTime(check, context, output);
  const timing = { startedAt: started.toISOString(), durationMs: Math.max(0, Date.now() - started.getTime()) };
  const result = { ...resultOf(check, ran, context), ...timing };
  context.onEvidence?.(check.id, { ...evidenceOf(check, output, redact), screenshot: ran.screenshot });
  if (result.status === 'passed') return result;

  const text = redact([output.stdout.text, output.stderr.text].filter(Boolean).join('\n'));
  const excerpt = [...(ran.explanation ?? []).map(redact), ...(text ? excerptOf(text, root) : [])];
  return {
    ...result,
    excerpt: excerpt.length > 0 ? excerpt : undefined,
    log: text ? context.saveLog(check.id, text) : undefined,
  };
}

export async function runCheck(check: Check, context: CheckContext): Promise<CheckResult> {
  if (context.signal?.aborted) return resultOf(check, interruption(context.signal), context);
  context.onProgress?.({ type: 'started', id: check.id });
  const run = (place: Place): Promise<CheckResult> => runHere(check, { ...context, ...place });
  const result = await (context.isolate?.(check, run) ?? runHere(check, context));
  context.onProgress?.({ type: 'finished', result });
  return result;
}
