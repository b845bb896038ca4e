// What an edit may not change in a file, HTTP or browser check. Keys are named as done.yaml spells them.
import { isDeepStrictEqual } from 'node:util';
import { type Aspect, fixed, fixedOnceSet, hidden, mayGrow, staysOn, within } from './aspects.js';
import type { AppCheck, BrowserCheck, BrowserStep, CheckBase, FileCheck, HttpCheck, Launch } from './check-model.js';
import { bareUrl } from './describe.js';

const conceal = ([key, before, after, weakened]: Aspect): Aspect => [key, hidden(before), hidden(after), weakened];
const expected = ({ discreet }: CheckBase, aspect: Aspect): Aspect => (discreet ? conceal(aspect) : aspect);

export function launchAspects(before: Launch, after: Launch): Aspect[] {
  return [fixed('cwd', before.cwd, after.cwd), fixed('env', before.env, after.env)];
}

function contentAspects<T extends FileCheck | HttpCheck>(before: T, after: T): Aspect[] {
  return [
    expected(before, mayGrow('expect', before.content, after.content)),
    fixed('max_bytes', before.maxBytes, after.maxBytes),
  ];
}

export function fileAspects(before: FileCheck, after: FileCheck): Aspect[] {
  return [fixed('file', before.path, after.path), ...contentAspects(before, after)];
}

function appAspects(key: string, before: AppCheck, after: AppCheck): Aspect[] {
  const shown = ({ url }: AppCheck): string => (url === bareUrl(url) ? url : `${bareUrl(url)} ${hidden(url)}`);
  return [
    fixed(key, shown(before), shown(after)),
    fixed('serve', before.serve, after.serve),
    fixed('ready', before.ready, after.ready),
    staysOn('bind', before.bind, after.bind),
    ...launchAspects(before, after),
  ];
}

export function httpAspects(before: HttpCheck, after: HttpCheck): Aspect[] {
  return [
    ...appAspects('http', before, after),
    fixed('method', before.method, after.method),
    conceal(fixed('headers', before.headers, after.headers)),
    conceal(fixed('body', before.body, after.body)),
    fixed('commit_header', before.commitHeader, after.commitHeader),
    ['expect.status', before.statuses, after.statuses, !within(after.statuses, before.statuses)],
    expected(
      before,
      mayGrow('expect.headers', Object.entries(before.expectedHeaders), Object.entries(after.expectedHeaders)),
    ),
    mayGrow('expect.has_headers', before.requiredHeaders, after.requiredHeaders),
    fixedOnceSet('expect.content_type', before.contentType, after.contentType),
    ...contentAspects(before, after),
  ];
}

/** Expectations may be added anywhere, and actions after the last step. Shown from the first step that differs. */
function stepsAspect({ steps: before, discreet }: BrowserCheck, { steps: after }: BrowserCheck): Aspect {
  let [kept, seen] = [0, 0];
  for (const step of after) {
    if (isDeepStrictEqual(step, before[kept])) seen = after.indexOf(step, kept++) + 1;
    else if (!step.action.startsWith('expect')) break;
  }
  const shown = (step: BrowserStep): BrowserStep =>
    step.value !== undefined && (discreet || step.action === 'fill') ? { ...step, value: hidden(step.value) } : step;
  return [`steps from ${kept + 1}`, before.slice(kept).map(shown), after.slice(seen).map(shown), kept < before.length];
}

export function browserAspects(before: BrowserCheck, after: BrowserCheck): Aspect[] {
  return [
    ...appAspects('browser', before, after),
    stepsAspect(before, after),
    fixed('step_timeout', `${before.stepTimeoutMs / 1000}s`, `${after.stepTimeoutMs / 1000}s`),
    fixed('engine', before.engine, after.engine),
    fixed('setup', before.setup, after.setup),
    fixedOnceSet('commit_marker', before.commitMarker, after.commitMarker),
    fixed('wait_until', before.waitUntil, after.waitUntil),
    fixed('viewport', before.viewport, after.viewport),
    staysOn('screenshot', before.screenshot, after.screenshot),
    mayGrow('fail_on', before.failOn, after.failOn),
  ];
}
