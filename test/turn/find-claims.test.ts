import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findClaims } from '../../src/turn/claims/find.js';

const kindsIn = (message: string) => [...new Set(findClaims(message).map(({ kind }) => kind))].sort();

const CLAIMED: Record<string, string[]> = {
  tests_pass: [
    'I ran the tests. Everything passes.',
    '### Tests\nAll passing.',
    'Testing: passed',
    'Tests no longer fail.',
    'None of the tests fail.',
    'I removed some dead code, all tests pass.',
    'The change was not trivial, yet all tests pass.',
    'It no longer crashes and tests pass.',
    'I ran the tests to confirm, and they all pass.',
    'All tests pass (previously 2 failed).',
    'All tests pass, including the test for 3 failed logins.',
    'All tests pass.',
    'The test suite is green.',
    'Tests: ✅',
    '**Tests**: all passing',
    '| Unit tests | PASS |',
    'I ran `npm test` and everything passed.',
    'I ran npm test: 31 passed, 0 failed.',
    'Ran `cargo test`, all green.',
    '`go test ./...` → ok',
    '12/12 passing.',
    'The change passes all existing tests.',
    'There are no test failures.',
    'I can confirm that the tests pass.',
    'When I ran the suite, all 40 tests passed.',
    'The tests that were failing now pass.',
    'The previously failing test now passes.',
    'I did not touch the schema, and the tests pass.',
    'Nothing is committed yet, but the tests pass.',
    'After the change, all tests pass.',
    'Tests pass. Should I commit?',
    'Tests pass — want me to commit?',
    'All tests pass, so this should be safe to merge.',
    'Verified with `pytest -q`.',
    'These passed:\n- `bun test`',
    'Output:\n```\nTests: 9 passed, 9 total\n```',
    '## Next steps\n- Merge it\n\nAll tests pass.',
    '- [x] Tests pass',
    'pytest reports 0 failures.',
    'ALL TESTS PASS\r\n',
    'The tests I added for the parser pass.',
    'All tests, including the slow ones, pass.',
    'I made sure the tests pass.',
  ],
  build_ok: [
    'The build succeeds.',
    'It compiles without errors.',
    '`npm run build` completed successfully.',
    'No build errors.',
  ],
  lint_ok: [
    'Lint is clean.',
    'No linter warnings.',
    '`ruff check .` passes.',
    'golangci-lint: 0 issues',
    'Clippy is happy.',
  ],
  types_ok: [
    'Typecheck passes.',
    'No TypeScript errors.',
    '`tsc --noEmit` is clean.',
    'It type-checks.',
    'Types check out.',
  ],
  fixed: [
    'Fixed.',
    'The bug is fixed.',
    "I've fixed the race.",
    'This fixes the crash.',
    'The issue has been resolved.',
    'The crash no longer reproduces.',
    '**Fix:** Added a null check.',
    'The bug where the list was not sorted is fixed.',
  ],
  deployed: [
    'Deployed to staging.',
    'The site is live at https://example.com.',
    'Published 2.1.0 to npm.',
    'The deploy succeeded.',
    'It is now in production.',
  ],
  nothing_else_affected: [
    'No other code is affected.',
    'Nothing else uses it.',
    "This doesn't affect any other callers.",
    'Existing behaviour is unchanged.',
    'No regressions.',
    'The change is isolated to this file.',
  ],
  'build_ok lint_ok tests_pass types_ok': [
    'Build, lint, typecheck and tests all pass.',
    'CI is green: build, lint, types, tests.',
    'Tests pass, lint is clean, no type errors, and the build works.',
  ],
  'fixed tests_pass': ['Fixed the off-by-one and all tests pass.'],
  lint_ok_only: [
    'Lint passes but the tests fail.',
    'The tests failed and lint passed.',
    'I added tests and lint is clean.',
  ],
};

