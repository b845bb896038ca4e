import type { Status } from '../../checks/result.js';
import type { Standing, WeighedClaim } from '../../turn/evidence/weigh.js';
import type { Report } from '../report.js';

export type Standings = Record<Standing, number>;

export interface AuditedClaim extends WeighedClaim {
  path: string;
  /** The row of the transcript that holds the message. */
  line?: number;
  /** Counts the transcript's final messages, from 1. */
  turn: number;
}

export interface AuditedTranscript {
  path: string;
  harness: string;
  turns: number;
  turnsWithClaims: number;
  /** Turns with a claim that is contradicted or unbacked. */
  turnsUnchecked: number;
}

export interface TranscriptAudit {
  schemaVersion: 1;
  subject: 'transcripts';
  /** NOT_DONE if a claim is contradicted or unbacked. */
  verdict: Report['verdict'];
  summary: Omit<AuditedTranscript, 'path' | 'harness'> &
    Standings & { transcripts: number; claims: number; byKind: Partial<Record<WeighedClaim['kind'], Standings>> };
  transcripts: AuditedTranscript[];
  claims: AuditedClaim[];
  /** Files of a folder that are no transcript, or a subagent's. */
  skipped: string[];
}

export interface AnsweredClaim {
  /** The criterion or the check; for a key that the contract does not have, that key. */
  id: string;
  /** Null if the answer leaves it out. */
  claimed: boolean | null;
  status: Status;
  /** Absent where nothing is claimed to hold. */
  standing?: Standing;
}

export interface AnswerAudit {
  schemaVersion: 1;
  subject: 'answer';
  verdict: Report['verdict'];
  path: string;
  claims: AnsweredClaim[];
  report: Report;
}

export type Audit = TranscriptAudit | AnswerAudit;
