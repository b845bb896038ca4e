// Tells an agent's edits from other people's while it has control, by its tool calls and the files' times.
import type { RawPath } from '../../repo/disk.js';
import { diskPath, readablePath, statOf } from '../../repo/disk.js';
import type { Git } from '../../repo/git.js';
import { revertPaths } from '../../repo/transplant.js';
import { type Activity, CLOCK_SLACK_MS, lastActiveAt, readActivity } from './activity.js';
import { readSessions, type Session } from './record.js';

/** An agent that has been silent for this long in the middle of a turn is taken to be gone. */
const PRESENCE_MS = 15 * 60_000;
/** How long a command whose end was never reported may have gone on. */
const LONGEST_COMMAND_MS = 10 * 60_000;
/** How long an agent may have gone on working where no tool hook reports it. */
const LONGEST_TURN_MS = 3 * 3_600_000;
/** Nobody interrupts an agent, edits a file and saves it faster than this. */
const REACTION_MS = 5000;

export function isPresent(git: Git, { id, updatedAt, succeeded, ended }: Session): boolean {
  return !succeeded && !ended && Date.now() - Math.max(updatedAt, lastActiveAt(git.store, id)) < PRESENCE_MS;
}

export const isAtWork = (git: Git, session: Session): boolean =>
  session.idleAt === undefined && isPresent(git, session);

const pathsOf = (activity: Activity[]): Set<string> => new Set(activity.flatMap(({ paths }) => paths ?? []));
const changedAt = (git: Git, path: RawPath): number | undefined => statOf(diskPath(git.repository.root, path))?.ctimeMs;

/** The times during which commands ran. */
function commandSpans(activity: Activity[], { turn, answered }: Session): [from: number, to: number][] {
  const open: number[] = [];
  const spans: [number, number][] = [];
  for (const { at, ended } of activity.filter(({ paths }) => !paths)) {
    if (ended) spans.push([open.pop() ?? spans.at(-1)?.[1] ?? turn.at, at]);
    else open.push(at);
  }
  // A command that was denied reports no end, but it is over by the next stop.
  const endOf = (at: number): number => (answered && answered.at > at ? answered.at : at + LONGEST_COMMAND_MS);
  return [...spans, ...open.map((at): [number, number] => [at, endOf(at)])];
}

/** When a file was last changed or, by the folder that held it, deleted. */
function touchedAt(git: Git, path: RawPath): number {
  return changedAt(git, path) ?? (path === '' ? 0 : touchedAt(git, path.slice(0, Math.max(0, path.lastIndexOf('/')))));
}

/** For a turn that was interrupted: the tree without what was saved well after the agent's last sign of life. */
export function treeAtInterrupt(git: Git, session: Session, tree: string): string {
  const { at, tree: start } = session.turn;
  const logged = readActivity(git.store, session.id, at);
  const activity = logged ?? [];
  const spans = commandSpans(activity, session);
  const signs = [session.updatedAt, ...activity.map((call) => call.at), ...spans.map(([, to]) => to)];
  const quietFrom = signs.reduce((one, other) => Math.max(one, other)) + (logged ? REACTION_MS : LONGEST_TURN_MS);
  if (Date.now() < quietFrom) return tree;
  const own = pathsOf(activity);
  // A folder's time moves with any file in it, so it cannot clear an agent that ran a command of a deletion.
  const timeOf = (path: RawPath): number =>
    logged && spans.length === 0 ? touchedAt(git, path) : (changedAt(git, path) ?? 0);
  return revertPaths(git, tree, start, (path) => !own.has(readablePath(path)) && timeOf(path) > quietFrom);
}

/** What other agents have been doing in the worktree during a session's turn. */
export interface Company {
  /** The tree without their edits. */
  ownTree: string;
  ownPaths: string[];
  theirPaths: string[];
}

/** Undefined when the agent had the worktree to itself, as far as the hooks can tell. */
export function companyOf(git: Git, session: Session, tree: string): Company | undefined {
  const { at, tree: start } = session.turn;
  const others = readSessions(git.store).flatMap((other) => {
    const since = isAtWork(git, other) ? Math.min(at, other.turn.at) : at;
    const calls =
      other.id === session.id || lastActiveAt(git.store, other.id) < since - CLOCK_SLACK_MS
        ? []
        : (readActivity(git.store, other.id, since) ?? []);
    return calls.length > 0 ? [{ calls, harness: other.harness }] : [];
  });
  // Tool hooks that fire for another session of the same client would have fired for this one.
  const activity =
    readActivity(git.store, session.id, at) ??
    (others.some(({ harness }) => harness === session.harness) ? [] : undefined);
  if (others.length === 0 || !activity) return undefined;

  const edited = pathsOf(activity);
  const theirs = pathsOf(others.flatMap(({ calls }) => calls));
  const spans = commandSpans(activity, session);
  const isOwn = (path: RawPath): boolean => {
    if (edited.has(readablePath(path)) || theirs.has(readablePath(path))) return edited.has(readablePath(path));
    const time = changedAt(git, path);
    return spans.some(
      ([from, to]) => time === undefined || (time >= from - CLOCK_SLACK_MS && time <= to + CLOCK_SLACK_MS),
    );
  };
  const ownPaths = new Set(edited);
  const ownTree = revertPaths(git, tree, start, (path) => {
    const own = isOwn(path);
    (own ? ownPaths : theirs).add(readablePath(path));
    return !own;
  });
  return { ownTree, ownPaths: [...ownPaths], theirPaths: [...theirs].filter((path) => !ownPaths.has(path)) };
}
