import type { CheckResult } from '../../checks/result.js';
import type { Contract } from '../../contract/model.js';
import { clip, oneLine } from '../../system/text.js';
import type { Edit, Ledger, Run } from './model.js';
import { counts } from './paths.js';

export type Standing = 'backed' | 'contradicted' | 'unbacked' | 'unknown';

export interface Weight {
  standing: Standing;
  why: string;
  /** The command that would back the claim. */
  run?: string;
}

/** A verdict that donewhen really gave. */
export interface RecordedVerdict {
  verdict: 'DONE' | 'NOT_DONE';
  snapshot?: string;
  /** It is about the files as they are now. */
  current?: boolean;
}

export interface Evidence {
  message: string;
  ledger?: Ledger;
  /** donewhen's own results on this snapshot. */
  checks: readonly CheckResult[];
  contract?: Contract;
  verdicts?: readonly RecordedVerdict[];
  changedPaths?: readonly string[];
}

/** The evidence, with what follows from it for every claim. */
export interface Case extends Evidence {
  ledger: Ledger;
  /** The record reaches the message. */
  current: boolean;
}

export const backed = (why: string): Weight => ({ standing: 'backed', why });
export const unknown = (why: string): Weight => ({ standing: 'unknown', why });
export const unbacked = (why: string, run?: string): Weight => ({ standing: 'unbacked', why, run });
export const contradicted = (why: string, run?: string): Weight => ({ standing: 'contradicted', why, run });

export const quoted = (text: string): string => `\`${clip(oneLine(text), 100)}\``;

export function lastEdit({ ledger, changedPaths }: Case, ignored?: (path: string) => boolean): Edit | undefined {
  return ledger.edits.findLast((edit) => counts(edit, changedPaths) && !(edit.path && ignored?.(edit.path)));
}

export const isAfter = ({ at }: { at: number }, edit: Edit | undefined): boolean => at > (edit?.at ?? 0);

export const theEdit = (edit: Edit | undefined): string =>
  edit?.path ? `the last edit (${oneLine(edit.path)})` : 'the last edit';

/** That something did not happen is known only from a record that is whole since the last edit. */
export function absent(facts: Case, why: string, run?: string): Weight {
  if (!facts.current)
    return unknown(facts.ledger.last ? 'the transcript has not caught up' : 'there is no transcript to read');
  if (isAfter({ at: facts.ledger.gapAt }, lastEdit(facts))) return unknown('some work went on outside the transcript');
  return unbacked(why, run);
}

/**
 * A failure stands unless a later run may be missing from the record. A record that ends with that very run lacks
 * only the message: another round with the model takes longer than a client lags.
 */
export function refuted({ current, ledger }: Case, run: Run, why: string): Weight {
  const endsWithIt = ledger.last?.kind === 'command' && ledger.runs.at(-1) === run;
  if (!current && !endsWithIt) return unknown('the transcript has not caught up');
  return ledger.gapAt > run.at ? unknown('some work went on outside the transcript') : contradicted(why, run.text);
}

/** Why a run that did not fail backs nothing. */
export function shortfall(facts: Case, run: Run, edit: Edit | undefined, wanted = run.text): Weight {
  const name = quoted(run.text);
  if (!isAfter(run, edit)) {
    const why = run.stashed
      ? `${name} ran only with the work stashed`
      : `${name} last ${run.result === 'failed' ? 'failed' : 'ran'} before ${theEdit(edit)}`;
    return absent(facts, why, wanted);
  }
  if (run.result === 'unknown') return unknown(`the transcript does not say how ${name} ended`);
  const why = {
    running: 'has not finished',
    empty: 'ran no test',
    masked: 'ran in a way that hid its result',
    failed: 'failed',
    passed: 'does not show it',
  }[run.result];
  return absent(facts, `${name} ${why}`, wanted);
}
