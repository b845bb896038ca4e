import { posix } from 'node:path';
import { parseDuration } from '../system/duration.js';
import { readExpectation } from './expectation.js';
import { type Check, type Command, DEFAULT_TIMEOUT_MS } from './model.js';
import { type CheckEntry, type Texts, toList } from './schema.js';
import type { Complain } from './schema-errors.js';

const KINDS = ['run', 'file', 'http', 'browser'] as const;
const LONGEST_TIMEOUT_MS = 24 * 3_600_000;

export function toCommand(written: Texts): Command {
  return Array.isArray(written) ? toList(written) : String(written).trim();
}

function readTimeout(written: CheckEntry['timeout'], complain: Complain): number {
  const ms = written === undefined ? DEFAULT_TIMEOUT_MS : parseDuration(String(written));
  if (ms && ms <= LONGEST_TIMEOUT_MS) return ms;
  complain(
    ['timeout'],
    `"timeout" cannot be ${JSON.stringify(written)}. Write a time above zero and up to 24h, such as 90s or 5m.`,
  );
  return DEFAULT_TIMEOUT_MS;
}

function readFolder(written: CheckEntry['cwd'], complain: Complain): string | undefined {
  if (written === undefined) return undefined;
  const folder = posix.normalize(`${written}/`.replaceAll('\\', '/')).slice(0, -1);
  if (/^(\/|[a-z]:|\.\.(\/|$)|$)/i.test(folder))
    complain(['cwd'], '"cwd" must be a folder inside the repository, written from its root.');
  return folder === '.' ? undefined : folder;
}

export function readCheck(entry: CheckEntry, line: number | undefined, complain: Complain): Check {
  const { id, timeout, parallel, ignores, outputs, fails_before, ...definition } = entry;
  const common = {
    id: String(id),
    timeoutMs: readTimeout(timeout, complain),
    parallel: parallel ?? false,
    ignores: toList(ignores),
    outputs: toList(outputs),
    failsBefore: fails_before ?? false,
    line,
  };
  const [kind = 'run', second] = KINDS.filter((key) => entry[key] !== undefined);
  if (second) complain([second], `check "${id}" has both "${kind}" and "${second}". Make them two checks.`);
  if (kind !== 'run') return { ...common, kind, definition };

  const run = toCommand(entry.run ?? '');
  if (!run[0]) complain(['run'], `check "${id}" has nothing to run. Add a command under "run".`);
  for (const key of ['serve', 'steps'] as const) {
    if (entry[key] !== undefined) complain([key], `"${key}" does not apply to a command check.`);
  }
  return {
    ...common,
    kind: 'command',
    run,
    cwd: readFolder(entry.cwd, complain),
    stdin: entry.stdin?.toString(),
    env: Object.fromEntries(Object.entries(entry.env ?? {}).map(([name, value]) => [name, String(value)])),
    expect: readExpectation(entry.expect, (message) => complain(['expect'], message)),
  };
}
