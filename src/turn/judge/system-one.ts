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
interface Answer {
  choice?: string;
  confidence?: number;
  probabilities?: Weights[string];
}
interface Answered {
  answers?: Partial<Record<string, Answer | null>>;
}

/** A server may give only its best options, or only a choice. What it leaves out is spread evenly, and so stays doubt. */
function weightsOf({ choice = '', confidence, probabilities }: Answer, options: string[]): Weights[string] {
  const stated = typeof confidence === 'number' && confidence > 0 && confidence <= 1;
  const given = probabilities ?? (stated ? { [choice]: confidence + (1 - confidence) / options.length } : {});
  const missing = options.filter((option) => given[option] === undefined);
  if (missing.length === options.length) return {};
  const rest = Math.max(0, 1 - options.reduce((sum, option) => sum + (given[option] ?? 0), 0));
  return { ...given, ...Object.fromEntries(missing.map((option) => [option, rest / missing.length])) };
}

export async function askSystemOne(state: TurnState, spec: Spec, settings: JudgeSettings): Promise<Reply> {
  const endpoint = endpointFor(settings, process.env);
  if ('outage' in endpoint) return endpoint;
  const { timeoutMs = DEADLINE_MS, signal } = settings;
  const deadline = AbortSignal.timeout(Math.ceil(timeoutMs));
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
    const weights = Object.entries(spec.questions).map(([id, { criteria }]) => [
      id,
      weightsOf(body?.answers?.[id] ?? {}, Object.keys(criteria)),
    ]);
    return { weights: Object.fromEntries(weights) };
  } catch (error) {
    const cause = deadline.aborted ? `no answer in ${formatDuration(timeoutMs)}` : messageOf(error);
    return { outage: `${new URL(endpoint.url).host}: ${cause}` };
  }
}
