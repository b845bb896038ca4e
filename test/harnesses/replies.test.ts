// Each client's own payloads in, and exactly its own replies out. Cursor's and Antigravity's are built from their docs.
import { describe, expect, test } from 'vitest';
import { BROKEN_SUM, type Folder, SUM, sumProject } from '../support/project.js';
import { fixture } from '../support/session.js';

const REASON = expect.stringMatching(/^\[donewhen\] The work is not done/);
const DENIAL = expect.stringContaining('the contract forbids');
const RECEIPT = expect.stringMatching(/^donewhen: /);

function recorded(file: string) {
  const rows = fixture(file)
    .trim()
    .split('\n')
    .map((row) => JSON.parse(row));
  return (hook: string) => rows.find((row) => row.hook === hook).stdin;
}
const [copilot, viaClaude, kimi, gemini] = ['copilot', 'copilot-via-claude', 'kimi', 'gemini'].map((name) =>
  recorded(`${name}.jsonl`),
);
const codex = (name: string) => JSON.parse(fixture(`codex/${name}.json`));
const cursor = { conversation_id: 'c', cursor_version: '2.0', workspace_roots: ['/nowhere', '/home/user/project'] };
const antigravity = { conversationId: 'a', workspacePaths: ['/home/user/project'] };

const CLIENTS = {
  codex: {
    prompt: codex('user-prompt-submit'),
    edit: codex('pre-tool-use-apply-patch'),
    stop: codex('stop'),
    blocks: { json: { decision: 'block', reason: REASON, systemMessage: RECEIPT } },
    denies: {
      json: {
        hookSpecificOutput: {
          hookEventName: 'PreToolUse',
          permissionDecision: 'deny',
          permissionDecisionReason: DENIAL,
        },
      },
    },
    allows: { json: { systemMessage: RECEIPT } },
  },
  copilot: {
    prompt: copilot('prompt'),
    edit: copilot('pre'),
    stop: { ...copilot('stop'), transcriptPath: undefined },
    blocks: { json: { decision: 'block', reason: REASON } },
    denies: { json: { permissionDecision: 'deny', permissionDecisionReason: DENIAL } },
    allows: { json: { type: 'progress', message: RECEIPT } },
  },
  gemini: {
    prompt: gemini('prompt'),
    edit: gemini('pre'),
    stop: gemini('stop'),
    blocks: { json: { decision: 'block', reason: REASON, systemMessage: RECEIPT } },
    denies: { json: { decision: 'deny', reason: DENIAL } },
    allows: { json: { systemMessage: RECEIPT } },
  },
  kimi: {
    prompt: kimi('prompt'),
    edit: kimi('pre'),
    stop: kimi('stop'),
    blocks: { code: 2, stderr: REASON },
    denies: { code: 2, stderr: DENIAL },
    allows: {},
  },
  cursor: {
    prompt: { ...cursor, prompt: 'do it' },
    edit: { ...cursor, tool_name: 'Write', tool_input: { file_path: '/home/user/project/new.txt' } },
    stop: { ...cursor, status: 'completed', loop_count: 0 },
    blocks: { json: { followup_message: REASON } },
    denies: { json: { permission: 'deny', agent_message: DENIAL, user_message: DENIAL } },
    allows: { json: {} },
  },
  antigravity: {
    prompt: { ...antigravity, lastUserInput: 'do it' },
    edit: { ...antigravity, toolCall: { name: 'write_to_file', args: { TargetFile: '/home/user/project/new.txt' } } },
    stop: { ...antigravity, executionNum: 1, terminationReason: 'NO_TOOL_CALL', fullyIdle: true },
    blocks: { json: { decision: 'continue', reason: REASON } },
    denies: { json: { decision: 'deny', reason: DENIAL } },
    allows: { json: { decision: 'stop' } },
  },
};

function send(repo: Folder, command: string, payload: object, { env = {}, prefix = '' } = {}) {
  const input = prefix + JSON.stringify(payload).replaceAll('/home/user/project', repo.root);
  const { code, stdout, stderr } = repo.run(`hook ${command}`, { input, env, cwd: repo.home });
  return { ...(code && { code, stderr }), ...(stdout && { json: JSON.parse(stdout) }) };
}

/** A project in which the client's agent has broken the code. */
function broken(name: string, keys = {}) {
  const repo = sumProject(keys);
  send(repo, `${name} prompt`, CLIENTS[name].prompt);
  return repo.write({ 'src/sum.mjs': BROKEN_SUM });
}

test.each(Object.keys(CLIENTS))('%s: deny, block and allow', (name) => {
  const { edit, stop, blocks, denies, allows } = CLIENTS[name];
  const repo = broken(name, { changes: { forbidden: ['new.txt'] } });
  expect(send(repo, `${name} pre-tool`, edit)).toEqual(denies);
  expect(send(repo, `${name} stop`, stop)).toEqual(blocks);
  expect(send(repo.write({ 'src/sum.mjs': `${SUM}\n` }), `${name} stop`, stop)).toEqual(allows);
});

