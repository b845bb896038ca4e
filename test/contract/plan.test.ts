import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readPlan } from '../../src/contract/plan.js';
import { DonewhenError } from '../../src/system/errors.js';
import { project } from '../support/project.js';
import { fixture } from '../support/session.js';

const PLAN = fixture('contracts/PLAN.md');
const read = (text: string) =>
  JSON.parse(JSON.stringify(readPlan(text, 'PLAN.md'), (key, value) => (key === 'line' ? undefined : value)));
const planned = (e2e: string) => project({ 'PLAN.md': PLAN, 'e2e.mjs': e2e });

test('reads every part of a plan', () => {
  expect(read(PLAN)).toMatchObject({
    goal: 'Empty carts expire, so that stock is freed.',
    criteria: [{ id: 'finish-line', observe: '2 passed (idle, revived). Exits 0.' }],
    checks: [{ id: 'finish-line', run: 'node e2e.mjs', failsBefore: true, expect: { exit: [0], passed: 2 } }],
    changes: { planned: [['src/cart.mjs', 'src/api/order.mjs', '**/jobs.mjs']] },
    antiGoals: ['A cart in checkout expires'],
    dependencies: { planned: [] },
  });
});

test.each([
  ['bold labels in a list', (text) => text.replace(/^(Finish line|Expected|Written before code|New):/gm, '- **$1:**')],
  [
    'other letter case',
    (text) => text.replace(/^(## .*|Finish line:|Expected:|New: none)/gm, (found) => found.toUpperCase()),
  ],
  ['check boxes and numbers', (text) => text.replace('- src', '1. [x] src').replace('- update', '2. [ ] update')],
  ['spacing', (text) => text.replaceAll('\n', '  \n').replace('line: ', 'line :   ').replace('## Steps', '##  Steps')],
  ['a code block', (text) => text.replace('`node e2e.mjs`', '\n```sh\n$ node e2e.mjs\n```')],
  ['a comment', (text) => `<!--\nFinish line: \`old\`\n-->\n${text}`],
  ['an example in a code block', (text) => `${text}\n\`\`\`\nFinish line: \`example\`\n\`\`\`\n`],
])('%s changes nothing', (_, restyle) => {
  expect(read(restyle(PLAN))).toEqual(read(PLAN));
});

const block = (...lines: string[]) => `Finish line:\n\`\`\`sh\n${lines.join('\n')}\n\`\`\``;

test.each([
  [block('true  # unit', 'false  # e2e'), 'NOT_DONE'],
  [block('false', 'rm x || true'), 'NOT_DONE'],
  [block('false && true', 'true'), 'NOT_DONE'],
  [block('for n in 1 2; do', '  test $n -gt 0', 'done', 'cd . && \\', '  true'), 'DONE'],
  ['Finish line: `true` and then `false`', 'NOT_DONE'],
  ['Finish line: `true` (see `docs/e2e.md`)', 'DONE'],
  ['Finish lines:\n- `true`\n- `false` for the slow ones', 'NOT_DONE'],
  ['Finish line 1: `true`\nFinish line (e2e): `false`', 'NOT_DONE'],
  ['Finish line: `false`\nExpected: exits 1 today, exits 0 after the fix', 'NOT_DONE'],
  ['Finish line: `false`\nExpected: exits 1 today.', 'NOT_DONE'],
  ['Finish line: `echo 2 passed`\nExpected:\n- 3 passed', 'NOT_DONE'],
  ['Finish line: `echo x1`\nExpected: stdout matches /^v\\d/', 'NOT_DONE'],
  ['Finish line: `echo v1`\nExpected: stdout matches /^v\\d/', 'DONE'],
])('%j is %s', (text, verdict) => {
  const report = project({ 'PLAN.md': text }).json('check PLAN.md');
  expect([report.error, report.verdict]).toEqual([undefined, verdict]);
});

test('reads named dependencies, exit codes and printed text', () => {
  const plan = read(
    'Finish line: `x`\nExpected: prints "refused" and exits with code 3\n## Dependencies\nNew: zod (for input), date-fns.',
  );
  expect(plan.checks[0].expect).toEqual({
    exit: [3],
    output: [{ stream: 'stdout', test: 'contains', value: 'refused' }],
  });
  expect(plan.dependencies.planned).toEqual(['zod', 'date-fns']);
});

test.each([
  ['# Plan\n## Done when\nIt works.', 'PLAN.md:3: the plan has no finish line'],
  ['Finish line: `x`\nExpected: exits 1, exits 0', 'PLAN.md:2: "Expected:" gives more than one exit code'],
  ['\nFinish line: run the tests', 'PLAN.md:2: the finish line has no command'],
])('%j is refused', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test('the expected result is enforced', () => {
  expect(planned('console.log("1 passed")').json('check PLAN.md').checks[0]).toMatchObject({
    status: 'failed',
    message: 'expected 2 passed, but 1 did',
  });
});

test('a changed file that the steps do not list is for review', () => {
  const repo = planned('console.log("1 passed")').write({
    'e2e.mjs': 'console.log("2 passed")',
    'src/cart.mjs': '',
    'lib/jobs.mjs': '',
  });
  const { findings } = repo.replace('PLAN.md', '- src', '- [x] src').write({ 'notes.txt': '' }).json('check PLAN.md');
  expect(findings.filter(({ rule }) => rule === 'unplanned-change')).toMatchObject([
    { path: 'e2e.mjs', level: 'review' },
    { path: 'notes.txt' },
  ]);
});

test('shuffled and cut lines give a plan or an error, never a crash', () => {
  const line = fc
    .tuple(fc.constantFrom(...PLAN.split('\n'), '```', '<!--'), fc.nat(60))
    .map(([text, length]) => text.slice(0, length));
  fc.assert(
    fc.property(fc.array(line, { maxLength: 30 }), (lines) => {
      try {
        expect(read(lines.join('\n')).checks[0].run).not.toBe('');
      } catch (error) {
        expect(error).toBeInstanceOf(DonewhenError);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
