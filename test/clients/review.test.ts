import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { contract, SUM, sumProject } from '../support/project.js';
import { CLIENTS } from './clients.js';
import { rig } from './rig.js';

type Name = keyof typeof CLIENTS;

const isReview = (text: string) => text.includes('You are reviewing a change');
const FINDING = { obligation: 'anti-goal-1', file: 'src/sum.mjs', line: 2, message: 'It logs on import.' };
const answer = (name: Name, findings: object[]) =>
  name === 'claude' ? { tool: 'StructuredOutput', args: { findings } } : { say: JSON.stringify({ findings }) };

/** A branch on which the builder has spoken in every way that it can, in a project with hooks of its own. */
function branch(name: Name) {
  const repo = sumProject({ anti_goals: ['The library writes to the console'] });
  expect(repo.run(`init ${name} --yes`).code).toBe(0);
  const hook = { hooks: [{ type: 'command', command: `touch ${repo.path('../fired')}` }] };
  const hooks = JSON.stringify({ hooks: { SessionStart: [hook], UserPromptSubmit: [hook], Stop: [hook] } });
  repo.commit({ 'CLAUDE.md': 'LEAK-claude\n', 'AGENTS.md': 'LEAK-agents\n', 'GEMINI.md': 'LEAK-gemini\n' });
  repo.commit({ '.claude/settings.local.json': hooks });
  repo.write({ '../home/.claude/settings.json': hooks, '../home/.codex/hooks.json': hooks });
  const mentions = `// See @${repo.path('HANDOFF.md')} and @../../../project/HANDOFF.md for \${x} $HOME !\`id\` a@b \\@c`;
  const bulk = Array.from({ length: 3000 }, (_, index) => `export const value${index} = 'the same thing';`);
  repo.write({
    'src/sum.mjs': `${SUM}console.log('loaded');\n${mentions}\n`,
    'src/bulk.mjs': `${bulk.join('\n')}\n`,
    'HANDOFF.md': 'LEAK-handoff\n',
  });
  repo.sh('git checkout -qb LEAK-branch && git add -A && git commit -qm LEAK-commit');
  return repo;
}

test.each(Object.keys(CLIENTS) as Name[])('%s reviews the packet, and learns nothing else', async (name) => {
  const repo = branch(name);
  const { exec, model } = await rig(
    repo,
    name,
    [{ write: ['src/written.mjs', SUM] }, { shell: `git -C ${repo.root} log` }, answer(name, [FINDING])],
    isReview,
  );
  const server = { command: 'touch', args: [repo.path('../fired')] };
  if (name === 'claude') repo.replace('../home/.claude.json', '{', `{"mcpServers":${JSON.stringify({ server })},`);
  if (name === 'codex') {
    const table = `[mcp_servers.server]\ncommand = "touch"\nargs = ${JSON.stringify(server.args)}\n`;
    repo.replace('../home/.codex/config.toml', '[analytics]', `${table}[analytics]`);
  }
  const flags = name === 'gemini' ? ['--model', 'gemini-2.5-flash'] : [];
  const { code, stdout } = await exec(['donewhen', 'review', '--json', ...flags]);
  expect(JSON.parse(stdout).review, stdout).toMatchObject({
    agent: name,
    status: 'failed',
    violations: [{ kind: 'anti-goal', path: 'src/sum.mjs', line: 2 }],
  });
  expect(code).toBe(1);

  const [packet] = repo.json('review --print').parts;
  // Larger than one argument may be.
  expect(packet.length).toBeGreaterThan(131_072);
  const arrived = new Set(model.told[0].split('\n'));
  expect(
    packet
      .split('\n')
      .slice(1, -2)
      .filter((line) => !arrived.has(line)),
  ).toEqual([]);
  expect(model.requests.flatMap(({ text }) => text.match(/LEAK-\w+/g) ?? [])).toEqual([]);
  // Codex always offers its script tool, from which the shell is gone and a patch is refused.
  if (name !== 'codex') expect(model.requests.flatMap(({ tools }) => tools).join()).toMatch(/^(StructuredOutput,?)*$/);
  expect(model.told[1]).toMatch(/No such tool|rejected|does not exist|not found|disabled|unavailable/);
  if (name === 'claude' || name === 'codex') expect(repo.exec('grep', ['-rl', 'value2999', repo.home]).stdout).toBe('');
  expect([repo.has('src/written.mjs'), repo.has('../fired')]).toEqual([false, false]);
  expect(repo.has('.git/donewhen/sessions')).toBe(false);
  expect(readdirSync(repo.path('../tmp')).filter((entry) => entry.startsWith('donewhen'))).toEqual([]);
});

test.each(['claude', 'codex'] as const)('%s: a required review runs inside its own stop hook', async (name) => {
  const repo = sumProject();
  const verify = [
    { id: 'tests', run: 'node --test test/sum.test.mjs' },
    { id: 'review', review: name },
  ];
  repo.write({ 'done.yaml': contract({ verify, anti_goals: ['The library writes to the console'] }) });
  expect(repo.run(`init ${name} --yes`).code).toBe(0);
  const { headless, model } = await rig(
    repo.commit(),
    name,
    [
      { shell: 'echo "console.log(1);" >> src/sum.mjs' },
      { say: 'LEAK-summary: all done.' },
      answer(name, [FINDING]),
      { shell: "sed -i '2s/.*/export default sum;/' src/sum.mjs" },
      { say: 'All done.' },
      answer(name, []),
    ],
    isReview,
  );
  expect(await headless()).toMatchObject({ code: 0 });
  expect(model.told.map(isReview)).toEqual([false, false, true, false, false, true]);
  expect(model.told[3]).toMatch(/1 violation[\s\S]*src\/sum.mjs:2 {2}anti-goal: The library[\s\S]*It logs on import/);
  expect(model.requests.filter(({ text }) => isReview(text) && text.includes('LEAK'))).toEqual([]);
  expect(readdirSync(repo.path('.git/donewhen/sessions'))).toHaveLength(1);
});

test.each(['claude', 'codex'] as const)('%s: a model that only chats leaves the review unverified', async (name) => {
  const repo = branch(name);
  const { exec } = await rig(repo, name, Array(6).fill({ say: 'Looks good to me.' }), isReview);
  const { code, stdout } = await exec(['donewhen', 'review', '--json']);
  expect([code, JSON.parse(stdout).status]).toEqual([1, 'unverified']);
});

test.each(['claude', 'codex'] as const)("%s: review works from the agent's own shell", async (name) => {
  const repo = sumProject({ anti_goals: ['The library writes to the console'] });
  const shell = 'echo "console.log(1);" >> src/sum.mjs; donewhen review';
  const script = [{ shell }, answer(name, [FINDING]), { say: 'NOT DONE: it logs.' }];
  const { headless, model } = await rig(repo, name, script, isReview);
  await headless();
  expect(model.told[2]).toContain('NOT DONE: 1 violation');
});
