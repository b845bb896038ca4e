import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LongRow } from '../src/harnesses/transcripts/long-rows.js';
import { readTranscript } from '../src/harnesses/transcripts/read.js';
import { scratchFolder } from './support/project.js';
import { answer, bash, jsonl, result, say, use, user } from './support/transcript.js';

const fixture = (name: string) => join(import.meta.dirname, 'fixtures/transcripts', name);

function brief(event) {
  if (event.kind === 'command') return `$ ${event.command} → ${event.running ? 'running' : (event.exitCode ?? '?')}`;
  if (event.kind === 'edit') return `edit ${event.paths}`;
  return [event.kind, event.text ?? event.pattern ?? event.path].filter(Boolean).join(' ');
}

function read(path: string, options = {}) {
  const events = [];
  const cursor = readTranscript(path, { ...options, onEvent: (event) => events.push(event) });
  return { cursor: JSON.parse(JSON.stringify(cursor)), events, briefs: events.map(brief) };
}

function saved(text: string | Buffer) {
  const path = join(scratchFolder(), 'session.jsonl');
  writeFileSync(path, text);
  return path;
}

const EDIT = 'edit /home/user/project/new.txt';
const TWO_BLOCKS = [
  ...['request do the task', '$ echo out; echo err >&2 → 0', '$ echo failing; exit 3 → 3', EDIT, EDIT],
  ...['message First claim.', 'nudge', '$ cd sub && pwd → 0', 'message Second claim.', 'nudge', 'message Third claim.'],
];
const WORK = [EDIT, EDIT, '$ echo checked; exit 3 → 3', 'message Final answer 4.'];
const ASKED = 'request Add new.txt and check it.';
const CAPTURES = {
  'claude.jsonl': TWO_BLOCKS,
  'codex.jsonl': TWO_BLOCKS,
  'codex-scripted.jsonl': TWO_BLOCKS,
  'claude-background.jsonl': [
    ...['request do the task', '$ sleep 4; echo finished → running', 'message waiting'],
    ...['$ sleep 4; echo finished → 0', 'nudge', 'message after'],
  ],
  'copilot.jsonl': [ASKED, ...WORK, 'request MARK_STOP tests fail', 'message Final answer 5.'],
  'gemini.jsonl': [ASKED, ...WORK, 'request MARK_STOP tests fail', 'message Final answer 5.'],
  'kimi.jsonl': [ASKED, ...WORK, 'nudge', 'message Final answer 5.'],
  'kimi-headless.jsonl': WORK,
  'opencode.json': [ASKED, ...WORK],
  'opencode-headless.jsonl': WORK,
};

describe('captures of the real clients', () => {
  test.each(Object.entries(CAPTURES))('%s', (name, expected) => {
    const { cursor, briefs } = read(fixture(name));
    expect(cursor.harness).toBe(name.split(/[-.]/)[0]);
    expect(briefs.slice(-expected.length)).toEqual(expected);
    expect(read(fixture(name), { cursor }).events).toEqual([]);
  });

  test.each(Object.keys(CAPTURES).filter((name) => name.endsWith('l')))('%s, cut anywhere, reads the same', (name) => {
    const bytes = readFileSync(fixture(name));
    const path = saved('');
    const cuts = fc.array(fc.nat(bytes.length), { maxLength: 6 });
    const property = fc.property(cuts, (places) => {
      let cursor: object;
      const briefs = [...places.sort((one, other) => one - other), bytes.length].flatMap((place) => {
        writeFileSync(path, bytes.subarray(0, place));
        const reading = read(path, { cursor });
        cursor = reading.cursor;
        return reading.briefs.filter((line) => line !== 'unfinished');
      });
      expect(briefs).toEqual(read(fixture(name)).briefs);
    });
    fc.assert(property, { seed: 7, numRuns: 15 });
  });

  test.each(Object.keys(CAPTURES).filter((name) => name.endsWith('l')))(
    '%s, with any value replaced, is no error',
    (name) => {
      const rows = readFileSync(fixture(name), 'utf8').trim().split('\n');
      const path = saved('');
      const property = fc.property(fc.integer({ min: 2, max: 30 }), fc.jsonValue({ maxDepth: 1 }), (every, odd) => {
        let count = 0;
        writeFileSync(path, jsonl(rows.map((row) => JSON.parse(row, (_, value) => (++count % every ? value : odd)))));
        expect(read(path, { harness: name.split(/[-.]/)[0] }).cursor.line).toBe(rows.length);
      });
      fc.assert(property, { seed: 7, numRuns: 25 });
    },
  );
});

