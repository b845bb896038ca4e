import { fingerprint } from '../../system/hash.js';
import type { Payload } from '../harness.js';
import { objectAt, objectsAt, partsAt, textAt } from '../payload.js';
import { numberAt, numberIn, type Recorder, type TranscriptFormat } from './recorder.js';
import { parseRow } from './rows.js';
import { commandLine, MAX_EDIT_TEXT } from './tools.js';

const SCRIPTED_COMMAND = /\bexec_command\(\s*\{[^{}]{0,200}?\bcmd"?\s*:\s*("(?:[^"\\]|\\.)*")/g;

const HEADER =
  /^(?:(?:Chunk ID|Wall time|Exit code|Process|Original token count|Total output lines)\b.*\n){1,6}Output:\n?/;
/** What the client tells the model in the person's name. */
const CONTEXT = /^(?:<(?!hook_prompt)[a-z_]+[ >]|# AGENTS\.md instructions)/;

function folderOf(url: string | undefined): string | undefined {
  if (!url?.startsWith('file://')) return url;
  const path = url.replace(/^file:\/\/(\/(?=[a-z]:))?/i, '');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** The call's own row is superseded. A command that a script started has another id there, and is known by its text. */
function executed(item: Payload, record: Recorder): void {
  const command = commandLine(item.command);
  const open = record.state.calls.find(
    ({ id, event }) => id === item.id || (event?.kind === 'command' && event.command === command),
  );
  const id = open?.id ?? String(item.id);
  const cwd = folderOf(textAt(item, 'cwd')) ?? record.state.cwd;
  record.open({ id, event: { kind: 'command', id, command, cwd }, announced: open?.announced });
  const exitCode = numberAt(item, 'exit_code');
  const refused = item.status === 'declined';
  record.result(id, {
    output: textAt(item, 'aggregated_output'),
    exitCode,
    refused,
    task: exitCode === -1 && !refused ? id : undefined,
  });
}

/** A message is written both raw and as an event. A file without the events has only the raw one to go by. */
function spoken(role: unknown, text: string, isEvent: boolean, record: Recorder): void {
  const { state } = record;
  if (role !== 'user' && role !== 'assistant') return;
  if (!state.voiced?.includes(role)) {
    // The first prompt comes raw before its event shows that there are events.
    const key = fingerprint([role, text]);
    const isRepeat = isEvent && state.seen?.at(-1) === key;
    if (isEvent) state.voiced = [...(state.voiced ?? []), role];
    else if (role === 'user' && CONTEXT.test(text)) return;
    else state.seen = [key];
    if (isRepeat) return;
  } else if (!isEvent) return;
  if (role === 'user') record.prompt(text);
  else record.message(text);
}

function completed(item: Payload, record: Recorder): void {
  const type = String(item.type).replaceAll('_', '').toLowerCase();
  if (type === 'usermessage') spoken('user', textAt(item, 'message') ?? partsAt(item, 'content'), true, record);
  else if (type === 'agentmessage')
    spoken('assistant', textAt(item, 'message', 'text') ?? partsAt(item, 'content'), true, record);
  else if (type === 'hookprompt') record.emit({ kind: 'nudge' });
  else if (type === 'commandexecution') executed(item, record);
  else if (type === 'filechange') {
    record.drop(String(item.id));
    const paths = Array.isArray(item.changes)
      ? objectsAt(item, 'changes').map(({ path }) => String(path))
      : Object.keys(objectAt(item, 'changes'));
    const text = textAt(objectAt(objectAt(item, 'changes'), paths[0] ?? ''), 'unified_diff', 'content')?.slice(
      0,
      MAX_EDIT_TEXT,
    );
    if (item.status !== 'failed' && item.status !== 'declined')
      record.emit({ kind: 'edit', paths, cwd: record.state.cwd, text });
  } else if (/^(collab|subagent)/.test(type)) record.emit({ kind: 'gap' });
  else if (type === 'mcptoolcall') {
    record.call('mcp', `mcp_${item.server}_${item.tool}`, {});
    record.result('mcp', {});
  }
}

/** The model's raw calls: all that older versions record, and the only sign of a command that still runs. */
function raw(payload: Payload, record: Recorder): void {
  const id = String(payload.call_id);
  const input = textAt(payload, 'input');
  if (payload.type === 'message') spoken(payload.role, partsAt(payload, 'content'), false, record);
  else if (payload.name === 'exec') {
    for (const [index, [, text]] of [...(input ?? '').matchAll(SCRIPTED_COMMAND)].entries())
      record.call(`${id}#${index}`, 'shell', parseRow(`{"cmd":${text}}`) ?? {});
  } else if (typeof payload.name === 'string') {
    record.call(id, payload.name, input ? { input } : (parseRow(textAt(payload, 'arguments') ?? '') ?? {}));
  } else if (record.state.calls.length > 0) {
    const text = partsAt(payload, 'output');
    const head = text.slice(0, 400);
    const task = /(?:Process running with session ID|"session_id": ?|Script running with cell ID) ?(\d+)/.exec(
      head,
    )?.[1];
    const wrapped = text.startsWith('{"output"') ? parseRow(text) : undefined;
    const exitCode = wrapped
      ? numberAt(objectAt(wrapped, 'metadata'), 'exit_code')
      : numberIn(head, /^(?:Process exited with code|Exit code:) (-?\d+)/m);
    // The end of a command that is asked about is read from the header.
    const isPoll = record.state.calls.some((call) => call.id === id && call.polls !== undefined);
    const refused = exitCode === undefined && /rejected|denied|failed|aborted/.test(head);
    record.result(id, {
      output: textAt(wrapped ?? {}, 'output') ?? (isPoll ? text : text.replace(HEADER, '')),
      exitCode,
      task,
      refused,
    });
    for (const scripted of record.state.calls.filter((call) => call.id.startsWith(`${id}#`)))
      record.result(scripted.id, { task, refused: true });
  }
}

/** Rollout files, and the rows of `codex exec --json`. */
export const codex: TranscriptFormat = {
  id: 'codex',
  recognises: ({ type }) =>
    /^(session_meta|event_msg|response_item|thread\.started|item\.completed)$/.test(String(type)),
  wanted:
    /"type": ?"(?:item[_.]completed|session_meta|turn_context|function_call|custom_tool_call|(?:user|agent)_message|message")/,
  read(row, record) {
    const payload = objectAt(row, 'payload');
    if (row.type === 'session_meta' || row.type === 'turn_context') {
      record.state.cwd = textAt(payload, 'cwd') ?? record.state.cwd;
      record.state.subagent ??= 'subagent' in objectAt(payload, 'source') || payload.thread_source === 'subagent';
    } else if (row.type === 'response_item') raw(payload, record);
    else if (row.type === 'item.completed') completed(objectAt(row, 'item'), record);
    else completed(payload.type === 'item_completed' ? objectAt(payload, 'item') : payload, record);
  },
};
