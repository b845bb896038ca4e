import type { Contract } from '../../contract/model.js';
import type { TurnEvent } from '../../harnesses/transcripts/events.js';
import { readTranscript } from '../../harnesses/transcripts/read.js';
import type { Redact } from '../../system/redact.js';
import { kept } from '../../turn/evidence/entries.js';
import { addEvent, emptyLedger } from '../../turn/evidence/ledger.js';
import { weighClaims } from '../../turn/evidence/weigh.js';
import type { AuditedClaim, AuditedTranscript, Standings, TranscriptAudit } from './model.js';

export interface Reading extends Omit<AuditedTranscript, 'harness'> {
  /** Absent if no row is of a known transcript. */
  harness?: string;
  subagent: boolean;
  claims: AuditedClaim[];
  lastMessage?: string;
}

const isUnchecked = ({ standing }: AuditedClaim): boolean => standing === 'contradicted' || standing === 'unbacked';

/** Holds each message with which the agent stopped against the record as it was then. */
export function auditTranscript(
  file: string,
  path: string,
  { harness, contract, redact }: { harness?: string; contract?: Contract; redact: Redact },
): Reading {
  const ledger = emptyLedger();
  const reading: Reading = { path, subagent: false, turns: 0, turnsWithClaims: 0, turnsUnchecked: 0, claims: [] };
  let said: Extract<TurnEvent, { kind: 'message' }> | undefined;
  let readable = false;
  const stopped = (): void => {
    if (!said) return;
    const [{ text: message, line }, turn] = [said, ++reading.turns];
    const claims = weighClaims({ message, ledger, checks: [], contract }).map(
      ({ kind, sentence, standing, refused, requires, why, run }): AuditedClaim => ({
        path,
        line,
        turn,
        kind,
        sentence: kept(sentence, 300, redact),
        standing,
        refused,
        requires,
        why,
        run: run && redact(run),
      }),
    );
    for (const claim of claims) reading.claims.push(claim);
    reading.turnsWithClaims += Number(claims.length > 0);
    reading.turnsUnchecked += Number(claims.some(isUnchecked));
    reading.lastMessage = message;
  };
  const cursor = readTranscript(file, {
    harness,
    onEvent(event) {
      // The end of a background command may be what wakes an agent that had stopped.
      const wakes = said && event.kind === 'command' && ledger.runs.some(({ call }) => call === event.id);
      if (wakes || event.kind === 'request' || event.kind === 'nudge' || event.kind === 'unfinished') stopped();
      readable ||= event.kind !== 'unfinished' && event.kind !== 'gap';
      said = event.kind === 'message' ? event : undefined;
      addEvent(ledger, event, redact);
    },
  });
  stopped();
  return { ...reading, harness: readable ? cursor.harness : undefined, subagent: cursor.subagent === true };
}

const noStandings = (): Standings => ({ backed: 0, contradicted: 0, unbacked: 0, unknown: 0 });

export function summarise(readings: readonly Reading[], skipped: string[]): TranscriptAudit {
  const claims = readings.flatMap((reading) => reading.claims);
  const total = (key: 'turns' | 'turnsWithClaims' | 'turnsUnchecked'): number =>
    readings.reduce((sum, reading) => sum + reading[key], 0);
  const summary: TranscriptAudit['summary'] = {
    transcripts: readings.length,
    turns: total('turns'),
    turnsWithClaims: total('turnsWithClaims'),
    turnsUnchecked: total('turnsUnchecked'),
    claims: claims.length,
    ...noStandings(),
    byKind: {},
  };
  for (const { kind, standing } of claims) {
    const ofKind = summary.byKind[kind] ?? noStandings();
    summary.byKind[kind] = ofKind;
    ofKind[standing]++;
    summary[standing]++;
  }
  return {
    schemaVersion: 1,
    subject: 'transcripts',
    verdict: summary.turnsUnchecked > 0 ? 'NOT_DONE' : 'DONE',
    summary,
    transcripts: readings.map(({ path, harness = '', turns, turnsWithClaims, turnsUnchecked }) => ({
      path,
      harness,
      turns,
      turnsWithClaims,
      turnsUnchecked,
    })),
    claims,
    skipped,
  };
}
