import fc from 'fast-check';
import { expect, test } from 'vitest';
import { freshRequest } from '../../src/gate/session/record.js';
import { decideStop, planStop, spend } from '../../src/gate/stop/decision.js';
import { exitLineOf } from '../../src/gate/stop/exit-line.js';

const report = (parts = {}) => ({ verdict: 'NOT_DONE', criteria: [], checks: [], findings: [], ...parts });
const check = (status: string, cause: string) => report({ checks: [{ id: 'tests', status, cause }] });
const finding = (more = {}) => ({ id: 'k3f9a2', rule: 'test-skipped', level: 'block', approved: false, ...more });

const REPORTS = {
  none: undefined,
  done: report({ verdict: 'DONE', findings: [finding({ level: 'review' }), finding({ approved: true })] }),
  failed: check('failed', 'exit-code'),
  timedOut: check('unverified', 'timed-out'),
  noTool: check('unverified', 'missing-program'),
  deadline: check('unverified', 'interrupted'),
  notRun: check('unverified', 'not-run'),
  wish: report({ criteria: [{ id: 'tidy', status: 'unverified', checks: [] }] }),
  old: report({ checks: [{ id: 'tests', status: 'failed', cause: 'exit-code', failedBefore: true }] }),
  oldAndNew: report({
    checks: [true, false].map((failedBefore) => ({ status: 'failed', cause: 'exit-code', failedBefore })),
  }),
  flaky: check('unverified', 'flaky'),
  finding: report({ findings: [finding()] }),
};

const factsOf = ({ request = {}, ...facts }) => ({
  pausing: false,
  changed: true,
  task: 'none',
  ...facts,
  request: { ...freshRequest(), ...request },
});

test.each([
  [{ changed: false }, 'none', 'nothing', 'allow quiet'],
  [{ changed: false }, 'done', 'nothing', 'allow quiet'],
  [{ changed: false }, 'failed', 'nothing', 'allow recalled'],
  [{ changed: false, task: 'evaluated' }, 'failed', 'nothing', 'allow recalled'],
  [{ changed: false, task: 'unevaluated' }, 'failed', 'everything', 'send-back not-done'],
  [{ pausing: true, task: 'unevaluated' }, 'failed', 'nothing', 'allow quiet'],
  [{}, 'done', 'everything', 'allow done'],
  [{}, 'failed', 'everything', 'send-back not-done'],
  [{}, 'timedOut', 'everything', 'send-back not-done'],
  [{}, 'finding', 'everything', 'send-back not-done'],
  [{}, 'noTool', 'everything', 'allow unmendable'],
  [{}, 'deadline', 'everything', 'allow unmendable'],
  [{}, 'wish', 'everything', 'allow unmendable'],
  [{ request: { sendBacks: 4 } }, 'failed', 'everything', 'send-back not-done'],
  [{ request: { sendBacks: 5 } }, 'failed', 'everything', 'allow out-of-budget'],
  [{ changed: false, request: { sendBacks: 1 } }, 'failed', 'nothing', 'send-back reminder'],
  [{ changed: false, request: { sendBacks: 2, reminders: 1 } }, 'failed', 'nothing', 'allow no-progress'],
  [{ changed: false, request: { sendBacks: 1, released: true } }, 'failed', 'nothing', 'allow recalled'],
  [{ exitLine: 'NOT DONE: stuck' }, 'notRun', 'guards', 'allow admitted'],
  [{ exitLine: 'NOT DONE: stuck', changed: false, request: { sendBacks: 1 } }, 'failed', 'nothing', 'allow admitted'],
  [{ exitLine: 'NOT DONE: stuck' }, 'finding', 'guards', 'send-back exit-questioned'],
  [{ exitLine: 'NOT DONE: needs approve k3f9a2' }, 'finding', 'guards', 'allow admitted'],
  [{ exitLine: 'NOT DONE: stuck', task: 'evaluated' }, 'notRun', 'guards', 'send-back exit-questioned'],
  [
    { exitLine: 'NOT DONE: stuck', task: 'evaluated', request: { exitQuestioned: true } },
    'finding',
    'guards',
    'allow admitted',
  ],
  [{ shared: 'theirs' }, 'failed', 'everything', 'allow shared'],
  [{ shared: 'theirs' }, 'finding', 'everything', 'send-back not-done'],
  [{ shared: 'unclear' }, 'failed', 'everything', 'send-back not-done'],
  [{ shared: 'unclear', request: { sendBacks: 1 } }, 'failed', 'everything', 'allow shared'],
  [{}, 'old', 'everything', 'send-back old-failures'],
  [{ oldFailuresRaised: true }, 'old', 'everything', 'allow failed-before'],
  [{ oldFailuresRaised: true, changed: false, request: { sendBacks: 1 } }, 'old', 'nothing', 'allow failed-before'],
  [{ oldFailuresRaised: true }, 'oldAndNew', 'everything', 'send-back not-done'],
  [{}, 'flaky', 'everything', 'allow unmendable'],
  [{ sourceAwaited: true }, 'notRun', 'guards', 'allow source-missing'],
  [{ sourceAwaited: true }, 'finding', 'guards', 'send-back not-done'],
  [{ objections: ['deployed'] }, 'done', 'everything', 'send-back claim'],
  [{ objections: ['deployed'], changed: false }, 'none', 'nothing', 'send-back claim'],
  [{ objections: ['deployed'], request: { challenged: ['deployed'] } }, 'done', 'everything', 'allow done'],
  [{ objections: ['deployed'], exitLine: 'NOT DONE: stuck' }, 'notRun', 'guards', 'allow admitted'],
  [{ judged: 'unfinished' }, 'done', 'everything', 'send-back judge'],
  [{ judged: 'unfinished', resumed: true }, 'done', 'everything', 'allow done'],
  [{ judged: 'unfinished' }, 'flaky', 'everything', 'allow unmendable'],
  [{ judged: 'waiting' }, 'failed', 'everything', 'allow waiting'],
  [{ judged: 'waiting' }, 'finding', 'everything', 'send-back not-done'],
])('%j with a report of %s: run %s, then %s', (given, name, work, decision) => {
  const { action, why } = decideStop(factsOf(given), REPORTS[name], 5);
  expect([planStop(factsOf(given)), `${action} ${why}`]).toEqual([work, decision]);
});