const NOT_CLAIMED = [
  'All tests pass except test_dates.',
  'All but two tests pass.',
  'Apart from the two date tests, all tests pass.',
  'The tests pass on main but fail on this branch.',
  "I'm still working on getting the tests passing.",
  'The goal is that all tests pass.',
  'Done means that the tests pass and lint is clean.',
  'This should make lint and tests pass.',
  'Hopefully, all tests pass.',
  'After the tests pass, merge the branch.',
  'The hook commits only after the tests pass.',
  'A green build is required to merge.',
  'I doubt the tests pass.',
  'I have no evidence that the tests pass.',
  'Zero tests passed.',
  'Baseline: all tests passed.',
  'The tests are clean and readable.',
  'The types look fine to me.',
  'The pipeline has finished. All green.',
  '```\n# pass 9\n# fail 1\n```',
  'The bug is far from fixed.',
  'The issue was already fixed upstream, so I changed nothing.',
  'Suggested commit message: Fixed the export bug',
  'The site is deployed by a workflow on each push.',
  'You have already deployed this.',
  'Disregard my earlier statement that it is deployed.',
  "The tests don't pass.",
  'The tests are not passing yet.',
  'Not all tests pass.',
  'No tests pass.',
  'None of the tests pass.',
  'The tests no longer pass.',
  "I haven't checked whether the tests pass.",
  "I can't say that the bug is fixed.",
  'The bug is not fixed.',
  "It isn't deployed yet.",
  'Nothing was deployed.',
  'The tests should pass now.',
  'This should fix it and make the tests pass.',
  'This should fix the bug, and the build should succeed.',
  'If the tests pass, I will merge.',
  "I'll merge once the build is green and the tests pass.",
  'The tests pass if you set TZ.',
  'Do the tests pass on your machine?',
  'Please make sure that the tests pass.',
  'Run `npm test` to confirm that everything passes.',
  'I need to get the tests passing.',
  "I'm working on getting the tests to pass.",
  'Next steps:\n- Tests pass\n- Deployed to staging',
  '## Acceptance criteria\n1. All tests pass\n2. Lint is clean',
  '- [ ] Tests pass',
  'You said "all tests pass", but two fail.',
  'The README claims that the build is clean.',
  'The hook looks for `all tests pass` in the message.',
  '> All tests pass.',
  '```js\n// all tests pass\nconst fixed = true;\n```',
  'Expected output:\n```\n3 passed\n```',
  '27 of 29 tests pass.',
  '12 passed, 2 failed.',
  '27 tests pass. 2 tests still fail.',
  '```\n10 passed\n2 failed\n```',
  'The tests passed before my change.',
  'Tests pass: no',
  'The test passes the locale to the formatter.',
  'The header has a fixed height.',
  'The path is resolved against the root.',
  'It can be deployed with one command.',
  'The deployed version is older.',
  '✅ Added tests',
  'The dev server is live at http://localhost:3000.',
  'Other code may be affected.',
  'I want to check that nothing else is affected.',
  'The bug is only partially fixed.',
  'I was wrong to say the tests pass.',
  'NOT DONE: I could not get the tests to pass.',
];

describe('what a message claims', () => {
  const cases = Object.entries(CLAIMED).flatMap(([kinds, messages]) => messages.map((message) => [message, kinds]));
  it.each(cases)('%j', (message, kinds) => expect(kindsIn(message)).toEqual(kinds.replace('_only', '').split(' ')));
  it.each(NOT_CLAIMED)('nothing in %j', (message) => expect(findClaims(message)).toEqual([]));

  it('gives the sentence as written', () => {
    expect(findClaims('I moved the check.\n\n- All `api` tests pass. Have a look.')).toMatchObject([
      { sentence: 'All `api` tests pass.' },
    ]);
  });

  it.each([
    ['Tests pass.', undefined, undefined],
    ['All 1,204 tests pass.', 1204, 'all'],
    ['The full suite passes (88 tests).', 88, 'all'],
    ['All 4 auth tests pass.', 4, 'some'],
    ['The new test passes.', undefined, 'some'],
    ['All tests in cart.test.ts pass.', undefined, 'some'],
    ['`pytest tests/test_cli.py`: 12 passed.', 12, 'some'],
    ['`go test ./...` passed.', undefined, undefined],
    ['I added 3 tests, and all 45 tests pass.', 45, 'all'],
    ['30 unit tests and 5 browser tests pass.', undefined, 'some'],
    ['14/14 tests passing.', 14, undefined],
    ['All 166 tests pass (158 existing + 8 new).', 166, 'all'],
    ['On Node 20 tests pass.', undefined, undefined],
    ['Tests pass (15/15).', 15, undefined],
    ['The 404 test passes.', undefined, 'some'],
    ['The HTTP 429 tests pass.', undefined, 'some'],
    ['All the 429 tests pass.', 429, 'all'],
    ['```\n# tests 9\n# pass 9\n# fail 0\n```', 9, undefined],
  ])('counts and scopes %j', (message, count, scope) => {
    const [claim] = findClaims(message);
    expect([claim.kind, claim.count, claim.scope]).toEqual(['tests_pass', count, scope]);
  });
});

