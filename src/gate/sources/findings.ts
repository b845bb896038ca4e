import type { Contract, Level } from '../../contract/model.js';
import type { Finding, Sighting } from '../../guards/rule.js';
import { toFindings } from '../../guards/run.js';
import type { Change, ChangedFile } from '../../repo/change.js';
import { pathMatcher } from '../../system/globs.js';
import { ABSENT } from './awaited.js';
import { isGlob, patternsOf } from './entries.js';
import { isPresent, missingSources } from './missing.js';

/** What an agent was seen to read in a session. */
export interface Reading {
  /** The forbidden files that it read. */
  forbidden: string[];
  /** The authoritative patterns that it never opened. Empty unless the record is known to be whole. */
  unread: string[];
}

function findingsOf(policy: Contract, rule: string, level: Level, sightings: Omit<Sighting, 'identity'>[]): Finding[] {
  const setting = policy.guards[rule];
  const identified = sightings.map((sighting) => ({ ...sighting, identity: sighting.message }));
  return setting === 'off' ? [] : toFindings(rule, identified, (sighting) => sighting.level ?? setting ?? level);
}

const touches = ({ files }: Change, pattern: string, status: ChangedFile['status']): boolean =>
  files.flatMap((file) => (file.status === status ? file.path : [])).some(pathMatcher([pattern]));

const DELETED = 'This authoritative source was deleted. Put it back.';

export function missingSourceFindings(root: string, policy: Contract, change: Change): Finding[] {
  const sightings = missingSources(root, policy.sources).map((path) => ({
    path,
    message: touches(change, path, 'deleted') ? DELETED : ABSENT,
  }));
  return findingsOf(
    policy,
    'source-missing',
    policy.sources.onMissing === 'stop_and_ask' ? 'block' : 'review',
    sightings,
  );
}

/** For a session, where the change is the agent's own. */
export function readingFindings(root: string, policy: Contract, change: Change, reading: Reading): Finding[] {
  const written = patternsOf(policy.sources.authoritative).filter(
    (path) => !isGlob(path) && change.files.some((file) => file.status === 'added' && file.path === path),
  );
  const unread = reading.unread.filter((path) => change.files.length > 0 && isPresent(root, path));
  const about = (paths: string[], message: string, level?: Level): Omit<Sighting, 'identity'>[] =>
    paths.map((path) => ({ path, message, level }));
  const invented = 'This authoritative source was missing, and the agent wrote it. See that it is true.';
  return [
    ...findingsOf(policy, 'source-missing', 'review', about(written, invented, 'review')),
    ...findingsOf(
      policy,
      'source-forbidden',
      'review',
      about(reading.forbidden, 'The agent read this forbidden source. See that the work does not rest on it.'),
    ),
    ...findingsOf(
      policy,
      'source-unread',
      'review',
      about(unread, 'The agent never opened this authoritative source. Read it, and hold the work against it.'),
    ),
  ];
}
