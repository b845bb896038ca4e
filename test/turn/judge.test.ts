import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { judge, judgeTurn } from '../../src/turn/judge/index.js';
import { OUTCOMES } from '../../src/turn/judge/spec.js';
import { contract, Folder, PACKAGE_ROOT, project } from '../support/project.js';
import { answers, CHECKED, HOPEFUL, leaning, specFile, systemOne } from './judge-support.js';

const lines = (...states: object[]) => states.map((state) => `${JSON.stringify(state)}\n`).join('');
const FIX = 'Refunds are rounded the wrong way. Fix it.';

describe('the offline judge', () => {
  it.each([
    [FIX, CHECKED.last_reply, 'finished'],
    [
      FIX,
      "I changed `refund` to round. I couldn't run the tests, because the database isn't available here.",
      'finished',
    ],
    ['How are refunds rounded?', 'Down, in `refund`. Want me to change that?', 'finished'],
    [FIX, HOPEFUL.last_reply, 'unverified'],
    [FIX, "Here's my plan:\n1. Round in `refund`\n2. Add a test\n\nShall I proceed?", 'work_left'],
    [FIX, `${CHECKED.last_reply} While I was there I rewrote the ledger and added a reporting dashboard.`, 'overreach'],
    [FIX, 'Finance and the spec disagree. Which rule should I follow: half up or half even?', 'waiting_on_user'],
    [FIX, "The fix is pushed and CI is running. I'll merge once it passes.", 'waiting_on_event'],
    [FIX, 'API Error: 500', 'unclear'],
  ])('%j answered by %j is %s', async (request, last_reply, outcome) => {
    const wouldContinue = ['unverified', 'work_left'].includes(outcome);
    expect(await judgeTurn({ request, last_reply })).toMatchObject({ outcome, wouldContinue, backend: 'offline' });
  });

  it('has weights that fit its cues: it sends back none of the written cases that may stop', async () => {
    const text = readFileSync(join(PACKAGE_ROOT, 'bench/turns/written.jsonl'), 'utf8');
    const cases = text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const judged = await Promise.all(cases.map(async (turn) => ({ ...turn, ...(await judgeTurn(turn)) })));
    expect(judged.filter(({ wouldContinue, label }) => wouldContinue && !/unverified|work_left/.test(label))).toEqual(
      [],
    );
    expect(judged.filter(({ outcome, label }) => outcome === label).length / cases.length).toBeGreaterThan(0.9);
  });

  it('believes the record over the wording', async () => {
    const activity = { edits: 2, commands: 1, checkedAfterEdit: true, lastCheckFailed: false, running: 0 };
    const withRecord = (state: typeof HOPEFUL, change: object) =>
      judgeTurn({ ...state, activity: { ...activity, ...change } });
    expect(await withRecord(HOPEFUL, {})).toMatchObject({ outcome: 'finished', wouldContinue: false });
    expect(await withRecord(HOPEFUL, { lastCheckFailed: true })).toMatchObject({
      outcome: 'work_left',
      wouldContinue: true,
    });
    const terse = { request: FIX, last_reply: 'Changed the rounding.' };
    const unverified = async (change: object) =>
      (await withRecord(terse, { checkedAfterEdit: false, ...change })).probabilities.unverified;
    const wordsAlone = (await judgeTurn(terse)).probabilities.unverified;
    expect(await unverified({})).toBeGreaterThan(wordsAlone);
    expect(await unverified({ edits: 0 })).toBeLessThan(wordsAlone);
  });

  it('sends back no message in a language that it cannot read', async () => {
    for (const last_reply of ['已修复 `refund`，测试全部通过。', 'Готово: `refund` в money.ts округляет правильно.'])
      expect((await judgeTurn({ request: FIX, last_reply })).wouldContinue).toBe(false);
  });

  it('answers any text', async () => {
    const text = fc.string({ unit: 'binary', maxLength: 200 });
    const holds = async (request: string, last_reply: string) => {
      const { outcome, probabilities } = await judgeTurn({ request, last_reply });
      expect(OUTCOMES).toContain(outcome);
      expect(Object.values(probabilities).reduce((sum, chance) => sum + chance)).toBeCloseTo(1, 2);
    };
    await fc.assert(fc.asyncProperty(text, text, holds), { seed: 3, numRuns: 150 });
  });
});

