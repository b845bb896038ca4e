import { type Questions, TypeSafeClient } from '@typesafe-ai/sdk';
import { formatDuration } from '../../system/duration.js';
import { messageOf } from '../../system/errors.js';
import { endpointFor } from './endpoint.js';
import type { JudgeSettings } from './judgement.js';
import type { Reply, Spec, Weights } from './spec.js';
import type { TurnState } from './state.js';

/** For all attempts together. The SDK has no such limit, and would wait a minute if told to. */
const DEADLINE_MS = 3000;
const FIRST_BACKOFF_MS = 200;

/** The SDK checks nothing in a reply, and other servers speak this API too. */
interface Answered {
  answers?: Partial<Record<string, { probabilities?: Weights[string] } | null>>;
}

export async function askSystemOne(state: TurnState, spec: Spec, settings: JudgeSettings): Promise<Reply> {
  const endpoint = endpointFor(settings, process.env);
  if ('outage' in endpoint) return endpoint;
  const { timeoutMs = DEADLINE_MS, signal } = settings;
  const deadline = AbortSignal.timeout(Math.ceil(timeoutMs));
  const ids = Object.keys(spec.questions);
  const questions = Object.entries(spec.questions).map(([id, { instructions, criteria }]) => [
    id,
    { type: 'choice', instructions, criteria },
  ]);
  try {
    const client = new TypeSafeClient({
      baseURL: endpoint.url,
      // Left out, the SDK would take the key from the environment.
      apiKey: endpoint.key ?? 'none',
      timeout: timeoutMs + 1000,
      retry: { backoffInitialMs: FIRST_BACKOFF_MS },
      logLevel: 'off',
      fetch: (url, init) => fetch(url, { ...init, redirect: 'error' }),
    });
    const { request, last_reply, activity } = state;
    const body = (await client.systemOne(
      {
        model: settings.model ?? spec.model,
        state: { request, last_reply, ...(activity && { activity: { ...activity } }) },
        questions: Object.fromEntries(questions) as Questions,
      },
      { signal: AbortSignal.any([deadline, ...(signal ? [signal] : [])]) },
    )) as Answered | undefined;
    return { weights: Object.fromEntries(ids.map((id) => [id, body?.answers?.[id]?.probabilities ?? {}])) };
  } catch (error) {
    const cause = deadline.aborted ? `no answer in ${formatDuration(timeoutMs)}` : messageOf(error);
    return { outage: `${new URL(endpoint.url).host}: ${cause}` };
  }
}
