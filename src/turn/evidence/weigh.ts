import { type Claim, type ClaimKind, findClaims, sweepingClaim } from '../claims/find.js';
import type { Case, Evidence, Standing, Weight } from './case.js';
import { emptyLedger, endingOf } from './ledger.js';
import type { Checked } from './model.js';
import { remembering } from './remembering.js';
import { type Requirement, requirementsOf } from './requirement.js';
import { weighCheck } from './weigh-checks.js';
import { weighDeploy } from './weigh-deploy.js';
import { weighFix } from './weigh-fix.js';
import { weighReach } from './weigh-reach.js';
import { weighProse, weighRequirement } from './weigh-required.js';
import { pastedVerdict, weighVerdict } from './weigh-verdict.js';

export type { Evidence, RecordedVerdict, Standing } from './case.js';

export interface WeighedClaim extends Weight {
  kind: ClaimKind | 'verdict';
  sentence: string;
  /** The contract's `refuse_to_claim` covers it. */
  refused: boolean;
  /** What that entry asks for, in its own words. */
  requires?: string;
}

const CHECKED: Partial<Record<ClaimKind, Checked>> = {
  tests_pass: 'tests',
  build_ok: 'build',
  lint_ok: 'lint',
  types_ok: 'types',
};
const WORST_FIRST: Standing[] = ['contradicted', 'unbacked', 'unknown', 'backed'];

const finderOf = remembering((refused) => remembering((message) => findClaims(message, JSON.parse(refused))));

function weighPlainly(claim: Claim, facts: Case): Weight | undefined {
  const checked = CHECKED[claim.kind];
  if (checked) return weighCheck(claim, checked, facts);
  if (claim.kind === 'fixed') return weighFix(claim, facts, false);
  if (claim.kind === 'deployed') return weighDeploy(facts, false);
  return claim.kind === 'nothing_else_affected' ? weighReach(claim, facts, false) : undefined;
}

function weigh(claim: Claim, facts: Case, requires: string, requirements: Requirement[]): Weight {
  const weights = requirements.map((requirement) => weighRequirement(requirement, claim, facts));
  const plain = weighPlainly(claim, facts);
  // Meeting what an entry asks for does not make up for a record that says otherwise.
  if (plain && (weights.length === 0 || plain.standing === 'contradicted')) return plain;
  weights.sort((one, other) => WORST_FIRST.indexOf(one.standing) - WORST_FIRST.indexOf(other.standing));
  return weights[0] ?? weighProse(requires, facts);
}

/** Each thing that a final message asserts, held against donewhen's own checks and the record of what ran. */
export function weighClaims(evidence: Evidence): WeighedClaim[] {
  const { message, contract, ledger = emptyLedger() } = evidence;
  const entries = contract?.refusedClaims ?? [];
  const claims = finderOf(JSON.stringify(entries.map(({ claim }) => claim)))(message);
  const verdict = pastedVerdict(message);
  const sweeping = claims.some(({ kind }) => kind === 'tests_pass') ? undefined : sweepingClaim(message);
  if (claims.length === 0 && !verdict && !sweeping) return [];

  const current = ledger.last?.kind === 'message' && ledger.last.ending === endingOf(message);
  const facts: Case = { ...evidence, ledger, current };
  const checkIds = [...(contract?.checks ?? []), ...evidence.checks].map(({ id }) => id);
  const weighed = claims.map((claim): WeighedClaim => {
    const requires = entries.find((entry) => entry.claim === claim.entry)?.requires;
    const { standing, why, run } = weigh(
      claim,
      facts,
      requires ?? '',
      requires ? requirementsOf(requires, [...new Set(checkIds)]) : [],
    );
    return {
      kind: claim.kind,
      sentence: claim.sentence,
      standing,
      refused: requires !== undefined,
      requires,
      why,
      run,
    };
  });
  const weight = sweeping && weighCheck(sweeping, 'tests', facts);
  if (sweeping && weight?.standing === 'contradicted') {
    const { standing, why, run } = weight;
    weighed.push({ kind: sweeping.kind, sentence: sweeping.sentence, standing, refused: false, why, run });
  }
  return verdict
    ? [...weighed, { kind: 'verdict', sentence: verdict, refused: false, ...weighVerdict(facts) }]
    : weighed;
}

export const sendsBack = ({ standing, refused }: WeighedClaim): boolean =>
  standing === 'contradicted' || (standing === 'unbacked' && refused);
