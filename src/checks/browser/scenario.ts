// Runs in the browser check's own process.
import type { Browser, Page } from 'playwright-core';
import { LOOPBACK } from '../../contract/check-defaults.js';
import type { Diagnostic } from '../../contract/model.js';
import { messageOf } from '../../system/errors.js';
import { plural } from '../../system/text.js';
import { bindingWithoutMarker, noAnswer, unbound } from '../app.js';
import { browserDetails, type Diagnostics, type PageEvent } from '../details.js';
import { failed, type Outcome, PASSED, unverified } from '../result.js';
import type { BrowserAnswer, BrowserJob } from './job.js';
import { firstLine, openBrowser } from './open.js';
import { runStep } from './steps.js';

const MOST_EVENTS = 100;
const SCREENSHOT_TIMEOUT_MS = 15_000;
const EVENT_NAMES: Record<Diagnostic, string> = {
  pageErrors: 'uncaught error',
  consoleErrors: 'console error',
  requestFailures: 'failed request',
  httpErrors: 'HTTP error response',
};

/** Playwright takes a time-out of zero for none at all. */
const timeLeft = ({ deadline }: BrowserJob): number => Math.max(1, deadline - Date.now());

function listen(page: Page, diagnostics: Diagnostics): void {
  const record = (kind: Diagnostic, event: PageEvent): void => {
    if (diagnostics[kind].length < MOST_EVENTS) diagnostics[kind].push(event);
    else diagnostics.dropped[kind] = (diagnostics.dropped[kind] ?? 0) + 1;
  };
  page.on('pageerror', (error) => record('pageErrors', { message: error.message }));
  page.on('console', (entry) => {
    if (entry.type() === 'error') record('consoleErrors', { text: entry.text(), url: entry.location().url });
  });
  page.on('requestfailed', (request) =>
    record('requestFailures', { url: request.url(), method: request.method(), error: request.failure()?.errorText }),
  );
  page.on('response', (response) => {
    if (response.status() >= 400) record('httpErrors', { url: response.url(), status: response.status() });
  });
}

async function judgeBinding(page: Page, job: BrowserJob, binding: BrowserAnswer['revisionBinding']): Promise<Outcome> {
  const { check, commit } = job;
  binding.status = bindingWithoutMarker(check) ?? 'unverified';
  if (binding.status !== 'unverified') return PASSED;
  if (!check.commitMarker) return unbound(commit, 'the check names no element that ties the page to this commit');
  const { selector, attribute } = check.commitMarker;
  const marker = page.locator(selector).first();
  const wait = { timeout: Math.min(check.stepTimeoutMs, timeLeft(job) / 2) };
  const named = await (attribute ? marker.getAttribute(attribute, wait) : marker.textContent(wait)).catch(
    () => undefined,
  );
  binding.observed = named?.trim() ?? null;
  binding.status = named === undefined ? 'unavailable' : binding.observed === commit ? 'verified' : 'mismatch';
  if (binding.status === 'verified') return PASSED;
  return unbound(
    commit,
    named === undefined ? `the page has no ${selector} to name its commit` : 'the page names another commit',
  );
}

/** Collects the servers that the page goes to, besides the one that `serve` started. */
function watchDepartures(page: Page, served: string): string[] {
  const others: string[] = [];
  page.on('framenavigated', (frame) => {
    if (frame !== page.mainFrame() || !/^https?:/.test(frame.url())) return;
    const { hostname, port, origin } = new URL(frame.url());
    if (!LOOPBACK.test(hostname) || port !== new URL(served).port) others.push(origin);
  });
  return others;
}

/** An app with a fixed base URL sends the browser to the person's dev server, which runs other code. */
function judgeDeparture(origin: string, { check }: BrowserJob, binding: BrowserAnswer['revisionBinding']): Outcome {
  binding.status = check.bind ? 'mismatch' : 'waived';
  const message = `the page left the served app for ${origin}; if it should, add "bind: false"`;
  return check.bind ? unverified('unbound', message) : PASSED;
}

async function judgeSteps(page: Page, job: BrowserJob, diagnostics: Diagnostics): Promise<Outcome> {
  const { steps, stepTimeoutMs, discreet, failOn } = job.check;
  for (const [index, step] of steps.entries()) {
    if (Date.now() >= job.deadline) return unverified('timed-out', `timed out before step ${index + 1}`);
    const flaw = await runStep(page, step, Math.min(job.deadline, Date.now() + stepTimeoutMs), discreet);
    if (flaw)
      return failed('page', `step ${index + 1}, ${[step.action, step.selector ?? []].flat().join(' ')}: ${flaw}`);
  }
  // One round trip, so that what the last step set off has been reported.
  await page.evaluate('new Promise((done) => setTimeout(done))').catch(() => {});
  const kind = failOn.find((each) => diagnostics[each].length > 0);
  if (!kind) return PASSED;
  return failed(
    'page',
    `the page had ${plural(diagnostics[kind].length + (diagnostics.dropped[kind] ?? 0), EVENT_NAMES[kind])}`,
  );
}

async function judgePage(page: Page, job: BrowserJob, answer: BrowserAnswer): Promise<Outcome> {
  const { check } = job;
  const departures = check.serve ? watchDepartures(page, check.url) : [];
  try {
    await page.goto(check.url, { waitUntil: check.waitUntil, timeout: timeLeft(job) });
  } catch (error) {
    return noAnswer(check, firstLine(error).replace('page.goto: ', ''));
  }
  const onArrival = await judgeBinding(page, job, answer.revisionBinding);
  const steps = await judgeSteps(page, job, answer.diagnostics);
  const binding = departures[0] ? judgeDeparture(departures[0], job, answer.revisionBinding) : onArrival;
  if (binding.status === 'passed') return steps;
  return { ...binding, message: `${binding.message} (${steps.message ?? 'its steps passed'})` };
}

async function visit(browser: Browser, job: BrowserJob, answer: BrowserAnswer): Promise<void> {
  const page = await browser.newPage({ viewport: job.check.viewport });
  answer.diagnostics.browserVersion = browser.version();
  listen(page, answer.diagnostics);
  answer.outcome = await judgePage(page, job, answer);
  if (!job.check.screenshot) return;
  try {
    const image = await page.screenshot({ animations: 'disabled', timeout: SCREENSHOT_TIMEOUT_MS });
    answer.screenshot = image.toString('base64');
  } catch (error) {
    answer.diagnostics.screenshotError = firstLine(error);
    if (answer.outcome.status === 'passed')
      answer.outcome = unverified('missing-browser', 'no screenshot could be taken');
  }
}

export async function runScenario(job: BrowserJob): Promise<BrowserAnswer> {
  const { revisionBinding, diagnostics } = browserDetails(job.check, job.commit);
  const answer: BrowserAnswer = { outcome: unverified('not-run', 'not run'), revisionBinding, diagnostics };
  try {
    const browser = await openBrowser(job);
    await visit(browser, job, answer).finally(() => browser.close());
  } catch (error) {
    answer.outcome = unverified('missing-browser', messageOf(error));
  }
  return answer;
}