const codexRow = (type: string, payload: object) => ({ type, payload });
const codexCall = (id: string, name: string, args: object, output: string) => [
  codexRow('response_item', { type: 'function_call', call_id: id, name, arguments: JSON.stringify(args) }),
  codexRow('response_item', { type: 'function_call_output', call_id: id, output }),
];

test.each([
  [
    'cursor',
    [
      { role: 'user', message: { content: [{ type: 'text', text: '<user_query>\nFix it\n</user_query>' }] } },
      { role: 'assistant', message: { content: [{ type: 'tool_use', name: 'StrReplace', input: { path: 'a.js' } }] } },
      {
        role: 'assistant',
        message: { content: [{ type: 'tool_use', name: 'Shell', input: { command: 'npm test' } }] },
      },
      { role: 'user', message: { content: [{ type: 'text', text: '<user_query>[donewhen] Not done</user_query>' }] } },
    ],
    ['request Fix it', 'edit a.js', '$ npm test → ?', 'nudge'],
  ],
  [
    'antigravity',
    [
      {
        type: 'USER_INPUT',
        content: '<USER_REQUEST>\nFix it\n</USER_REQUEST>\n<ADDITIONAL_METADATA>x</ADDITIONAL_METADATA>',
      },
      {
        type: 'PLANNER_RESPONSE',
        tool_calls: [{ name: 'list_dir' }, { name: 'run_command', args: { CommandLine: '"npm test"' } }],
      },
      { type: 'LIST_DIRECTORY', content: 'a.js' },
      { type: 'RUN_COMMAND', content: 'Created At: x\nThe command failed with exit code: 2\nOutput:\n' },
      { type: 'PLANNER_RESPONSE', content: 'Done.' },
    ],
    ['request Fix it', '$ npm test → 2', 'message Done.'],
  ],
  [
    'codex',
    [
      codexRow('event_msg', { type: 'user_message', message: 'Fix it' }),
      ...codexCall('a', 'shell', { command: ['bash', '-lc', 'make'] }, '{"output":"no","metadata":{"exit_code":2}}'),
      ...codexCall('b', 'exec_command', { cmd: 'npm test' }, 'Process running with session ID 7\nOutput:\n'),
      ...codexCall('c', 'write_stdin', { session_id: 7 }, 'Process running with session ID 7\nOutput:\n'),
      ...codexCall('d', 'write_stdin', { session_id: 7 }, 'Process exited with code 1\nOutput:\n'),
      codexRow('event_msg', { type: 'agent_message', message: 'Done.' }),
    ],
    ['request Fix it', '$ make → 2', '$ npm test → running', '$ npm test → 1', 'message Done.'],
  ],
  [
    'claude',
    [
      ...[
        use('a', 'Read', { file_path: 'a.js' }),
        result('a', 'text'),
        use('b', 'Grep', { pattern: 'sum' }),
        result('b', ''),
      ],
      ...[use('c', 'Bash', { command: 'rm -r x' }), result('c', 'Permission denied by the user', { is_error: true })],
      ...[use('d', 'Edit', { file_path: 'a.js' }), result('d', 'String not found', { is_error: true })],
      ...[use('f', 'mcp__fs__read_multiple_files', { paths: ['b.js', 'c.js'] }), result('f', 'text')],
      ...[use('e', 'mcp__ide__runTests', {}), result('e', 'ok'), user('[Request interrupted by user]')],
    ],
    ['read a.js', 'search sum', 'read b.js', 'read c.js', 'gap', 'nudge'],
  ],
  [
    'codex',
    [
      ...['<environment_context>x</environment_context>', 'Fix it'].map((text) =>
        codexRow('response_item', { type: 'message', role: 'user', content: [{ type: 'input_text', text }] }),
      ),
      ...codexCall('a', 'exec_command', { cmd: 'make' }, 'Process exited with code 2\nOutput:\n'),
      codexRow('response_item', {
        type: 'message',
        role: 'assistant',
        content: [{ type: 'output_text', text: 'Done.' }],
      }),
    ],
    ['request Fix it', '$ make → 2', 'message Done.'],
  ],
  [
    'claude',
    [
      ...[use('a', 'Bash', { command: 'npm test' }), result('a', '2 failing', { is_error: true })],
      ...[use('b', 'Bash', { command: 'make' }), result('b', 'This command requires approval', { is_error: true })],
    ],
    ['$ npm test → 1'],
  ],
])('rows written after the description of %s', (harness, rows, expected) => {
  const { cursor, briefs } = read(saved(jsonl(rows)));
  expect([cursor.harness, briefs]).toEqual([harness, expected]);
});

