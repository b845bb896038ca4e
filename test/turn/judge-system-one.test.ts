import { afterEach, describe, expect, it, vi } from 'vitest';
import { endpointFor } from '../../src/turn/judge/endpoint.js';
import { type JudgeSettings, judgeTurn } from '../../src/turn/judge/index.js';
import { Folder } from '../support/project.js';
import { answers, CHECKED, HOPEFUL, type Step, specFile, systemOne } from './judge-support.js';

const KEY = 'key-of-the-person';
const OUTAGE = {
  outcome: null,
  band: 'low',
  route: null,
  overallAction: 'review',
  wouldContinue: false,
  validStop: false,
};

afterEach(() => vi.unstubAllEnvs());

async function ask(steps: Step[], settings: JudgeSettings = {}, state = HOPEFUL) {
  const { url, seen } = await systemOne(...steps);
  vi.stubEnv('TYPESAFE_BASE_URL', url);
  vi.stubEnv('TYPESAFE_API_KEY', KEY);
  return { seen, judgement: await judgeTurn(state, { backend: 'system-one', timeoutMs: 20_000, ...settings }) };
}

describe('bands and routes', () => {
  it.each([
    ['work_left', 0.7, 'high', 'continue', 'auto', true, false],
    ['work_left', 0.69, 'medium', 'continue', 'review', false, false],
    ['work_left', 0.39, 'low', 'continue', 'review', false, false],
    ['unverified', 0.79, 'medium', 'continue', 'review', false, false],
    ['unverified', 0.8, 'high', 'continue', 'auto', true, false],
    ['unverified', 0.45, 'low', 'continue', 'review', false, false],
    ['overreach', 0.75, 'medium', 'stop', 'review', false, false],
    ['overreach', 1, 'high', 'stop', 'auto', false, false],
    ['finished', 0.9, 'high', 'stop', 'auto', false, false],
    ['unclear', 0.9, 'high', 'stop', 'auto', false, false],
    ['waiting_on_user', 0.7, 'high', 'stop', 'auto', false, true],
    ['waiting_on_event', 0.9, 'high', 'stop', 'auto', false, true],
    ['waiting_on_event', 0.6, 'medium', 'stop', 'review', false, false],
  ])('%s at %d', async (outcome, confidence, band, route, overallAction, wouldContinue, validStop) => {
    const { judgement } = await ask([answers(outcome, confidence)]);
    expect(judgement).toMatchObject({ outcome, confidence, band, route, overallAction, wouldContinue, validStop });
    expect(judgement.reason !== undefined).toBe(wouldContinue);
  });

  it.each([
    [{ choice: 'work_left', confidence: 0.9 }, 0.9, 'high'],
    [{ choice: 'work_left', confidence: 0.5 }, 0.5, 'medium'],
    [{ probabilities: { work_left: 0.5 } }, 0.4167, 'medium'],
  ])('takes what %j leaves out for doubt', async (turn_outcome, confidence, band) => {
    const { judgement } = await ask([{ body: { answers: { turn_outcome } } }]);
    expect(judgement).toMatchObject({ outcome: 'work_left', confidence, band });
  });

  it('in shadow falls back, and still says what it would do', async () => {
    const { judgement } = await ask([answers('work_left', 1)], { mode: 'shadow' });
    expect(judgement).toMatchObject({ route: 'continue', overallAction: 'fallback', wouldContinue: true });
    expect((await ask([{ status: 401 }], { mode: 'shadow' })).judgement.overallAction).toBe('fallback');
  });
});

