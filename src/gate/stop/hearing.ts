// What the agent said and read. Most stops need none of it, so all that is here is the choice of what to load.
import type { HookInput } from '../../harnesses/harness.js';
import { grownPart } from '../../harnesses/transcript-tail.js';
import type { Git } from '../../repo/git.js';
import type { Report } from '../report.js';
import type { Followed } from '../session/trail.js';
import type { HeardClaim } from './claims.js';
import { makesClaims } from './may-claim.js';
import type { StopState } from './state.js';

export interface Hearing {
  claims: HeardClaim[];
  /** The forbidden files that the agent has read in this session. */
  trespassed: string[];
  /** How much of the transcript has been looked through for them. */
  scanned?: number;
  /** Reads what is new in the transcript, once. */
  follow(): Promise<Followed | undefined>;
  /** The same, only if that has been done already. */
  followed(): Followed | undefined;
}

/** Whether the transcript's new part names anything like a forbidden source. */
function scan({ session, watch }: StopState, input: HookInput): { suspect: boolean; scanned?: number } {
  const hints = watch?.unreadable?.hints ?? [];
  if (hints.length === 0) return { suspect: false };
  const { text, size } = grownPart(input.transcript, session.scanned ?? 0);
  const news = (input.transcriptRows ?? text)?.toLowerCase();
  return { suspect: news !== '' && hints.some((hint) => news?.includes(hint) ?? true), scanned: size };
}

export async function hear(git: Git, state: StopState, input: HookInput, report?: Report): Promise<Hearing> {
  const { session, watch, message } = state;
  const policy = watch?.policy;
  let record = state.followed;
  const follow = async (): Promise<Followed | undefined> => {
    if (!policy || (!input.transcript && !input.transcriptRows)) return undefined;
    record ??= (await import('../session/trail.js')).followTranscript(git, session.id, { ...input, message }, policy);
    return record;
  };
  const { suspect, scanned } = scan(state, input);
  const isClaiming = policy && message && (await makesClaims(message, policy.refusedClaims, state.facts.changed));
  if (suspect || isClaiming) await follow();
  return {
    claims: isClaiming ? await (await import('./claims.js')).hearClaims(git, state, report, record?.ledger) : [],
    trespassed: [...new Set([...(watch?.trespassed ?? []), ...(record?.reading.forbidden ?? [])])],
    scanned,
    follow,
    followed: () => record,
  };
}
