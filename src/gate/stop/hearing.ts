// What the agent said and read. Most stops need none of it, so all that is here is the choice of what to load.
import type { HookInput } from '../../harnesses/harness.js';
import { grownPart } from '../../harnesses/transcript-tail.js';
import type { Git } from '../../repo/git.js';
import type { Report } from '../report.js';
import type { StopState } from './state.js';

export interface Hearing {
  /** The forbidden files that the agent has read in this session. */
  trespassed: string[];
  /** How much of the transcript has been looked through for them. */
  scanned?: number;
}

async function trespasses(git: Git, { session, watch }: StopState, input: HookInput): Promise<Hearing> {
  const { policy, unreadable, trespassed = [] } = watch ?? {};
  if (!policy || !unreadable?.hints.length) return { trespassed: [] };
  const { text, size } = grownPart(input.transcript, session.scanned ?? 0);
  const news = (input.transcriptRows ?? text)?.toLowerCase();
  if (news !== undefined && !unreadable.hints.some((hint) => news !== '' && news.includes(hint)))
    return { trespassed, scanned: size };
  const { followTranscript, readingOf } = await import('../session/trail.js');
  const trail = followTranscript(git, session.id, input, policy);
  return { trespassed: readingOf(git.repository.root, trail, trespassed).forbidden, scanned: size };
}

export async function hear(git: Git, state: StopState, input: HookInput, _report?: Report): Promise<Hearing> {
  return trespasses(git, state, input);
}