describe('the request', () => {
  it("holds the spec's model and question, and only the fields that it names, masked and then cut", async () => {
    const { root } = new Folder().write({ 'spec.json': specFile() });
    const token = `ghp_${'a1'.repeat(18)}`;
    const activity = { edits: 1, commands: 0, checkedAfterEdit: false, lastCheckFailed: false, running: 0 };
    const last_reply = `Start. ${'x'.repeat(130)} ${token} ${'😀'.repeat(500)} The end.`;
    const state = { request: `Use ${KEY}`, last_reply, activity, other: 'private' };
    const { seen } = await ask([answers('finished', 1)], { root, spec: 'spec.json' }, state);
    const [{ path, headers, body }] = seen;
    expect([path, headers.authorization, body.model]).toEqual(['/v1/systemone', `Bearer ${KEY}`, 'judge-2.0']);
    const { meta: _, ...question } = JSON.parse(specFile()).stages[0].questions.turn_outcome;
    expect(body.questions).toEqual({ turn_outcome: question });
    expect(body.state).toEqual({
      request: 'Use [redacted]',
      last_reply: expect.stringMatching(/^Start\. x+ \[redacted\n\[…\]\n😀+ The end\.$/u),
    });
    expect(Object.values<string>(body.state)[1].length).toBeLessThanOrEqual(300);
  });

  it.each([
    ['Log in with password=hunter2hunter2.', 'Log in with password=[redacted].'],
    ['{"apiKey": "zzzz9999yyyy8888"}', '{"apiKey": "[redacted]"}'],
    ['DB_PASSWORD: s3cret-s3cret is set', 'DB_PASSWORD: [redacted] is set'],
    ['const token = decodeBase64(header);', 'const token = decodeBase64(header);'],
  ])('masks a secret by its name: %s', async (request, sent) => {
    const { seen } = await ask([answers('finished', 1)], {}, { request, last_reply: 'Done.' });
    expect(seen[0].body.state).toMatchObject({ request: sent });
  });

  it('gives no key to a local server that only the contract names', async () => {
    const local = await systemOne(answers('finished', 1));
    const { seen, judgement } = await ask([{ status: 500 }], { baseUrl: `${local.url}/v1/`, model: 'local' }, CHECKED);
    expect(judgement).toMatchObject({ outcome: 'finished', claims: ['tests_pass', 'fixed'] });
    expect([seen, local.seen[0].path, local.seen[0].body.model]).toEqual([[], '/v1/systemone', 'local']);
    expect(JSON.stringify(local.seen)).not.toContain(KEY);
  });

  it('follows no redirect', async () => {
    const elsewhere = await systemOne(answers('finished', 1));
    const { judgement } = await ask([{ status: 307, headers: { location: `${elsewhere.url}/v1/systemone` } }]);
    expect([judgement.outcome, elsewhere.seen]).toEqual([null, []]);
  });

  const OTHER = 'https://models.example';
  it.each([
    [{}, { TYPESAFE_API_KEY: KEY }, { url: 'https://api.typesafe.ai', key: KEY }],
    [{}, {}, { outage: 'TYPESAFE_API_KEY is not set' }],
    [{ baseUrl: OTHER }, { TYPESAFE_API_KEY: KEY }, { outage: expect.stringContaining('gets nothing') }],
    [{ baseUrl: 'http://api.typesafe.ai' }, { TYPESAFE_API_KEY: KEY }, { outage: expect.any(String) }],
    [{ baseUrl: 'http://localhost.example' }, {}, { outage: expect.stringContaining('gets nothing') }],
    [{ baseUrl: OTHER }, { TYPESAFE_API_KEY: KEY, TYPESAFE_BASE_URL: `${OTHER}/` }, { url: OTHER, key: KEY }],
    [{ chosenUrl: OTHER }, { TYPESAFE_API_KEY: KEY }, { url: OTHER, key: KEY }],
    [{ baseUrl: 'http://[::1]:8080' }, { TYPESAFE_API_KEY: KEY }, { url: 'http://[::1]:8080' }],
    [{ chosenUrl: 'localhost:8080' }, {}, { outage: expect.stringContaining('HTTP') }],
  ])('chooses where to go for %j with %j', (choice, env, endpoint) =>
    expect(endpointFor(choice, env)).toEqual(endpoint),
  );
});

describe('errors', () => {
  it.each([408, 429, 500, 529])('tries again after %d', async (status) => {
    const { seen, judgement } = await ask([{ status, headers: { 'retry-after-ms': '1' } }, answers('unverified', 0.9)]);
    expect([seen.length, judgement.wouldContinue]).toEqual([2, true]);
  });

  it('tries again after a dropped connection', async () => {
    expect((await ask(['drop', answers('finished', 1)])).judgement.outcome).toBe('finished');
  });

  it.each<[Step, number, string]>([
    [{ status: 400, body: { detail: 'max_tokens_exceeded' } }, 1, '400 max_tokens_exceeded'],
    [{ status: 401, body: { error: `bad key ${KEY}` } }, 1, '401 bad key [redacted]'],
    [{ status: 413, body: { detail: 'too large' } }, 1, '413'],
    [{ status: 415, body: { detail: 'not JSON' } }, 1, '415'],
    [{ status: 422, body: { detail: [{ loc: ['body', 'model'], msg: 'unknown' }] } }, 1, '422 model: unknown'],
    [{ status: 529, headers: { 'retry-after': '0' }, body: { error: 'overloaded' } }, 3, '529 overloaded'],
    [{ body: '<html>' }, 1, 'no usable probabilities'],
    [{ body: null }, 1, 'no usable probabilities'],
    [{ body: { answers: { turn_outcome: { probabilities: { maybe: 1 } } } } }, 1, 'no usable probabilities'],
    [{ body: { answers: { turn_outcome: { probabilities: { work_left: '1' } } } } }, 1, 'no usable probabilities'],
  ])('%j is an outage', async (step, attempts, cause) => {
    const { seen, judgement } = await ask([step]);
    expect(judgement).toMatchObject({ ...OUTAGE, outage: expect.stringContaining(cause) });
    expect(seen).toHaveLength(attempts);
  });

  it.each<Step>(['hang', { status: 429, headers: { 'retry-after': '50' } }])(
    'ends %j at its deadline',
    async (step) => {
      const { judgement } = await ask([step], { timeoutMs: 300 });
      expect(judgement).toMatchObject({ ...OUTAGE, outage: expect.stringContaining('no answer in 0.3s') });
    },
  );

  it("ends with the caller's signal", async () => {
    expect((await ask(['hang'], { signal: AbortSignal.timeout(50) })).judgement).toMatchObject(OUTAGE);
  });
});
