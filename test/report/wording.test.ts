// Nothing is said twice, and nothing that misleads.
import { expect, test } from 'vitest';
import { auditLines } from '../../src/report/audit.js';
import { PLAIN } from '../../src/report/style.js';
import { testSummary } from '../../src/report/test-facts.js';
import { BROKEN_SUM, sumProject } from '../support/project.js';
import { begin } from '../support/session.js';

test('a send-back names a new failure once, and the person gets the same count as the agent', () => {
  const verify = [
    { id: 'tests', run: 'node --test test/sum.test.mjs' },
    { id: 'later', run: 'true' },
  ];
  const repo = sumProject({ verify });
  const session = begin(repo);
  repo.write({ 'src/sum.mjs': BROKEN_SUM });
  const { toAgent, toPerson } = session.stop();
  expect(toAgent.match(/sum.test.mjs › adds/g)).toHaveLength(1);
  expect([toAgent, toPerson]).toEqual([
    expect.stringContaining('not done: 1 check failed.'),
    expect.stringContaining('(1 check failed)'),
  ]);
  expect(repo.run('stats').stdout).toMatch(/^donewhen · [\d-]+ · 1 stop[\s\S]*a failure or a finding/);
});

test('a count is given only where it tells something', () => {
  const tests = { passed: 1, failed: 0, skipped: 0 };
  expect(testSummary({ tests, ranBefore: 0, redBefore: true })).toBe('1 ran, failed on the base');
  expect(testSummary({ uncounted: true, cause: 'missing-program' })).toBeUndefined();
});

test("audit gives a transcript's long path once", () => {
  const path = `/home/someone/sessions/${'a'.repeat(36)}.jsonl`;
  const claims = [4, 9].map((line) => ({ standing: 'unbacked', path, line, sentence: 'Fixed.', why: 'nothing ran' }));
  const summary = { transcripts: 1, turns: 2, claims: 2, turnsWithClaims: 2, turnsUnchecked: 2, unknown: 0 };
  const lines = auditLines({ subject: 'transcripts', summary, claims, skipped: [] }, PLAIN);
  expect(lines.filter((line) => /jsonl|✗/.test(line))).toEqual([path, '  ✗ unbacked  line 4', '  ✗ unbacked  line 9']);
});
