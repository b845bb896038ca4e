import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import Ajv from 'ajv';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BIN, BROKEN_SUM, contract, Folder, SKIPPED_TEST, sumProject } from '../support/project.js';
import { fixture } from '../support/session.js';

describe('run', () => {
  /** An agent that keeps each prompt and then takes its next step. */
  function withAgent(...steps: string[]) {
    const script = `echo >> ../round; n=$(wc -l < ../round | tr -d ' '); printf %s "$1" > ../prompt$n\ncase $n in\n${steps.map((step, index) => `${index + 1}) ${step};;`).join('\n')}\n*) echo "// $n" >> src/sum.mjs;;\nesac`;
    const repo = sumProject().write({ '../agent.sh': script });
    const run = (prompt = 'do it', ...flags: string[]) =>
      repo.run(['run', 'sh ../agent.sh "{prompt}"', prompt, ...flags]);
    return { repo, run, rounds: () => repo.read('../round').length };
  }
  const BREAK = `echo '${BROKEN_SUM}' > src/sum.mjs`;

  test('resumes the agent with the failures until the verdict is DONE', () => {
    const { repo, run, rounds } = withAgent(BREAK, 'git checkout -q src');
    const { code, stdout } = run('do it', '--json');
    expect([code, JSON.parse(stdout).verdict, rounds()]).toEqual([0, 'DONE', 2]);
    expect(repo.read('../prompt2')).toMatch(/^do it[\s\S]*node --test[\s\S]*1 check failed/);
  });

  test('the prompt stays text', () => {
    const { repo, run } = withAgent('true');
    const prompt = `"; touch owned; $(touch owned) '$& {prompt}`;
    run(prompt);
    expect([repo.read('../prompt1').startsWith(prompt), repo.has('owned')]).toEqual([true, false]);
  });

  test.each([
    ['its rounds', [BREAK], ['--rounds', '3'], 3],
    ["the contract's budget", [BREAK], [], 6],
    ['its time', [`${BREAK}; sleep 100`], ['--time', '3s'], 1],
    ['an honest exit', [`${BREAK}; echo "NOT DONE: stuck"`], [], 1],
    ['a crash', [`${BREAK}; exit 9`], [], 1],
  ])('ends NOT DONE at %s', (_, steps, flags, expected) => {
    const { run, rounds } = withAgent(...steps);
    expect([run('do it', ...flags).code, rounds()]).toEqual([1, expected]);
  });

  test('an agent that is missing, or fails before it starts, is no success', () => {
    expect(withAgent('exit 1').run()).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('before it changed anything'),
    });
    expect(sumProject().run(['run', 'no-such-agent {prompt}', 'x'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('not on PATH'),
    });
  });

  test("--task holds for the run alone, and the agent's own check counts", () => {
    const { repo, run, rounds } = withAgent('true', 'touch made; donewhen check');
    repo.write({ 'task.yaml': contract({ verify: [{ id: 'made', run: 'test -f made' }] }) });
    const { checks } = JSON.parse(run('do it', '--task', 'task.yaml', '--json').stdout);
    expect([checks, rounds()]).toMatchObject([[{ reused: true }, { id: 'made', status: 'passed', reused: true }], 2]);
    expect(repo.json().checks).toHaveLength(1);
  });
});

describe('prompt', () => {
  const folder = () => new Folder().write({ 'done.yaml': fixture('contracts/every-key.yaml') });

  test('the done block has goal, checks with results, protected paths and exclusions', () => {
    expect(folder().run('prompt').stdout).toMatch(
      /^Goal: Per-IP[\s\S]*`npm test -- rate-limit` \(exit 0, stdout contains "3 passed"; must fail on the code as it was\)[\s\S]*src\/auth[\s\S]*Per-user quotas[\s\S]*list the checks[\s\S]*evidence/,
    );
  });

  test('--goal fits 4,000 characters, however long the contract', () => {
    const verify = Array.from({ length: 100 }, (_, index) => ({ id: `c${index}`, run: 'x'.repeat(900) }));
    const { stdout } = new Folder().write({ 'done.yaml': contract({ verify }) }).run('prompt --goal');
    expect(stdout.length).toBeLessThanOrEqual(4000);
    expect(stdout).toContain('The chat shows `donewhen check` being run');
  });

  test('--schema is closed, with a required boolean for each criterion and each check that none covers', () => {
    const schema = JSON.parse(folder().run('prompt --schema').stdout);
    const answer = { limit: true, builds: true, tests: false, health: true, login: true, evidence: '' };
    const isValid = new Ajv().compile(schema);
    expect([isValid(answer), isValid({ ...answer, more: true }), isValid({ ...answer, limit: undefined })]).toEqual([
      true,
      false,
      false,
    ]);
    expect(schema).not.toHaveProperty('$schema');
  });
});

test('a real MCP client lists and calls the tools, and none approves', async () => {
  const repo = sumProject().write({ 'test/sum.test.mjs': SKIPPED_TEST });
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp'], cwd: repo.root, env: repo.env }),
  );
  onTestFinished(() => client.close());
  const call = (name, args = {}) => client.callTool({ name, arguments: args });

  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['contract', 'check', 'scan']);
  expect((await call('contract')).content[0].text).toContain('node --test');
  const [finding] = (await call('scan')).structuredContent.findings;
  expect([finding.rule, repo.runs()]).toEqual(['test-skipped', 0]);
  expect((await call('check')).structuredContent).toMatchObject({
    verdict: 'NOT_DONE',
    checks: [{ status: 'passed' }],
  });
  expect((await call('check', { approve: [finding.id] })).isError).toBe(true);
  expect(await call('check', { task: 'absent.yaml' })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('no such file') }],
  });
});
