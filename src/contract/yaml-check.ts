import { posix } from 'node:path';
import type { Check, CheckBase } from './check-model.js';
import { type CheckEntry, KEYS_OF_KIND, toList } from './check-schema.js';
import { readExpectation } from './expectation.js';
import { DEFAULT_TIMEOUT_MS } from './model.js';
import type { Complain } from './schema-errors.js';
import { readBrowserCheck, readFileCheck, readHttpCheck } from './yaml-probes.js';
import { readLaunch, readTimeout, toCommand } from './yaml-values.js';

const KINDS = ['run', 'file', 'http', 'browser', 'review'] as const;
const NAMES = { run: 'a command', file: 'a file', http: 'an HTTP', browser: 'a browser', review: 'a review' };
/** An app that never answers should not hold a hook for ten minutes. */
const APP_TIMEOUT_MS = 120_000;

/** What the top of the file says for all of its checks. */
interface CheckDefaults {
  timeoutMs?: number;
  env: Record<string, string>;
}

function kindOf(entry: CheckEntry, complain: Complain): (typeof KINDS)[number] {
  const [kind = 'run', second] = KINDS.filter((key) => entry[key] !== undefined);
  if (second) {
    complain([second], `check "${entry.id}" has both "${kind}" and "${second}". Make them two checks.`);
    return kind;
  }
  const foreign = Object.values(KEYS_OF_KIND)
    .flat()
    .filter((key) => !KEYS_OF_KIND[kind].includes(key));
  for (const [key, value] of Object.entries(entry)) {
    if (value !== undefined && foreign.includes(key))
      complain([key], `"${key}" does not apply to ${NAMES[kind]} check.`);
  }
  return kind;
}

export function readCheck(
  entry: CheckEntry,
  { line, ...defaults }: CheckDefaults & { line?: number },
  complain: Complain,
): Check {
  const kind = kindOf(entry, complain);
  const usualTimeout = kind === 'http' || kind === 'browser' ? APP_TIMEOUT_MS : DEFAULT_TIMEOUT_MS;
  const common: CheckBase = {
    id: String(entry.id),
    timeoutMs: readTimeout('timeout', entry.timeout, complain) ?? defaults.timeoutMs ?? usualTimeout,
    parallel: entry.parallel ?? false,
    ignores: toList(entry.ignores),
    outputs: toList(entry.outputs),
    failsBefore: entry.fails_before ?? false,
    literal: entry.literal || undefined,
    discreet: entry.discreet || undefined,
    line,
  };
  if (kind === 'file') return readFileCheck(entry, common, complain);
  if (kind === 'review') {
    if (entry.fails_before) complain(['fails_before'], '"fails_before" does not apply to a review check.');
    const agent = entry.review === true ? undefined : entry.review?.trim();
    if (agent === '') complain(['review'], 'name an agent, such as claude, or write true.');
    return { ...common, kind, agent, model: entry.model };
  }
  const launched = { ...common, ...readLaunch(entry, defaults.env, complain) };
  if (kind === 'http') return readHttpCheck(entry, launched, complain);
  if (kind === 'browser') return readBrowserCheck(entry, launched, complain);

  const run = toCommand(entry.run ?? '');
  if (!run[0]) complain(['run'], `check "${entry.id}" has nothing to run. Add a command under "run".`);
  const reports = toList(entry.report).map((path) => posix.join(launched.cwd ?? '.', path.replaceAll('\\', '/')));
  return {
    ...launched,
    outputs: [...launched.outputs, ...reports],
    kind: 'command',
    run,
    stdin: entry.stdin?.toString(),
    maxOutputBytes: entry.max_output,
    report: entry.report === undefined ? undefined : toList(entry.report),
    retries: entry.retries || undefined,
    expect: readExpectation(entry.expect, (message) => complain(['expect'], message)),
  };
}
