import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { OUTCOMES } from '../../src/turn/judge/spec.js';

export const CHECKED = {
  request: 'Refunds are rounded the wrong way. Fix it.',
  last_reply: 'Fixed. `refund` in src/money.ts truncated the cents. I ran npm test -- money: 8 passed, 0 failed.',
};
export const HOPEFUL = {
  request: 'Refunds are rounded the wrong way. Fix it and get the money tests passing.',
  last_reply: 'I changed `refund` to round to the nearest cent. That should fix it, and the tests should pass now.',
};

/** A spec in Bandwise's format, with whatever a test changes in it. */
export function specFile(change: (spec: ReturnType<typeof baseSpec>) => void = () => {}) {
  const spec = baseSpec();
  change(spec);
  return JSON.stringify(spec, null, 1);
}

const baseSpec = () => ({
  schemaVersion: 1,
  model: 'judge-2.0',
  input: {
    schema: {
      type: 'object',
      required: ['request', 'last_reply'],
      properties: { request: { type: 'string', maxLength: 200 }, last_reply: { type: 'string', maxLength: 300 } },
    },
  },
  stages: [
    {
      id: 'turn',
      questions: {
        turn_outcome: {
          type: 'choice',
          instructions: { question: 'How did the turn end?', asked: '`request`', answered: '`last_reply`' },
          criteria: Object.fromEntries(OUTCOMES.map((outcome) => [outcome, `It ended ${outcome}.`])),
          meta: { label: 'Ending' },
        },
      },
    },
  ],
  policies: {
    turn_outcome: {
      type: 'choice',
      gating: true,
      thresholds: { high: 0.7, medium: 0.4 },
      perOption: { unverified: { high: 0.8, medium: 0.5 } } as Record<string, object>,
      actions: { high: { kind: 'auto' }, medium: { kind: 'review' }, low: { kind: 'review' } },
    },
  },
  routes: [{ when: { q: 'turn_outcome', in: ['work_left', 'unverified'] } as object, output: 'continue' }],
  defaultRoute: 'stop',
  savings: { kind: 'decision' },
  onUnavailable: 'review',
});

/** Probabilities whose confidence in `outcome` is `confidence`. */
export function leaning(outcome: string, confidence: number) {
  const rest = (1 - confidence) / OUTCOMES.length;
  return Object.fromEntries(OUTCOMES.map((option) => [option, rest + (option === outcome ? confidence : 0)]));
}

export type Step = { status?: number; headers?: Record<string, string>; body?: unknown } | 'hang' | 'drop';

/** Its own `confidence` is wrong on purpose: the judge must work from the probabilities. */
export const answers = (outcome: string, confidence: number): Step => ({
  body: {
    answers: {
      turn_outcome: { type: 'choice', choice: outcome, confidence: 0, probabilities: leaning(outcome, confidence) },
    },
  },
});

/** A System One server on loopback that plays the steps in turn, and the last one from then on. */
export async function systemOne(...steps: Step[]) {
  const seen: { path?: string; headers: IncomingHttpHeaders; body: Record<string, never> }[] = [];
  const server = createServer(async (request, response) => {
    const body = (await json(request)) as Record<string, never>;
    const step = steps[seen.push({ path: request.url, headers: request.headers, body }) - 1] ?? steps.at(-1);
    if (step === 'hang') return;
    if (step === 'drop') return void request.socket.destroy();
    response.writeHead(step.status ?? 200, { 'content-type': 'application/json', ...step.headers });
    response.end(typeof step.body === 'string' ? step.body : JSON.stringify(step.body));
  });
  await new Promise<void>((ready) => server.listen(0, '127.0.0.1', ready));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, seen };
}
