import { type CheckResult, PASSED } from '../../checks/result.js';
import { resultOf } from '../../checks/run-check.js';
import { redactorFor } from '../../checks/secrets.js';
import type { Git } from '../../repo/git.js';
import { clip, oneLine } from '../../system/text.js';
import type { Ledger } from '../../turn/evidence/ledger.js';
import { type RecordedVerdict, sendsBack, type WeighedClaim, weighClaims } from '../../turn/evidence/weigh.js';
import { readVerdicts } from '../history/verdicts.js';
import type { Report } from '../report.js';
import { watchContracts } from '../session/watch-contracts.js';
import { planStop } from './decision.js';
import type { StopState } from './state.js';

/** Masked, and cut to a line. */
export interface HeardClaim extends WeighedClaim {
  /** The same for every wording of it. */
  key: string;
  sendsBack: boolean;
}

/** A failure in an earlier request may have been mended outside the tree since, by an install for instance. */
function isOvertaken({ facts }: StopState, report: Report, ledger: Ledger | undefined): boolean {
  if (report.verdict === 'DONE' || planStop(facts) !== 'nothing' || !ledger) return false;
  const checks = ledger.runs.filter(({ purposes }) => purposes.some((purpose) => purpose !== 'program'));
  return checks.some(({ at, result }) => at > ledger.turn.at && result === 'passed' && at === checks.at(-1)?.at);
}

/** Holds the final message against the transcript, and against what donewhen itself has found on this very tree. */
export async function hearClaims(
  git: Git,
  state: StopState,
  latest: Report | undefined,
  ledger: Ledger | undefined,
): Promise<HeardClaim[]> {
  const { session, snapshot, message = '' } = state;
  const { current, policy, change } = state.contracts ?? (await watchContracts(git, session, snapshot));
  const redact = redactorFor(current, policy);
  const report = latest?.snapshot === snapshot.tree && !isOvertaken(state, latest, ledger) ? latest : undefined;
  const verdicts = [...readVerdicts(git.store), ...(report ? [report] : [])].map(
    ({ verdict, snapshot: tree }): RecordedVerdict => ({ verdict, snapshot: tree, current: tree === snapshot.tree }),
  );
  // The agent's own `donewhen check` leaves no report, but a DONE from it means that every check passed.
  const passedBefore = verdicts.some((given) => given.current && given.verdict === 'DONE');
  const checks: CheckResult[] =
    report?.checks ?? (passedBefore ? current.checks.map((check) => resultOf(check, PASSED, { redact })) : []);
  const contract = { ...current, refusedClaims: policy.refusedClaims };
  const changedPaths = change.files.map(({ path }) => path);
  const shown = (text: string): string => clip(oneLine(redact(text)), 240);
  return weighClaims({ message, ledger, checks, contract, verdicts, changedPaths }).map((claim) => ({
    ...claim,
    sentence: shown(claim.sentence),
    why: shown(claim.why),
    run: claim.run && shown(claim.run),
    requires: claim.requires && shown(claim.requires),
    key: claim.kind === 'custom' ? `custom ${shown(claim.requires ?? '')}` : claim.kind,
    sendsBack: sendsBack(claim),
  }));
}
