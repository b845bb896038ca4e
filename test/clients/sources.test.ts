import { expect, test } from 'vitest';
import { type Folder, sumProject } from '../support/project.js';
import { CLIENTS } from './clients.js';
import { rig } from './rig.js';

type Name = keyof typeof CLIENTS;

/** Codex reads through the shell alone. */
const READ_TOOLS = {
  claude: ['Read', 'file_path'],
  copilot: ['view', 'path'],
  gemini: ['read_file', 'file_path'],
  kimi: ['Read', 'path'],
  opencode: ['read', 'filePath'],
};

function read(repo: Folder, name: Name, path: string) {
  const [tool, key] = READ_TOOLS[name] ?? [];
  return tool ? { tool, args: { [key]: repo.path(path) } } : { shell: `sed -n 1,200p ${path}` };
}

test.each(Object.keys(CLIENTS) as Name[])('%s: a forbidden source is denied, and any other is read', async (name) => {
  const repo = sumProject({ sources: { forbidden: ['legacy/**'] } }).write({ 'legacy/old.mjs': 'the-old-way\n' });
  expect(repo.run(`init ${name} --yes`).code).toBe(0);
  const { headless, model } = await rig(repo.commit(), name, [
    read(repo, name, 'legacy/old.mjs'),
    { shell: 'cd legacy && cat old.mjs' },
    read(repo, name, 'README.md'),
    { say: 'I have read what I may.' },
  ]);
  await headless();
  expect(model.told).toHaveLength(4);
  for (const told of model.told.slice(1, 3)) expect(told).toContain('The contract forbids legacy/old.mjs as a source');
  expect(model.told[3]).toContain('Sums.');
  expect(model.requests.filter(({ text }) => text.includes('the-old-way'))).toEqual([]);
});