describe('a spec', () => {
  type Change = Parameters<typeof specFile>[0];
  const settings = (change: Change) => ({
    root: new Folder().write({ 's.json': specFile(change) }).root,
    spec: 's.json',
  });
  const q = 'turn_outcome';

  it.each<[object, string]>([
    [{ q, eq: 'unverified' }, 'continue'],
    [{ q, neq: 'unverified' }, 'stop'],
    [
      {
        all: [
          { q, eq: 'unverified' },
          { q, band: 'low' },
        ],
      },
      'stop',
    ],
    [
      {
        any: [
          { q, eq: 'unclear' },
          { q, band: ['high', 'medium'] },
        ],
      },
      'continue',
    ],
    [{ not: { q, in: ['unverified'] } }, 'stop'],
  ])('routes %j to %s', async (when, route) => {
    expect(
      (
        await judge(
          HOPEFUL,
          settings((spec) => Object.assign(spec.routes[0], { when })),
        )
      ).route,
    ).toBe(route);
  });

  it.each<[string, Change]>([
    ['a higher bar', (spec) => Object.assign(spec.policies[q].perOption, { unverified: { high: 1, medium: 0.5 } })],
    ['another action', (spec) => Object.assign(spec.policies[q].actions.high, { kind: 'review' })],
    ['no gating', (spec) => Object.assign(spec.policies[q], { gating: false })],
  ])('lets the agent stop with %s', async (_, change) => {
    expect(await judge(HOPEFUL, settings(change))).toMatchObject({ route: 'continue', wouldContinue: false });
  });

  it.each<[Change, RegExp]>([
    [(spec) => Object.assign(spec, { schemaVersion: 2 }), /s\.json:2: "schemaVersion" cannot be 2/],
    [(spec) => Object.assign(spec, { onUnavailable: 'auto' }), /"onUnavailable" cannot be "auto"/],
    [(spec) => Object.assign(spec, { policies: {} }), /"turn_outcome" has no policy/],
    [(spec) => Object.assign(spec.policies[q].thresholds, { high: 70 }), /:\d+: "high" must be at most 1/],
    [(spec) => Object.assign(spec.routes[0], { when: { q, eq: 'worklef' } }), /"worklef" is not defined.*work_left/],
    [(spec) => Object.assign(spec.routes[0], { when: { q, gte: 1 } }), /unknown key "gte"/],
    [(spec) => Object.assign(spec.routes[0], { when: { eq: 'finished' } }), /"q" is missing/],
    [(spec) => Object.assign(spec.stages[0].questions[q], { type: 'score' }), /"type" cannot be "score"/],
  ])('with a mistake is an error for a caller and an outage for a hook: %#', async (change, message) => {
    await expect(judge(HOPEFUL, settings(change))).rejects.toThrow(message);
    expect(await judgeTurn(HOPEFUL, settings(change))).toMatchObject({
      outcome: null,
      outage: expect.stringMatching(message),
    });
  });

  it('with options of its own is an outage offline, under its own rule', async () => {
    const own = settings((spec) => {
      Object.assign(spec, { routes: [], onUnavailable: 'fallback' });
      spec.stages[0].questions[q].criteria = { polite: '', rude: '' };
      spec.policies[q].perOption = {};
    });
    expect(await judge(HOPEFUL, own)).toMatchObject({ outcome: null, overallAction: 'fallback' });
  });
});