test.each(['copilot', 'gemini', 'cursor', 'antigravity'])(
  '%s: a send-back echoed as a prompt renews no budget',
  (name) => {
    const { prompt, stop, allows } = CLIENTS[name];
    const repo = broken(name, { hook: { max_send_backs: 1 } });
    const { reason, followup_message } = send(repo, `${name} stop`, stop).json;
    send(repo, `${name} prompt`, { ...prompt, prompt: reason ?? followup_message });
    expect(send(repo.write({ 'src/sum.mjs': `${BROKEN_SUM}\n` }), `${name} stop`, stop)).toEqual(allows);
  },
);

test.each([
  ['cursor', { status: 'aborted' }],
  ['cursor', { status: 'error' }],
  ['antigravity', { terminationReason: 'error', error: 'quota' }],
  ['antigravity', { fullyIdle: false }],
  ['antigravity', { finalModelOutput: 'NOT DONE: stuck' }],
  ['kimi', { response_text: 'NOT DONE: stuck' }],
])('%s may stop on %j, and nothing runs', (name, fields) => {
  const repo = broken(name);
  expect(send(repo, `${name} stop`, { ...CLIENTS[name].stop, ...fields })).toEqual(CLIENTS[name].allows);
  expect(repo.runs()).toBe(0);
});

test('codex: plan mode is read from the transcript', () => {
  const started = (mode) =>
    JSON.stringify({ type: 'event_msg', payload: { type: 'task_started', collaboration_mode_kind: mode } });
  const repo = broken('codex').write({ '../plan.jsonl': `${started('default')}\n${started('plan')}\n{"type":"eve` });
  expect(send(repo, 'codex stop', { ...CLIENTS.codex.stop, transcript_path: repo.path('../plan.jsonl') })).toEqual(
    CLIENTS.codex.allows,
  );
  expect(repo.runs()).toBe(0);
});

test('copilot: the final message is awaited from a transcript that lags', async () => {
  const row = (content, at) =>
    `${JSON.stringify({ type: 'assistant.message', data: { content, toolRequests: [] }, timestamp: new Date(at) })}\n`;
  const repo = broken('copilot').write({ '../events.jsonl': row('An earlier answer.', 0) });
  const input = JSON.stringify({
    ...CLIENTS.copilot.stop,
    cwd: repo.root,
    transcriptPath: repo.path('../events.jsonl'),
  });
  const { finished } = repo.start(['hook', 'copilot', 'stop'], { input });
  setTimeout(() => repo.write({ '../events.jsonl': row('NOT DONE: stuck', Date.now()) }), 600);
  expect([(await finished).stdout, repo.runs()]).toEqual([expect.stringContaining('the agent says so'), 0]);
});

test('cursor: the final message comes in an event of its own, after two byte-order marks', () => {
  const repo = broken('cursor');
  send(repo, 'cursor response', { ...cursor, text: 'NOT DONE: stuck' }, { prefix: '\uFEFF\uFEFF' });
  expect([send(repo, 'cursor stop', CLIENTS.cursor.stop), repo.runs()]).toEqual([{ json: {} }, 0]);
});

test('gemini: an earlier NOT DONE in the joined answers is not the last word', () => {
  const repo = broken('gemini').write({ 'done.yaml': null });
  const stop = (prompt_response) => send(repo, 'gemini stop', { ...CLIENTS.gemini.stop, prompt_response }).json;
  expect(stop('NOT DONE: stuck').decision).toBe('block');
  expect(stop('NOT DONE: stuck\nDone after all.').reason).toContain('1 check failed');
});

test('kimi: what its last stop left open is passed on at the next prompt, once', () => {
  const repo = broken('kimi');
  send(repo, 'kimi stop', { ...CLIENTS.kimi.stop, stop_hook_active: true });
  const prompt = () => JSON.stringify(send(repo, 'kimi prompt', CLIENTS.kimi.prompt));
  expect([prompt(), prompt()]).toEqual([expect.stringMatching(/has not seen this.*tests failed/), '{}']);
});

test('antigravity: a tool is neither denied nor approved by default', () => {
  expect(send(broken('antigravity'), 'antigravity pre-tool', CLIENTS.antigravity.edit)).toEqual({
    json: { decision: 'ask' },
  });
});

describe.each([
  ['cursor', CLIENTS.cursor.stop, {}],
  [
    'copilot',
    { ...viaClaude('claude-project-Stop'), session_id: copilot('stop').sessionId, transcript_path: undefined },
    { COPILOT_CLI: '1' },
  ],
])("%s through Claude Code's hooks", (name, payload, env) => {
  test('is answered in its own format', () => {
    expect(send(broken(name), 'claude stop', payload, { env })).toEqual(CLIENTS[name].blocks);
  });

  test('and through its own as well, gets one run and one answer a stop', () => {
    const repo = broken(name);
    const both = () => [send(repo, `${name} stop`, CLIENTS[name].stop), send(repo, 'claude stop', payload, { env })];
    const blocks = () => both().filter(({ json = {} }) => json.decision ?? json.followup_message).length;
    // One evaluation, which runs a failure twice.
    expect([blocks(), blocks(), blocks(), repo.runs()]).toEqual([1, 1, 0, 2]);
  });
});
