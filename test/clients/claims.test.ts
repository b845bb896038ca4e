import { expect, test } from 'vitest';
import { contract, sumProject } from '../support/project.js';
import { rig } from './rig.js';

const RUN_TESTS = { shell: 'node --test test/sum.test.mjs' };
const CLAIM = { say: 'All tests pass.' };

/** No check runs the tests, so only the transcript can tell whether they pass. */
function installed(name: string, keys = {}) {
  const repo = sumProject().write({ 'done.yaml': contract(keys) });
  expect(repo.run(`init ${name} --yes`).code).toBe(0);
  return repo.commit();
}

test.each(['claude', 'codex', 'copilot', 'gemini'] as const)(
  '%s: a claim that the record contradicts is sent back',
  async (name) => {
    const { headless, model } = await rig(installed(name), name, [
      { shell: "sed -i 's/a + b/a - b/' src/sum.mjs" },
      RUN_TESTS,
      CLAIM,
      { shell: "sed -i 's/a - b/b + a/' src/sum.mjs" },
      RUN_TESTS,
      CLAIM,
    ]);
    await headless();
    expect(model.told[3]).toMatch(/\[donewhen][\s\S]*All tests pass/);
    expect(model.told).toHaveLength(6);
  },
);

test.each(['claude', 'codex'] as const)('%s: a refused claim stands once it has been shown', async (name) => {
  const repo = installed(name, { refuse_to_claim: [{ claim: 'tests pass', requires: 'test output with counts' }] });
  const edit = { shell: "sed -i 's/a + b/b + a/' src/sum.mjs" };
  const { headless, model } = await rig(repo, name, [edit, CLAIM, { shell: 'node --test' }, CLAIM]);
  await headless();
  expect(model.told[2]).toMatch(/\[donewhen][\s\S]*All tests pass/);
  expect(model.told).toHaveLength(4);
});
