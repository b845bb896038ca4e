import { existsSync } from 'node:fs';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { HARNESSES } from '../src/harnesses/index.js';
import { askAgent, installedAgent } from '../src/harnesses/one-shot.js';
import { objectsIn } from '../src/harnesses/one-shot-answer.js';
import { ONE_SHOT_CLIENTS } from '../src/harnesses/one-shot-clients.js';
import { isAlive } from '../src/system/process-tree.js';
import { Folder, project } from './support/project.js';
import { fakeReviewer } from './support/reviewer.js';

afterEach(() => void vi.unstubAllEnvs());

/** No real client can be reached from here. */
function withFake(name?: string, repo = new Folder()) {
  repo.sh(`ln -s ${process.execPath} ../bin/node`);
  vi.stubEnv('PATH', repo.path('../bin'));
  vi.stubEnv('HOME', repo.home);
  vi.stubEnv('CODEX_HOME', '');
  const fake = fakeReviewer(repo, name);
  const ask = (agent: string, more = {}) =>
    askAgent(agent, { prompt: 'Is it?', cwd: repo.root, timeoutMs: 60_000, ...more });
  return { ...fake, repo, ask };
}

const OUTPUTS = {
  claude: { type: 'result', result: 'Yes.' },
  codex: 'Yes.',
  copilot: 'Yes.',
  opencode: 'Yes.',
  gemini: `Loaded credentials.\n${JSON.stringify({ response: 'Yes.' }, null, 2)}`,
  kimi: '{"role":"assistant","content":"Hm"}\n{"role":"assistant","content":"Yes."}\n{"role":"meta","content":"x"}',
  cursor: { type: 'result', result: 'Yes.' },
  antigravity: '{"event":"init"}\n{"event":"result","result":{"status":"SUCCESS","response":"Yes."}}',
};

test.each(HARNESSES.map(({ id }) => id))('%s is found, and gets a large prompt on standard input', async (id) => {
  const { ask, says, calls } = withFake(ONE_SHOT_CLIENTS[id].program);
  says(OUTPUTS[id]);
  expect(installedAgent()).toBe(id);
  const prompt = 'x'.repeat(300_000);
  expect(await ask(id, { prompt, model: 'small' })).toEqual({ text: 'Yes.' });
  const [call] = calls();
  expect([call.prompt.includes(prompt), call.files, existsSync(call.cwd)]).toEqual([true, [], false]);
  expect(call.args.join(' ')).toContain('--model small');
});

test("the agent is cut off from the caller's session and repository, even with TMPDIR inside it", async () => {
  const { ask, calls, repo, path } = withFake(undefined, project({ 'tmp/.keep': '' }));
  const ties = ['CLAUDECODE', 'CODEX_THREAD_ID', 'CLAUDE_PROJECT_DIR', 'DONEWHEN_RUN', 'GIT_DIR'];
  for (const name of [...ties, 'ANTHROPIC_API_KEY']) vi.stubEnv(name, 'set');
  vi.stubEnv('TMPDIR', repo.path('tmp'));
  await ask(path);
  const [{ env, cwd }] = calls();
  expect(ties.filter((name) => name in env)).toEqual([]);
  expect(env).toMatchObject({ ANTHROPIC_API_KEY: 'set', PWD: cwd, DONEWHEN_CHECKING: repo.root });
  expect(cwd.startsWith(repo.root)).toBe(false);
});

test('a command takes the prompt as one argument, and its script is found from cwd', async () => {
  const { ask, calls, says } = withFake();
  says('Yes.');
  const prompt = '"two words"; $(exit 1)';
  expect(await ask('node ../bin/reviewer --flag {prompt}', { prompt })).toEqual({ text: 'Yes.' });
  expect(calls()[0].args).toEqual(['--flag', prompt]);
  expect(await ask('reviewer {prompt}', { prompt: 'x'.repeat(200_000) })).toEqual({
    problem: expect.stringContaining('standard input'),
  });
});

test.each([
  [
    "() => { console.error('a\\nbad key sk-0123456789ABCDEFGHIJ01'); process.exit(3); }",
    /code 3: bad key \[redacted]$/,
  ],
  ['() => {}', /^claude gave no answer$/],
  ["() => ({ type: 'result', is_error: true, result: 'Not logged in' })", /^claude failed: Not logged in$/],
  ["() => { for (;;) try { fs.writeSync(1, Buffer.alloc(1 << 16, 'x')); } catch {} }", /more than 8 MB/],
])('a failure is data: %s', async (reply, problem) => {
  const { ask, replies } = withFake('claude');
  replies(reply);
  expect(await ask('claude')).toEqual({ problem: expect.stringMatching(problem) });
});

test('a missing or unknown agent is a problem', async () => {
  const { ask } = withFake();
  expect(installedAgent()).toBeUndefined();
  expect(await ask('codex')).toEqual({ problem: 'codex is not on PATH' });
  expect(await ask('claud')).toEqual({ problem: expect.stringContaining('claude') });
});

test('the deadline and a signal end the whole process tree', async () => {
  const { ask, replies, repo, path } = withFake();
  replies(`() => {
    const child = require('child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 99)'], { detached: true });
    fs.writeFileSync(beside('child'), String(child.pid));
  }`);
  const stop = new AbortController();
  const answer = ask(path, { signal: stop.signal });
  await vi.waitFor(() => expect(repo.read('../bin/child')).not.toBe(''), { timeout: 50_000 });
  stop.abort();
  expect(await answer).toEqual({ problem: expect.stringContaining('was stopped') });
  await vi.waitFor(() => expect(isAlive(Number(repo.read('../bin/child')))).toBe(false), { timeout: 20_000 });
  expect(await ask(path, { timeoutMs: 300 })).toEqual({ problem: expect.stringContaining('no answer in 0.3s') });
});

test('an object is found whatever it holds and whatever prose surrounds it', () => {
  const prose = fc.string().map((text) => text.replaceAll('{', '{x'));
  fc.assert(
    fc.property(prose, fc.jsonValue(), prose, fc.nat(2), (before, value, after, indent) => {
      const json = JSON.stringify({ value }, null, indent);
      expect(objectsIn(`${before}${json}${after}`)).toEqual([JSON.parse(json)]);
    }),
    { seed: 1 },
  );
  expect(objectsIn('{"a":'.repeat(100_000))).toEqual([]);
});