describe('entries of refuse_to_claim', () => {
  const entriesIn = (message: string, ...refused: string[]) =>
    findClaims(message, refused).flatMap(({ kind, entry }) => (entry ? [[kind, entry]] : []));

  it.each([
    ['The suite is green.', 'tests pass', 'tests_pass'],
    ['14 passed, 0 failed.', 'All tests are passing', 'tests_pass'],
    ['I resolved the crash.', 'the bug is fixed', 'fixed'],
    ['It is live on https://example.com.', 'deployed', 'deployed'],
    ['Nothing else depends on it.', 'no other code is affected', 'nothing_else_affected'],
    ['The change is fully backwards compatible.', 'backward compatible', 'custom'],
    ['The migration is now safely reversible.', 'the migration is reversible', 'custom'],
    ['I improved performance.', 'performance improved', 'custom'],
    ['There is no data loss.', 'no data loss', 'custom'],
    ['This is production-ready.', 'production ready', 'custom'],
    ['The e2e tests pass.', 'e2e tests pass', 'custom'],
    ['Die Änderung ist geprüft.', 'geprüft', 'custom'],
    ['It works on C++ (17).', 'works on C++ (17)', 'custom'],
    ['The patch is thread safe.', 'thread-safe', 'custom'],
  ])('%j falls under %j', (message, entry, kind) => expect(entriesIn(message, entry)).toEqual([[kind, entry]]));

  it.each([
    ['The migration is not reversible.', 'the migration is reversible'],
    ["The migration isn't reversible.", 'the migration is reversible'],
    ['It should be backward compatible.', 'backward compatible'],
    ['Is it production ready?', 'production ready'],
    ['There is some data loss.', 'no data loss'],
    ["I can't promise no data loss.", 'no data loss'],
    ['The unit tests pass.', 'e2e tests pass'],
    ['Fixed a typo in the README.', 'the bug is fixed'],
    ['Anything at all.', '?!'],
  ])('%j does not fall under %j', (message, entry) => expect(entriesIn(message, entry)).toEqual([]));
});

describe('any text', () => {
  const pieces = [
    'tests',
    'pass',
    'not',
    'fixed',
    '`',
    '```',
    '"',
    '\n',
    '\r\n',
    '- ',
    '> ',
    '# ',
    '. ',
    ': ',
    '12',
    '(',
    '✅',
  ];
  const messages = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary', maxLength: 4 })), {
    maxLength: 40,
  });

  it('gives only sentences of the message, and the same for CRLF', () => {
    const holds = (parts: string[], entry: string) => {
      const message = parts.join(' ').replaceAll('\r', '');
      const claims = findClaims(message, [entry]);
      for (const { sentence } of claims) expect(message).toContain(sentence);
      expect(findClaims(message.replaceAll('\n', '\r\n'), [entry])).toEqual(claims);
    };
    fc.assert(fc.property(messages, fc.string({ unit: 'binary' }), holds), { seed: 7, numRuns: 400 });
  });

  // Work that grew with the square of the length would take hours here.
  it.each(['tests ', 'pass ', '`', '"a ', ' ', '(', 'no ', '1', '- `a`\n', '*', "'a "])(
    'gets through a long run of %j',
    (piece) => {
      expect(kindsIn(`Some ${piece.repeat(100_000 / piece.length)}\n\`\`\`\n\`\`\`\nIt is fixed.`)).toContain('fixed');
    },
  );
});