test('no run of stops exceeds the budget, or calls open work done', () => {
  const stop = fc.record({
    changed: fc.boolean(),
    task: fc.constantFrom('none', 'unevaluated', 'evaluated'),
    exitLine: fc.constantFrom(undefined, 'NOT DONE: stuck'),
    objections: fc.subarray(['deployed', 'fixed']),
    judged: fc.constantFrom(undefined, 'unfinished', 'waiting'),
    oldFailuresRaised: fc.boolean(),
    sourceAwaited: fc.constantFrom(false, false, false, true),
    name: fc.constantFrom(...Object.keys(REPORTS)),
  });
  fc.assert(
    fc.property(fc.array(stop, { minLength: 10, maxLength: 40 }), fc.nat(12), (stops, budget) => {
      let request = freshRequest();
      const reasons: string[] = [];
      for (const { name, ...given } of stops) {
        const facts = factsOf({ ...given, request });
        const decision = decideStop(facts, REPORTS[name], budget);
        if (decision.why === 'done') expect(name).toBe('done');
        if (decision.why === 'waiting') expect(name).not.toBe('finding');
        if (decision.action === 'send-back') reasons.push(decision.why);
        request = spend(request, decision, planStop(facts) !== 'nothing', facts.objections);
      }
      expect(reasons.length).toBeLessThanOrEqual(budget);
      expect(reasons.lastIndexOf('judge')).toBeLessThanOrEqual(0);
      expect(reasons.filter((why) => why === 'claim').length).toBeLessThanOrEqual(2);
    }),
    { seed: 1 },
  );
});

test('a claim that is taken back does not bring up checks that failed in an earlier request', () => {
  const facts = factsOf({ changed: false, objections: ['tests_pass'] });
  const request = spend(facts.request, decideStop(facts, REPORTS.failed, 5), false, facts.objections);
  expect([request.sendBacks, decideStop(factsOf({ changed: false, request }), REPORTS.failed, 5).why]).toEqual([
    1,
    'recalled',
  ]);
});

test.each([
  ['NOT DONE: stuck', true],
  ['Summary.\r\n\r\n**NOT DONE**: stuck', true],
  ['- ⚠️ NOT DONE: stuck', true],
  ['It was NOT DONE: now it is.', false],
  ['Not done: the optional docs', false],
  ['> NOT DONE: a quotation', false],
  ['Before:\n```\nNOT DONE: stuck\n```\nFixed since.', false],
  ['donewhen · against a1b2c3d\n\nNOT DONE: 1 check failed\n\nFixed since.', false],
])('%j is an exit: %s', (message, isExit) => {
  expect(exitLineOf(message) !== undefined).toBe(isExit);
});
