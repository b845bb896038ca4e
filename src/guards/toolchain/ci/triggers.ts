import picomatch from 'picomatch';
import type { Change } from '../../../repo/change.js';
import { listSome } from '../../../system/text.js';
import { languageOf } from '../../languages/index.js';
import { isIncidental, isWithin } from '../paths.js';
import type { Weakening } from '../weakening.js';
import type { Trigger } from './job.js';

const MAIN_BRANCHES = ['main', 'master', 'develop', 'trunk'];

/** The last pattern that matches decides. */
function filter(patterns: readonly string[] = ['**']): (name: string) => boolean {
  const rules = patterns
    .filter((pattern) => /[^!]/.test(pattern))
    .map((pattern) => ({
      matches: picomatch(pattern.replace(/^!/, '').replace(/\*\*(?=[^/])/, '**/*'), { dot: true }),
      allows: !pattern.startsWith('!'),
    }));
  return (name) => rules.findLast(({ matches }) => matches(name))?.allows ?? false;
}

interface TriggeredCheck {
  name: string;
  /** The files that it is about. */
  folder: string;
  reads?: RegExp;
  before: readonly Trigger[];
  after: readonly Trigger[];
}

export function lostTriggers(change: Change, { name, folder, reads, before, after }: TriggeredCheck): Weakening[] {
  const lost = (what: string, doubtful: boolean, ...needles: string[]): Weakening[] => [
    { concern: 'removal', level: doubtful ? 'review' : 'block', what: `${name} no longer runs ${what}`, needles },
  ];
  const onEveryPush = after.some(({ event, branches }) => event === 'push' && !branches);
  for (const old of before.toSorted((a, b) => a.event.localeCompare(b.event))) {
    const now = after.find(({ event }) => event === old.event);
    if (!now) {
      if (onEveryPush) continue;
      const pulls = old.event === 'pull_request';
      return lost(
        pulls ? 'on pull requests' : 'on pushes',
        !pulls && after.length > 0,
        old.event,
        'types',
        'workflow_dispatch',
        'on:',
      );
    }
    if (MAIN_BRANCHES.some(filter(old.branches)) && !MAIN_BRANCHES.some(filter(now.branches))) {
      return lost('for the main branch', false, ...(now.branches ?? []), 'branches');
    }
    if (String(old.paths) === String(now.paths)) continue;
    const [was, is] = [filter(old.paths), filter(now.paths)];
    const files = change.after
      .paths()
      .filter((path) => (reads?.test(path) ?? languageOf(path)) && isWithin(folder, path) && !isIncidental(path));
    const unwatched = files.filter((path) => was(path) && !is(path));
    // In a repository of several packages, a filter often ties a workflow to its own.
    const perPackage =
      files.some(is) && unwatched.every((path) => /^(packages|apps|services|crates|libs)\//.test(path));
    if (unwatched.length > 0)
      return lost(`for changes to ${listSome(unwatched, 3)}`, perPackage, 'paths', ...(now.paths ?? []));
  }
  return [];
}
