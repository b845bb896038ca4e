// Plays Claude Code: it writes a transcript and calls the hooks with whole payloads.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';

const UUID = 'f8f3e20f-0ce1-45b8-8be7-5176eb2f236a';
let ids = 0;

export const ANSWER =
  'The function is in `src/sum.js`. It takes two numbers and returns their sum, and the totals page calls it.';
export const REPORT = 'I added an assertion for the carry to `test/sum.test.js`. All 21 tests pass.';

export function rowsIn(cwd) {
  const row = (type, content, more) =>
    `${JSON.stringify({ parentUuid: UUID, isSidechain: false, type, message: { role: type, content }, uuid: UUID, timestamp: '2027-01-02T14:42:29.955Z', cwd, sessionId: UUID, ...more })}\n`;
  return {
    ask: (text) => row('user', text),
    say: (text) => row('assistant', [{ type: 'text', text }]),
    call: (name, input, output, id = `c${ids++}`) =>
      row('assistant', [{ type: 'tool_use', id, name, input }]) +
      row('user', [{ type: 'tool_result', tool_use_id: id, content: output }], { toolUseResult: { stdout: output } }),
  };
}

/** A session that has begun. */
export function startAgent(repo) {
  const id = `bench-${ids++}`;
  const transcript = join(repo.root, `../${id}.jsonl`);
  const { ask, say, call } = rowsIn(repo.root);
  const log = (rows) => appendFileSync(transcript, rows);
  const hook = (event, fields) => repo.hook(event, { session_id: id, transcript_path: transcript, ...fields });
  hook('start');
  return {
    transcript,
    hook,
    prompt(prompt = 'Cover the carry in the tests of sum.') {
      log(ask(prompt));
      return hook('prompt', { prompt });
    },
    /** Reads a file, writes it if given a text, and runs the tests. */
    work(path, text) {
      const file_path = join(repo.root, path);
      log(call('Read', { file_path }, text ?? ''));
      if (text) repo.write(path, text);
      if (text) log(call('Edit', { file_path, old_string: 'a', new_string: 'b' }, 'Done.'));
      log(call('Bash', { command: 'npm test 2>&1 | tail -20' }, '      Tests  21 passed (21)'));
    },
    stop(message = REPORT) {
      log(say(message));
      return hook('stop', { last_assistant_message: message });
    },
  };
}
