import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bareUrl } from '../../contract/describe.js';
import type { BrowserCheck } from '../../contract/model.js';
import type { Redact } from '../../system/redact.js';
import { clip, oneLine } from '../../system/text.js';
import { expandVariables } from '../app.js';
import { browserDetails, type Diagnostics } from '../details.js';
import { workingDirectory } from '../environment.js';
import { judgeExit } from '../judge-command.js';
import { type Attempt, launch, outcomeWithoutExit } from '../launch.js';
import { type Outcome, PASSED, type Ran, unverified } from '../result.js';
import { withApp } from '../serve.js';
import type { BrowserAnswer, BrowserJob } from './job.js';

/** Every bundle's chunks lie two folders below the package root. */
const COMMAND = fileURLToPath(new URL('../../dist/bin/donewhen.cjs', import.meta.url));
/** Steps end this long before the check does, to leave time for the screenshot and the answer. */
const MOST_RESERVE_MS = 5000;
const LONGEST_TEXT = 2000;
const EVENTS_SHOWN = 5;

/** Masks every string in a value, and takes the credentials, queries and fragments out of its URLs. */
function masked<T>(value: T, redact: Redact): T {
  const clean = (text: string): string =>
    clip(redact(text).replaceAll(/(?:http|ws)s?:\/\/[^\s"'<>]+/g, bareUrl), LONGEST_TEXT);
  return JSON.parse(JSON.stringify(value), (key, inner) =>
    typeof inner === 'string' && !['status', 'cause', 'expected'].includes(key) ? clean(inner) : inner,
  );
}

function explain({ pageErrors, consoleErrors, requestFailures, httpErrors }: Diagnostics): string[] {
  return [
    ...pageErrors.map(({ message }) => `uncaught: ${message}`),
    ...httpErrors.map(({ status, url }) => `status ${status}: ${url}`),
    ...requestFailures.map(({ url, error }) => `${error}: ${url}`),
    ...consoleErrors.map(({ text }) => `console: ${text}`),
  ]
    .slice(0, EVENTS_SHOWN)
    .map((line) => clip(oneLine(line), 240));
}

async function setUp(check: BrowserCheck, attempt: Attempt): Promise<Outcome> {
  if (!check.setup) return PASSED;
  const end = await launch(check.setup, check, attempt);
  const outcome =
    end.how === 'exited' ? judgeExit(end.code, [0], attempt.output) : outcomeWithoutExit(end, check.setup, attempt);
  return outcome.status === 'failed' ? unverified('setup-failed', `its setup failed: ${outcome.message}`) : outcome;
}

/** Playwright is project code, so it runs as a check does: in a process of its own, with the check's environment. */
async function browse(check: BrowserCheck, attempt: Attempt): Promise<Ran> {
  const { context, deadline, output } = attempt;
  const { DONEWHEN_PLAYWRIGHT, DONEWHEN_CHROMIUM } = process.env;
  const job: BrowserJob = {
    check: { ...check, screenshot: check.screenshot && context.onEvidence !== undefined },
    commit: context.subject.commit(),
    deadline: deadline - Math.min(MOST_RESERVE_MS, check.timeoutMs / 3),
    searched: DONEWHEN_PLAYWRIGHT
      ? [DONEWHEN_PLAYWRIGHT]
      : [workingDirectory(check, context.root), workingDirectory(check, context.project), dirname(COMMAND)],
    chromium: DONEWHEN_CHROMIUM || undefined,
  };
  const chunks: Buffer[] = [];
  const command = [process.execPath, COMMAND, 'browse'];
  const end = await launch(command, check, attempt, {
    stdin: JSON.stringify(job),
    onOutput: (stream, chunk) => (stream === 'stdout' ? chunks.push(chunk) : output.stderr.add(chunk)),
  });
  if (end.how === 'aborted') return outcomeWithoutExit(end, command, attempt);
  if (end.how !== 'exited' || end.code !== 0) return unverified('missing-browser', 'the browser gave no result');

  const lastLine = Buffer.concat(chunks).toString().trimEnd().split('\n').at(-1);
  const { screenshot, ...answer }: BrowserAnswer = JSON.parse(lastLine ?? '');
  const { outcome, ...seen } = masked(answer, context.redact);
  return {
    ...outcome,
    browser: { ...browserDetails(check), ...seen },
    explanation: explain(seen.diagnostics),
    screenshot: screenshot ? Buffer.from(screenshot, 'base64') : undefined,
  };
}

export async function runBrowserCheck(check: BrowserCheck, attempt: Attempt): Promise<Ran> {
  const typed = check.steps.map(({ action, value = '' }) => (action === 'fill' ? value : ''));
  const values = expandVariables(typed, check, attempt.context);
  if (!Array.isArray(values)) return values;
  const steps = check.steps.map((step, index) => (step.action === 'fill' ? { ...step, value: values[index] } : step));

  const started = Date.now();
  const prepared = await setUp(check, attempt);
  const setupTimeMs = check.setup ? Date.now() - started : 0;
  const ran: Ran =
    prepared.status === 'passed'
      ? await withApp(check, attempt, (url) => browse({ ...check, url, steps }, attempt))
      : prepared;
  const blank = browserDetails(check, attempt.context.subject.commit());
  return { ...ran, browser: { ...blank, ...ran.browser, url: blank.url, setupTimeMs } };
}
