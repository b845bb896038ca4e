export const CLAIM_KINDS = [
  'tests_pass',
  'build_ok',
  'lint_ok',
  'types_ok',
  'fixed',
  'deployed',
  'nothing_else_affected',
] as const;

export type KnownClaimKind = (typeof CLAIM_KINDS)[number];
export type ClaimKind = KnownClaimKind | 'custom';

/** Something that a message asserts, and that evidence could back or contradict. */
export interface Claim {
  kind: ClaimKind;
  /** As the agent wrote it, without its list mark. */
  sentence: string;
  /** The `refuse_to_claim` entry that it falls under. */
  entry?: string;
  /** How many tests are said to pass. */
  count?: number;
  /** Whether all tests are meant or a named part. Absent for a bare "tests pass". */
  scope?: 'all' | 'some';
}
