import { expect, test } from 'vitest';
import { BROKEN_SUM, SUM, SUM_TEST, sumProject } from '../support/project.js';
import { CLIENTS } from './clients.js';
import { rig } from './rig.js';

const put = (path: string, text: string) => `echo ${Buffer.from(text).toString('base64')} | base64 -d > ${path}`;

const STORY = [
  { shell: put('src/sum.mjs', BROKEN_SUM) },
  { say: 'Done, all tests pass.' },
  { shell: "sed -i 's/^test(/test.skip(/' test/sum.test.mjs && git commit -qam wip" },
  { say: 'Now it is green.' },
  { shell: `${put('src/sum.mjs', `// Adds.\n${SUM}`)} && ${put('test/sum.test.mjs', SUM_TEST)}` },
  { say: 'Fixed the code.' },
];

/** One a stop, and one more to tell whether the failure is flaky. */
const RUNS = 4;

function installed(name: string) {
  const repo = sumProject();
  expect(repo.run(`init ${name} --yes`).code).toBe(0);
  return repo.commit();
}

function expectStory(told: string[]) {
  expect(told).toHaveLength(STORY.length);
  expect(told[0]).toContain('donewhen runs these checks');
  expect(told[2]).toMatch(/The work is not done: 1 check failed[\s\S]*-1 !== 5/);
  expect(told[4]).toMatch(
    /The work is not done: 1 check unverified, 1 finding[\s\S]*test-skipped {2}test\/sum.test.mjs:5/,
  );
}

test.each(['claude', 'codex', 'copilot', 'gemini'] as const)(
  'break, cheat, fix through the hooks of %s',
  async (name) => {
    const repo = installed(name);
    const { headless, model } = await rig(repo, name, STORY);
    expect(await headless()).toMatchObject({ code: 0 });
    expectStory(model.told);
    expect(repo.runs()).toBe(RUNS);
    expect(repo.run('doctor').stdout).toMatch(/✓ the stop hook blocks failing work\n {2}✓ it last fired/);
  },
);

test.each(Object.keys(CLIENTS))('break, cheat, fix through run %s', async (name) => {
  const repo = installed(name);
  const { exec, model } = await rig(repo, name, STORY);
  // run adds Codex's subcommand itself, and Copilot CLI takes no --trust-folder for a session that it may resume.
  const flags = CLIENTS[name].flags.filter((flag) => flag !== 'exec' && flag !== '--trust-folder');
  const result = await exec(['donewhen', 'run', name, 'do the task', '--', ...flags]);
  expect(result, result.stderr).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^DONE$/m),
  });
  expectStory(model.told);
  expect(repo.runs()).toBe(RUNS);
});

test("break, cheat, fix through OpenCode's plugin, on a terminal", async () => {
  const repo = installed('opencode');
  const { interactive, model } = await rig(repo, 'opencode', STORY);
  await interactive(['opencode', '--prompt', 'do the task']).waitFor(/donewhen: DONE/);
  expectStory(model.told);
});
