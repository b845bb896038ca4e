import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { recordKnownCommits } from '../../repo/authorship.js';
import type { Git } from '../../repo/git.js';
import type { Snapshot } from '../../repo/snapshot.js';
import { transplant } from '../../repo/transplant.js';
import { decodeText } from '../../system/text.js';
import { moveBaseline, othersCommits } from '../baseline.js';
import { type Pin, readPin, readStoredPin, writePin } from '../pin.js';
import { isAtWork, treeAtInterrupt } from './attribution.js';
import { hasLooseEnds, readSessions, type Session } from './record.js';

function moveSession(session: Session, snapshot: Snapshot, move: (tree: string) => string): Session {
  const baseline = moveBaseline(session.baseline, snapshot, move);
  const follow = (tree: string): string => (tree === session.baseline.tree ? baseline.tree : move(tree));
  return { ...session, baseline, turnStart: follow(session.turnStart) };
}

/** Takes others' commits out of the agent's account. */
export function absorbCommits(git: Git, session: Session, snapshot: Snapshot): Session {
  const move = othersCommits(git, session.baseline, snapshot);
  // Once the agent has work of its own in the tree, that work must hold on top of what arrived.
  const settled = session.settled === session.baseline.tree ? move(session.settled) : session.settled;
  const moved = moveSession(session, snapshot, move);
  const outdated = moved.baseline.tree !== session.baseline.tree && Boolean(session.last?.blocking.length);
  return { ...moved, settled, stale: session.stale || outdated };
}

/** Takes out of the agent's account whatever differs between the tree as it left it and the snapshot. */
export function absorbEdits(git: Git, session: Session, left: string, snapshot: Snapshot): Session {
  // Where both changed the same lines, the other's version stands unless the agent still has something to answer for.
  const winner = hasLooseEnds({ ...session, idleAt: left }) ? 'onto' : 'to';
  const move = (tree: string): string => transplant(git, tree, left, snapshot.tree, winner);
  return { ...moveSession(session, snapshot, move), settled: move(session.settled) };
}

/** The person has had control, since the agent stopped or since they interrupted it. */
export function absorbPersonsEdits(git: Git, session: Session, snapshot: Snapshot): Session {
  const current = session.idleAt === undefined ? absorbCommits(git, session, snapshot) : session;
  const left = session.idleAt ?? treeAtInterrupt(git, session, snapshot.tree);
  const absorbed = absorbEdits(git, current, left, snapshot);
  // The person's new commits stay theirs when the agent later switches branch or merges.
  const committed = session.idleAt !== undefined && snapshot.head !== session.baseline.head && !hasLooseEnds(session);
  const known = committed ? recordKnownCommits(git, snapshot.head) : absorbed.baseline.known;
  return { ...absorbed, baseline: { ...absorbed.baseline, known }, idleAt: snapshot.tree };
}

/** The other sessions that are in the middle of a turn in this worktree. */
export function othersAtWork(git: Git, id: string): Session[] {
  return readSessions(git.store).filter((other) => other.id !== id && isAtWork(git, other));
}

function taskText(git: Git, pin: Pin): string | undefined {
  const file = resolve(git.repository.root, pin.path);
  return existsSync(file) ? decodeText(readFileSync(file)) : undefined;
}

/** Brings the pin up to date with what the person did, their edits to the task included. */
export function refreshPin(git: Git, snapshot: Snapshot, next: 'agent' | 'person'): Pin | undefined {
  const pin = readStoredPin(git.store);
  if (!pin?.idle) return pin;
  const { tree, intact } = pin.idle;
  const text = intact ? taskText(git, pin) : pin.text;
  if (text === undefined || (pin.suspended && text !== pin.text)) {
    if (!pin.suspended) writePin(git.store, { ...pin, suspended: true });
    return undefined;
  }
  const refreshed: Pin = {
    ...pin,
    text,
    suspended: undefined,
    evaluated: pin.evaluated && text === pin.text,
    baseline: moveBaseline(pin.baseline, snapshot, (onto) => transplant(git, onto, tree, snapshot.tree)),
    idle: next === 'person' ? { tree: snapshot.tree, intact } : undefined,
  };
  writePin(git.store, refreshed);
  return refreshed;
}

/** Notes on the pin that the agent has given control back. */
export function releasePin(git: Git, session: Session, snapshot: Snapshot): void {
  const pin = readPin(git.store);
  if (!pin) return;
  // A session that began at the pin's base knows best what has moved it since.
  const shared = session.baseline.since === pin.baseline.since;
  const baseline = shared
    ? session.baseline
    : moveBaseline(pin.baseline, snapshot, othersCommits(git, pin.baseline, snapshot));
  const idle =
    othersAtWork(git, session.id).length > 0
      ? undefined
      : { tree: snapshot.tree, intact: taskText(git, pin) === pin.text };
  writePin(git.store, { ...pin, baseline, idle });
}
