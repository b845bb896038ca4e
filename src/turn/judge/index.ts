import { resolve } from 'node:path';
import { DonewhenError, messageOf } from '../../system/errors.js';
import { clip, oneLine } from '../../system/text.js';
import { CLAIM_KINDS, type Claim } from '../claims/claim.js';
import { findClaims } from '../claims/find.js';
import { maskWrittenSecrets } from '../written-secrets.js';
import type { Judgement, JudgeSettings } from './judgement.js';
import { askOffline } from './offline/index.js';
import { decide } from './policy.js';
import { BUILT_IN_SPEC, type Reply, type Spec } from './spec.js';
import { flawIn, type TurnState } from './state.js';

export type { Judgement, JudgeSettings } from './judgement.js';

const REASONS: Partial<Record<string, string>> = {
  work_left:
    'Your last message leaves part of the request undone. Carry on with it. If you need a decision from the person first, or the next step could do lasting harm, say so and stop.',
  unverified:
    'Your last message presents the change as working, but names no check that shows it. Run the test, build or command that would, and report the result. If none can be run here, say which and why.',
};
const GAP = '\n[…]\n';

/** Keeps both ends: a message opens with its result and closes with what happens next. */
function cut(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.floor((limit - GAP.length) / 2);
  const kept = half > 0 ? text.slice(0, half) + GAP + text.slice(-half) : text.slice(0, limit);
  return kept.replaceAll(/\p{Surrogate}/gu, '');
}

function fitted(
  { request, last_reply, activity }: TurnState,
  { limits }: Spec,
  mask = (text: string) => text,
): TurnState {
  // Masked first, or a cut could leave half a secret that no longer looks like one.
  return {
    request: cut(mask(request), limits.request),
    last_reply: cut(mask(last_reply), limits.last_reply),
    activity,
  };
}

async function ask(state: TurnState, claims: Claim[], spec: Spec, settings: JudgeSettings): Promise<Reply> {
  if ((settings.backend ?? 'offline') === 'offline') return askOffline(fitted(state, spec), claims, spec);
  const redact = settings.redact ?? (await import('../../system/redact.js')).redactor([process.env]);
  const mask = (text: string): string => maskWrittenSecrets(redact(text));
  const shown = fitted(spec.showsActivity ? state : { ...state, activity: undefined }, spec, mask);
  const reply =
    settings.backend === 'agent'
      ? await (await import('./agent.js')).askInstalledAgent(shown, spec, settings)
      : await (await import('./system-one.js')).askSystemOne(shown, spec, settings);
  return 'outage' in reply ? { outage: clip(oneLine(redact(reply.outage)), 400) } : reply;
}

function judgementOf(reply: Reply, claims: Claim[], spec: Spec, settings: JudgeSettings): Judgement {
  const { mode = 'controlled', backend = 'offline' } = settings;
  const decision = 'weights' in reply ? decide(spec, reply.weights) : undefined;
  const { choice, confidence = 0, band = 'low', probabilities = {} } = decision?.answers[spec.main] ?? {};
  const { route = null, action = spec.onUnavailable } = decision ?? {};
  const wouldContinue = route === 'continue' && action === 'auto';
  const claimed = new Set(claims.map(({ kind }) => kind));
  const reason = REASONS[choice ?? ''] ?? `Your last message was judged "${choice}". Carry on with the request.`;
  return {
    outcome: choice ?? null,
    confidence,
    band,
    route,
    overallAction: mode === 'controlled' ? action : 'fallback',
    claims: CLAIM_KINDS.filter((kind) => claimed.has(kind)),
    wouldContinue,
    validStop:
      (choice === 'waiting_on_user' || choice === 'waiting_on_event') && band === 'high' && route !== 'continue',
    ...(wouldContinue && { reason }),
    probabilities,
    backend,
    ...(!decision && { outage: 'outage' in reply ? reply.outage : 'the answer gave no usable probabilities' }),
  };
}

/** A judge for many turns. Throws a DonewhenError if the spec has a mistake; the judge itself never throws. */
export async function createJudge(settings: JudgeSettings = {}): Promise<(state: TurnState) => Promise<Judgement>> {
  const { spec: file, root = '.' } = settings;
  const spec = file ? (await import('./spec-file.js')).readSpec(resolve(root, file), file) : BUILT_IN_SPEC;
  return async (state) => {
    const claims = findClaims(state.last_reply);
    const reply = await ask(state, claims, spec, settings).catch((error: unknown) => ({ outage: messageOf(error) }));
    return judgementOf(reply, claims, spec, settings);
  };
}

/** For hooks. Whatever goes wrong, a broken spec included, is an outage, which lets the agent stop. */
export async function judgeTurn(state: TurnState, settings: JudgeSettings = {}): Promise<Judgement> {
  return createJudge(settings).then(
    (answer) => answer(state),
    (error: unknown) =>
      judgementOf({ outage: oneLine(messageOf(error)) }, findClaims(state.last_reply), BUILT_IN_SPEC, settings),
  );
}

/** Where a turn stands. Throws a DonewhenError for a mistake in the state or the spec; an outage is an answer. */
export async function judge(state: TurnState, settings: JudgeSettings = {}): Promise<Judgement> {
  const flaw = flawIn(state);
  if (flaw) throw new DonewhenError(flaw);
  // A program's own base URL is as good as a flag.
  return (await createJudge({ chosenUrl: settings.baseUrl, ...settings }))(state);
}
