import type { ChangedFile } from '../../../repo/change.js';
import { pathMatcher } from '../../../system/globs.js';
import type { Sighting } from '../../rule.js';

/** A submodule or nested repository is one entry, so a pattern that points inside it matches it. */
function matcherFor(patterns: string[]): (file: ChangedFile) => boolean {
  const matches = pathMatcher(patterns);
  return ({ path, before, after }) =>
    matches(path) ||
    ((after ?? before)?.kind === 'repository' && patterns.some((pattern) => pattern.startsWith(`${path}/`)));
}

export function inAny(files: ChangedFile[], limits: string[][]): ChangedFile[] {
  const matchers = limits.map(matcherFor);
  return files.filter((file) => matchers.some((matches) => matches(file)));
}

export function outsideAny(files: ChangedFile[], limits: string[][]): ChangedFile[] {
  const matchers = limits.map(matcherFor);
  return files.filter((file) => matchers.some((matches) => !matches(file)));
}

export function sightingOf({ path, status, after }: ChangedFile, problem: string, advice?: string): Sighting {
  const undo = { added: 'Remove it.', modified: 'Undo the edit.', deleted: 'Restore it.' }[status];
  return {
    path,
    message: `This file was ${status}, and ${problem}. ${advice ?? undo}`,
    identity: `${after?.kind} ${after?.oid}`,
  };
}
