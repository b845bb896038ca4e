import { expect, test } from 'vitest';
import { BROKEN_SUM, SUM, SUM_TEST, sumProject } from '../support/project.js';
import { begin, idIn } from '../support/session.js';

const TEST = 'test/sum.test.mjs';
const EXCUSE = 'The failures are pre-existing and unrelated.';

test('a new failure is named first, and an old one costs one send-back a session', () => {
  const repo = sumProject().commit({ [TEST]: `${SUM_TEST}test('ancient', () => assert.fail());\n` });
  const session = begin(repo);
  repo.write({ 'src/sum.mjs': BROKEN_SUM });
  expect(session.stop(EXCUSE).toAgent.split('\n')[1]).toMatch(/^New failures.*: test\/sum.test.mjs › adds\.$/);
  repo.write({ 'src/sum.mjs': `${SUM}\n` });
  expect(session.stop(EXCUSE).toAgent).toMatch(/as before your change[\s\S]*2 ran, 1 failed/);
  const released = { blocked: false, toPerson: expect.stringMatching(/NOT DONE.*Failed before: .*ancient/) };
  expect(session.stop(EXCUSE)).toMatchObject(released);
  session.prompt();
  repo.write({ 'src/sum.mjs': `${SUM}\n\n` });
  expect(session.stop()).toMatchObject(released);
});

test('a flaky test is told to the person, and sends nobody back', () => {
  const flaky = `import fs from 'node:fs';
test('wobbles', () => assert.ok(fs.existsSync('../seen') || fs.writeFileSync('../seen', '')));\n`;
  const session = begin(sumProject().commit({ [TEST]: SUM_TEST + flaky }));
  session.repo.write({ 'src/sum.mjs': `${SUM}\n` });
  expect(session.stop('All tests pass.')).toMatchObject({
    blocked: false,
    toPerson: expect.stringMatching(/NOT DONE.*Flaky.*wobbles/),
  });
});

test('an agent is not nagged to run tests that the person skipped, or let it skip', () => {
  const skipped = SUM_TEST.replace("test('adds", "test.skip('adds");
  const found = begin(sumProject().commit({ [TEST]: skipped }));
  found.repo.write({ 'src/sum.mjs': `${SUM}\n` });
  expect([found.stop().blocked, found.stop().blocked]).toEqual([true, false]);
  const allowed = begin(sumProject());
  allowed.repo.write({ [TEST]: skipped });
  allowed.prompt(`approve ${idIn(allowed.stop().toAgent)}`);
  expect(allowed.stop()).toMatchObject({ blocked: false, toPerson: expect.stringContaining('no test ran') });
});

test('a test that was dropped from the source stays on the account of an agent that says NOT DONE', () => {
  const tests = `${SUM_TEST}import { modes } from '../src/modes.mjs';\nfor (const mode of modes) test(mode, () => assert.ok(sum(1, 1)));\n`;
  const repo = sumProject().commit({ [TEST]: tests, 'src/modes.mjs': "export const modes = ['on', 'off'];\n" });
  const first = begin(repo);
  repo.write({ 'src/modes.mjs': "export const modes = ['on', 'off'].slice(0, 1);\n" });
  expect(first.stop().toAgent).toContain('test-not-run');
  repo.write({ 'README.md': 'More.\n' });
  expect(first.stop('NOT DONE: stuck').blocked).toBe(false);
  const second = begin(repo, 'second');
  repo.write({ 'src/sum.mjs': `${SUM}\n` });
  expect(second.stop().toAgent).toContain('test-not-run');
});
