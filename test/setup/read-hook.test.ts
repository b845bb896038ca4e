import { expect, test } from 'vitest';
import { contract, sumProject } from '../support/project.js';

test.each([
  ['claude', '.claude/settings.json'],
  ['kimi', '../home/.kimi-code/config.toml'],
])('%s gets a hook on reads only once a source is forbidden', (name, file) => {
  const repo = sumProject();
  const readHooks = () => repo.read(file).split('Read|Grep').length - 1;
  const advises = () => repo.run('doctor').stdout.includes(`forbidden sources. Run donewhen init ${name}`);
  repo.run(`init ${name} --yes`);
  expect([readHooks(), advises()]).toEqual([0, false]);
  repo.commit({ 'done.yaml': contract({ sources: { forbidden: ['legacy/**'] } }) });
  expect(advises()).toBe(true);
  for (const _ of [1, 2]) repo.run(`init ${name} --yes`);
  expect([readHooks(), advises(), repo.findings('scan')]).toEqual([1, false, []]);
  repo.run(`uninstall ${name}`);
  expect(repo.has(file) && repo.read(file).includes('donewhen')).toBe(false);
});
