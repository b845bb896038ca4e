import { expect, test } from 'vitest';
import { contract, project } from '../support/project.js';

test("the base is not run for init's own files", () => {
  const repo = project({
    'package.json': JSON.stringify({ scripts: { test: 'echo >> "$RUNS" && node --test a.test.mjs' } }),
    'a.test.mjs': "import test from 'node:test';\nfor (const name of ['a', 'b']) test(name, () => {});\n",
  });
  repo.run('init --yes');
  expect(repo.json('check', { env: { RUNS: repo.path('../runs') } }).verdict).toBe('DONE');
  expect(repo.read('../runs')).toBe('\n');
});

test('verify says why a check cannot find what an earlier one built', () => {
  const verify = [
    { id: 'build', run: 'mkdir build && touch build/a.js' },
    { id: 'use', run: 'node -e "require(\'./build/a.js\')"' },
  ];
  const repo = project({ '.gitignore': 'build\n', 'done.yaml': contract({ verify }) }).commit();
  expect(repo.json('verify').notes.join()).toContain('build under "setup"');
});
