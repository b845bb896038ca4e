import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findWeakenings } from '../../src/contract/compare.js';
import { mergeContracts, strictness } from '../../src/contract/merge.js';
import { parseContract } from '../../src/contract/parse.js';
import { RULE_LEVELS as rules } from '../../src/guards/catalogue.js';
import { fixture } from '../support/session.js';

const BEFORE = fixture('contracts/every-key.yaml');
const read = (text: string) => parseContract(text, { file: 'done.yaml', rules });

function weakenings(from: string, to: string) {
  expect(BEFORE).toContain(from);
  return findWeakenings(read(BEFORE), read(BEFORE.replace(from, to)), rules).map(({ what }) => what);
}

test.each([
  ['npx tsc --noEmit', 'npx tsc --noEmit || true', 'check "types" was changed'],
  ['  - id: tests\n', '  - id: other\n', 'check "tests" was removed'],
  ['"3 passed"', '"passed"', 'check "limit"'],
  ['stdout contains "3 passed"', 'exit 0 or 1 and stdout contains "3 passed"', 'check "limit"'],
  ['fails_before: true', 'fails_before: false', 'check "limit"'],
  ['["docs/**"]', '["docs/**", "src/**"]', 'check "types"'],
  ['[coverage/**]', '["**"]', 'check "tests"'],
  ['cwd: api', 'cwd: other', 'check "tests"'],
  ['TZ: UTC', 'TZ: UTC, SKIP: 1', 'check "tests"'],
  ['timeout: 5m', 'timeout: 1h', 'check "tests"'],
  ['status: 200', 'status: 500', 'check "health"'],
  ['gets 429', 'gets an answer', 'criterion "limit"'],
  ['[types, esm]', '[types]', 'criterion "builds"'],
  ['frozen: [test/**]', 'frozen: []', 'changes.frozen'],
  ['frozen: [test/**]', 'frozen: [test/**, "!test/a.js"]', 'changes.frozen'],
  [', migrations/**', '', 'changes.forbidden'],
  ['only: [src/**', 'only: [lib/**, src/**', 'changes.only'],
  ['  only: [src/**, test/**]\n', '', 'changes.only'],
  ['suppression-added: review', 'suppression-added: off', 'guards.suppression-added'],
  ['guards: {', 'guards: { frozen-changed: review,', 'guards.frozen-changed'],
  ['allow: deps.allow', 'allow: other.allow', 'dependencies.allow'],
  ['[moment]', '[]', 'dependencies.banned'],
  ['on_missing: stop_and_ask', 'on_missing: continue', 'sources.on_missing'],
  ['claim: deployed', 'claim: shipped', 'refuse_to_claim'],
  ['[Per-user quotas]', '[Per-user quotas, The hard part]', 'out_of_scope'],
  ['[SESSION]', '[]', 'redact_env'],
  ['mode: shadow', 'mode: off', 'turn.mode'],
  ['max_send_backs: 3', 'max_send_backs: 0', 'hook.max_send_backs'],
  ['setup: npm ci', 'setup: npm i', 'setup'],
])('%j to %j weakens', (from, to, what) => {
  expect(weakenings(from, to)).toEqual([expect.stringContaining(what)]);
});

test.each([
  ['verify:\n', '# Comments are free.\nverify:\n  - { id: new, run: x }\n'],
  ['timeout: 5m', 'timeout: 300s'],
  ['stdout contains "3 passed"', '{ exit: 0, stdout_contains: [3 passed, more] }'],
  ['    ignores: ["docs/**"]\n', ''],
  ['frozen: [test/**]', 'frozen: [spec/**, test/**]'],
  ['only: [src/**, test/**]', 'only: [src/**]'],
  ['suppression-added: review', 'unplanned-change: block'],
  ['[moment]', '[moment, lodash]'],
  ['max_send_backs: 3', 'max_send_backs: 8'],
])('%j to %j is free', (from, to) => {
  expect(weakenings(from, to)).toEqual([]);
});

test('a merge keeps every demand of both contracts', () => {
  const id = fc.constantFrom('a', 'b', 'task.a');
  const arbitrary = fc
    .record({
      verify: fc.uniqueArray(fc.record({ id, run: fc.constantFrom('x', 'y') }), { selector: (check) => check.id }),
      acceptance: fc.uniqueArray(fc.record({ id, observe: fc.constantFrom('p', 'q') }), {
        selector: (criterion) => criterion.id,
      }),
      changes: fc.record({ frozen: fc.subarray(['a', 'b', '!a/x']) }),
      guards: fc.dictionary(
        fc.constantFrom('frozen-changed', 'unplanned-change'),
        fc.constantFrom('off', 'review', 'block'),
      ),
    })
    .map((file) => read(JSON.stringify(file)));
  fc.assert(
    fc.property(arbitrary, arbitrary, (standing, task) => {
      const merged = mergeContracts(standing, task, rules);
      const commandsFor = (contract, criterion) =>
        criterion.checks.map((name) => contract.checks.find((check) => check.id === name).run);
      expect(new Set(merged.checks.map((check) => check.id)).size).toBe(merged.checks.length);
      expect(merged.checks.slice(0, standing.checks.length)).toEqual(standing.checks);
      for (const part of [standing, task]) {
        expect(merged.checks.map(({ run }) => run)).toEqual(expect.arrayContaining(part.checks.map(({ run }) => run)));
        expect(merged.changes.frozen).toEqual(expect.arrayContaining(part.changes.frozen));
        for (const criterion of part.criteria.filter(({ checks }) => checks.length > 0)) {
          const proofs = merged.criteria
            .filter(({ observe }) => observe === criterion.observe)
            .map((kept) => commandsFor(merged, kept));
          expect(proofs).toContainEqual(commandsFor(part, criterion));
        }
      }
      for (const rule of Object.keys(rules)) {
        expect(strictness(rule, merged.guards[rule], rules)).toBeGreaterThanOrEqual(
          strictness(rule, standing.guards[rule], rules),
        );
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});
