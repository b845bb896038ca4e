import { posix } from 'node:path';
import { parseDuration } from '../system/duration.js';
import type { Command, Launch } from './check-model.js';
import { type CheckEntry, type Texts, toList } from './check-schema.js';
import type { Complain } from './schema-errors.js';

const LONGEST_TIMEOUT_MS = 24 * 3_600_000;

export function toCommand(written: Texts): Command {
  return Array.isArray(written) ? toList(written) : String(written).trim();
}

export function toVariables(written: CheckEntry['env'] = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(written).map(([name, value]) => [name, String(value)]));
}

export function readTimeout(key: string, written: CheckEntry['timeout'], complain: Complain): number | undefined {
  if (written === undefined) return undefined;
  const ms = parseDuration(String(written));
  if (ms && ms <= LONGEST_TIMEOUT_MS) return ms;
  complain(
    [key],
    `"${key}" cannot be ${JSON.stringify(written)}. Write a time above zero and up to 24h, such as 90s or 5m.`,
  );
  return undefined;
}

/** A path as git spells it, or `.` for the root. */
export function readPath(key: 'cwd' | 'file', entry: CheckEntry, complain: Complain): string {
  const path = posix.normalize(`${entry[key]}/`.replaceAll('\\', '/')).slice(0, -1);
  if (/^(\/|[a-z]:|\.\.(\/|$)|$)|\0/i.test(path) || (key === 'file' && path === '.')) {
    const thing = key === 'cwd' ? 'folder' : 'file';
    complain([key], `"${key}" must be a ${thing} inside the repository, written from its root.`);
  }
  return path;
}

export function readLaunch(entry: CheckEntry, shared: Launch['env'], complain: Complain): Launch {
  const folder = entry.cwd === undefined ? '.' : readPath('cwd', entry, complain);
  return { cwd: folder === '.' ? undefined : folder, env: { ...shared, ...toVariables(entry.env) } };
}
