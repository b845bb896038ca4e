// Follows a session's transcript from stop to stop, so that each reads only what is new.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Contract } from '../../contract/model.js';
import type { HookInput } from '../../harnesses/harness.js';
import type { Cursor, TurnEvent } from '../../harnesses/transcripts/events.js';
import { readTranscript } from '../../harnesses/transcripts/read.js';
import type { Git } from '../../repo/git.js';
import { redactor } from '../../system/redact.js';
import { patternsOf } from '../sources/entries.js';
import type { Reading } from '../sources/findings.js';
import { isPreloaded, noteReads, type Reads, type SourcePatterns } from '../sources/reads.js';
import { recordOf } from './record.js';

export interface Trail {
  /** The patterns that `reads` is about. Under others, the transcript is read again from its start. */
  patterns: SourcePatterns;
  cursor?: Cursor;
  reads: Reads;
  /** The record begins with a request, and nothing since went on out of its sight. */
  begun: boolean;
  gaps: boolean;
  /** It ends in a message, and not in the middle of the work. */
  ended: boolean;
}

const emptyTrail = (patterns: SourcePatterns): Trail => ({
  patterns,
  reads: { opened: [], forbidden: [] },
  begun: false,
  gaps: false,
  ended: false,
});

function fileOf(git: Git, { transcript, transcriptRows }: HookInput): string | undefined {
  if (transcriptRows === undefined) return transcript;
  const file = join(git.store.scratch, 'transcript.jsonl');
  writeFileSync(file, transcriptRows, { mode: 0o600 });
  return file;
}

/** Undefined where the client keeps no transcript that can be read. */
export function followTranscript(
  git: Git,
  sessionId: string,
  input: HookInput,
  { sources, redactEnv }: Pick<Contract, 'sources' | 'redactEnv'>,
): Trail | undefined {
  const file = fileOf(git, input);
  if (!file) return undefined;
  const { root } = git.repository;
  const patterns = { authoritative: patternsOf(sources.authoritative), forbidden: patternsOf(sources.forbidden) };
  const stored = git.store.readCache<Trail>(recordOf('trails', sessionId));
  const kept = JSON.stringify(stored?.patterns) === JSON.stringify(patterns) ? stored : undefined;
  const redact = redactor([process.env], redactEnv);
  let trail = kept ?? emptyTrail(patterns);
  const onEvent = (event: TurnEvent): void => {
    if (event.kind === 'restart') trail = emptyTrail(patterns);
    trail.begun ||= event.kind === 'request';
    trail.gaps ||= event.kind === 'gap';
    trail.ended = event.kind === 'message';
    noteReads(trail.reads, root, patterns, event);
  };
  const cursor = readTranscript(file, { cursor: kept?.cursor, redact, onEvent });
  if (!cursor.harness) return undefined;
  trail.cursor = cursor;
  if (cursor !== kept?.cursor) git.store.write(recordOf('trails', sessionId), trail);
  return trail;
}

/** `trespassed` is what the tool hooks saw. */
export function readingOf(root: string, trail: Trail | undefined, trespassed: string[] = []): Reading {
  if (!trail) return { forbidden: trespassed, unread: [] };
  const { patterns, reads, cursor, begun, gaps, ended } = trail;
  // Cursor records a call that was denied like one that went through.
  const seen = cursor?.harness === 'cursor' ? [] : reads.forbidden;
  const isUnread = (pattern: string): boolean => !reads.opened.includes(pattern) && !isPreloaded(root, pattern);
  return {
    forbidden: [...new Set([...trespassed, ...seen])],
    unread: begun && ended && !gaps ? patterns.authoritative.filter(isUnread) : [],
  };
}