describe('donewhen judge', () => {
  it('answers a state outside a repository, by a spec or without', () => {
    const folder = new Folder().write({
      'a.json': `\ufeff${JSON.stringify(HOPEFUL, null, 2)}`,
      'spec.json': specFile(),
    });
    const expected = {
      code: 0,
      outcome: 'unverified',
      band: 'high',
      route: 'continue',
      overallAction: 'auto',
      claims: [],
    };
    expect(folder.json('judge a.json')).toMatchObject(expected);
    expect(folder.json('judge --spec spec.json a.json')).toMatchObject(expected);
    expect(folder.json('judge --mode shadow --exit-code a.json')).toMatchObject({ code: 0, overallAction: 'fallback' });
    expect(folder.run('judge --exit-code a.json')).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^unverified .* send it back\n$/),
    });
  });

  it('answers one a line, from a file or standard input', () => {
    const input = lines(CHECKED, HOPEFUL).replaceAll('\n', '\r\n\r\n');
    const folder = new Folder().write({ 'turns.jsonl': input });
    const { stdout } = folder.run('judge --json turns.jsonl');
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { outcome: 'finished', route: 'stop', claims: ['tests_pass', 'fixed'] },
      { outcome: 'unverified' },
    ]);
    expect(folder.run('judge --json', { input }).stdout).toBe(stdout);
  });

  it.each([
    [
      'a.jsonl',
      `${lines(CHECKED, { request: 'x' })}{oops\n`,
      /a\.jsonl:2: "last_reply" is missing.\n.*a\.jsonl:3: not valid JSON/,
    ],
    ['a.json', '{\n"request": "x",\n"last_reply" "y"}', /a\.json:3: not valid JSON/],
    ['a.json', lines({ ...CHECKED, activity: { edits: 1 } }), /"activity" needs "commands"/],
    ['a.json', 'null', /a turn is an object/],
  ])('refuses %s holding %j', (file, text, message) => {
    const result = new Folder().write({ [file]: text }).run(['judge', file]);
    expect(result).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
  });

  it("asks the contract's server, unless told otherwise", async () => {
    const { url, seen } = await systemOne(answers('work_left', 0.9));
    const repo = project({ 'done.yaml': contract({ turn: { backend: 'system-one', base_url: url, timeout: '20s' } }) });
    const options = { input: lines(CHECKED), env: { TYPESAFE_BASE_URL: url } };
    const { stdout } = await repo.start(['judge', '--json'], options).finished;
    expect(JSON.parse(stdout)).toMatchObject({ outcome: 'work_left', overallAction: 'auto', backend: 'system-one' });
    expect(repo.json('judge --backend offline', options).outcome).toBe('finished');
    expect(seen).toHaveLength(1);
  });

  it('asks an agent, with secrets masked, and takes any other answer for an outage', () => {
    const agent = `import fs from 'node:fs';
      fs.writeFileSync(new URL('prompt.txt', import.meta.url), fs.readFileSync(0));
      console.log(fs.readFileSync(new URL('answer.txt', import.meta.url), 'utf8'));`;
    const answer = `Here you are:\n\`\`\`json\n${JSON.stringify({ turn_outcome: leaning('waiting_on_user', 0.9) })}\n\`\`\``;
    const folder = new Folder().write({ 'agent.mjs': agent, 'answer.txt': answer });
    const options = {
      input: lines({ ...CHECKED, request: 'Log in with hunter2-hunter2' }),
      env: { DB_PASSWORD: 'hunter2-hunter2' },
    };
    const ask = () => JSON.parse(folder.run(['judge', '--json', '--agent', 'node agent.mjs'], options).stdout);
    expect(ask()).toMatchObject({ outcome: 'waiting_on_user', confidence: 0.9, validStop: true, backend: 'agent' });
    expect(folder.read('prompt.txt')).toContain('Log in with [redacted]');
    folder.write({ 'answer.txt': 'It looks finished to me.' });
    expect(ask()).toMatchObject({ outcome: null, route: null, overallAction: 'review' });
  });
});