test('a missing file, a folder and foreign text give nothing', () => {
  for (const path of [join(scratchFolder(), 'none'), scratchFolder(), saved('hello\n{"a":1}\n[]\n\0\0\n')]) {
    const { cursor, events } = read(path);
    expect([cursor.harness, events]).toEqual([undefined, []]);
  }
});

test('a byte-order mark and CRLF change nothing', () => {
  const text = readFileSync(fixture('claude.jsonl'), 'utf8');
  expect(read(saved(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).briefs).toEqual(TWO_BLOCKS);
});

test('a replaced or shortened file starts over', () => {
  const path = saved(jsonl([user('one'), say('first')]));
  const { cursor } = read(path);
  writeFileSync(path, jsonl([user('two'), say('other'), say('more')]));
  expect(read(path, { cursor }).briefs).toEqual(['restart', 'request two', 'message other', 'message more']);
  writeFileSync(path, jsonl([user('one')]));
  expect(read(path, { cursor }).briefs).toEqual(['restart', 'request one']);
});

test('an unanswered call waits in the cursor, masked', () => {
  const path = saved(jsonl([use('a', 'Bash', { command: `deploy --token ghp_${'A1'.repeat(18)}` })]));
  const { cursor, briefs } = read(path);
  expect(briefs).toEqual(['unfinished']);
  expect(JSON.stringify(cursor)).not.toContain('ghp_');
  appendFileSync(path, jsonl([result('a', 'ok')]));
  expect(read(path, { cursor }).briefs).toEqual(['$ deploy --token [redacted] → 0']);
});

test("a subagent's work is read from its own file, and is a gap without one", () => {
  const rows = [use('a', 'Agent', {}), answer('a', { status: 'completed', agentId: 'x1' }), say('Done.')];
  const path = saved(jsonl(rows));
  expect(read(path).briefs).toEqual(['gap', 'message Done.']);
  const folder = join(path.replace('.jsonl', ''), 'subagents');
  mkdirSync(folder, { recursive: true });
  const own = [user('Run them'), ...bash('npm test', 'ok'), say('They pass.')];
  writeFileSync(join(folder, 'agent-x1.jsonl'), jsonl(own.map((row) => ({ ...row, isSidechain: true }))));
  expect(read(path).briefs).toEqual(['$ npm test → 0', 'message Done.']);
  expect(read(join(folder, 'agent-x1.jsonl')).cursor.subagent).toBe(true);
});

test('a huge row keeps the two ends of its output, also when it arrives in parts', () => {
  const text = jsonl([...bash('npm test', `start\n${'"é\\\u0001\n'.repeat(400_000)}3 passed`), say('Done.')]);
  const path = saved(text.slice(0, 2_500_000));
  const { cursor, briefs } = read(path);
  expect(briefs).toEqual(['unfinished']);
  writeFileSync(path, text);
  const [command, message] = read(path, { cursor }).events;
  expect(command).toMatchObject({ cut: true, output: expect.stringMatching(/^start\n[\s\S]{1,17000}3 passed$/) });
  expect(message.text).toBe('Done.');
});

test('shortening a row leaves valid JSON with both ends of each string', () => {
  const property = fc.property(
    fc.string({ unit: 'binary', minLength: 1 }),
    fc.nat(20_000),
    fc.integer({ min: 1000, max: 99_999 }),
    (piece, times, step) => {
      const bytes = Buffer.from(JSON.stringify({ text: `<${`${piece}\\"\u0002`.repeat(times)}>`, after: [1] }));
      const row = new LongRow();
      for (let at = 0; at < bytes.length; at += step) row.feed(bytes.subarray(at, at + step));
      const { text, after } = JSON.parse(row.take());
      expect([text[0], text.at(-1), after, text.length < 100_000]).toEqual(['<', '>', [1], true]);
    },
  );
  fc.assert(property, { seed: 7, numRuns: 40 });
});
