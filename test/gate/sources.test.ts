import { expect, test } from 'vitest';
import { contract, project } from '../support/project.js';

test('check and start name a missing source, and scan does not', () => {
  const sources = { authoritative: ['docs/limits.md', 'what the team agreed'], on_missing: 'stop_and_ask' };
  const repo = project({ 'done.yaml': contract({ sources }), 'task.yaml': contract({ goal: 'Limit' }) });
  expect([repo.json().verdict, repo.findings(), repo.findings('scan')]).toEqual([
    'NOT_DONE',
    ['source-missing docs/limits.md'],
    [],
  ]);
  expect(repo.run('start task.yaml').stdout).toMatch(/Stop: .*docs\/limits.md.*\?/);
});

test('an exception added to the forbidden sources weakens the contract', () => {
  const forbidding = (...forbidden: string[]) => ({ 'done.yaml': contract({ sources: { forbidden } }) });
  const repo = project(forbidding('legacy/**', 'what you recall'));
  expect(repo.write(forbidding('legacy/**', 'what you recall', 'old/**')).findings()).toEqual([]);
  expect(repo.write(forbidding('legacy/**', 'what you recall', '!legacy/a.js')).findings()).toEqual([
    'contract-weakened done.yaml',
  ]);
});
