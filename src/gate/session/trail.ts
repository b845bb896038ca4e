// Follows a session's transcript from stop to stop, so that each reads only what is new.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Contract } from '../../contract/model.js';
import type { HookInput } from '../../harnesses/harness.js';
import type { Cursor, TurnEvent } from '../../harnesses/transcripts/events.js';
import { readTranscript } from '../../harnesses/transcripts/read.js';
import type { Git } from '../../repo/git.js';
import { redactor } from '../../system/redact.js';
import { activityOf, addEvent, emptyLedger, endingOf, type Ledger } from '../../turn/evidence/ledger.js';
import type { TurnActivity } from '../../turn/judge/state.js';
import { patternsOf } from '../sources/entries.js';
import type { Reading } from '../sources/findings.js';
import { isPreloaded, noteReads, type Reads, type SourcePatterns } from '../sources/reads.js';
import { recordOf } from './record.js';

interface Trail {
  /** The patterns that `reads` is about. Under others, the transcript is read again from its start. */
  patterns: SourcePatterns;
  cursor?: Cursor;
  ledger: Ledger;
  reads: Reads;
  /** The record begins with a request, and nothing since went on out of its sight. */
  begun: boolean;
  gaps: boolean;
}

/** What the transcript shows so far. */
export interface Followed {
  ledger: Ledger;
  reading: Reading;
  request?: string;
  activity?: TurnActivity;
}

const emptyTrail = (patterns: SourcePatterns, ledger: Ledger): Trail => ({
  patterns,
  ledger,
  reads: { opened: [], forbidden: [] },
  begun: false,
  gaps: false,
});

function fileOf(git: Git, { transcript, transcriptRows }: HookInput): string | undefined {
  if (transcriptRows === undefined) return transcript;
  const file = join(git.store.scratch, 'transcript.jsonl');
  writeFileSync(file, transcriptRows, { mode: 0o600 });
  return file;
}

function readingOf(
  root: string,
  { patterns, reads, cursor, ledger: { last }, begun, gaps }: Trail,
  message?: string,
): Reading {
  const isWhole = begun && !gaps && last?.kind === 'message' && last.ending === endingOf(message ?? '');
  const isUnread = (pattern: string): boolean => !reads.opened.includes(pattern) && !isPreloaded(root, pattern);
  return {
    // Cursor records a call that was denied like one that went through.
    forbidden: cursor?.harness === 'cursor' ? [] : reads.forbidden,
    unread: isWhole ? patterns.authoritative.filter(isUnread) : [],
  };
}

/** Undefined where the client keeps no transcript that can be read. */
export function followTranscript(
  git: Git,
  sessionId: string,
  input: HookInput & { message?: string },
  { sources, redactEnv }: Pick<Contract, 'sources' | 'redactEnv'>,
): Followed | undefined {
  const file = fileOf(git, input);
  if (!file) return undefined;
  const { root } = git.repository;
  const patterns = { authoritative: patternsOf(sources.authoritative), forbidden: patternsOf(sources.forbidden) };
  const stored = git.store.readCache<Trail>(recordOf('trails', sessionId));
  const kept = stored?.ledger && JSON.stringify(stored?.patterns) === JSON.stringify(patterns) ? stored : undefined;
  const redact = redactor([process.env], redactEnv);
  let trail = kept ?? emptyTrail(patterns, emptyLedger(root));
  const onEvent = (event: TurnEvent): void => {
    if (event.kind === 'restart') trail = emptyTrail(patterns, trail.ledger);
    trail.begun ||= event.kind === 'request';
    trail.gaps ||= event.kind === 'gap';
    addEvent(trail.ledger, event, redact);
    noteReads(trail.reads, root, patterns, event);
  };
  const cursor = readTranscript(file, { cursor: kept?.cursor, redact, onEvent });
  if (!cursor.harness) return undefined;
  trail.cursor = cursor;
  if (cursor !== kept?.cursor) git.store.write(recordOf('trails', sessionId), trail);
  const { ledger } = trail;
  const reading = readingOf(root, trail, input.message);
  return { ledger, reading, request: ledger.request, activity: activityOf(ledger) };
}
