import type { Payload } from '../harness.js';
import { objectAt, objectsAt, partsAt, textAt } from '../payload.js';
import { numberIn, type Recorder, type Result, type TranscriptFormat } from './recorder.js';
import { parseRow } from './rows.js';

function resultOf(output: string, isError: boolean): Result {
  const exitCode = numberIn(output.slice(-2000), /^Command failed with exit code: (\d+)/m);
  const killed = isError && /Command (killed|timed out)/.test(output.slice(-2000));
  const task = /^task_id: (\S+)/m.exec(output.slice(0, 200))?.[1];
  return { output, exitCode: exitCode ?? Number(killed), task, refused: isError && !killed && exitCode === undefined };
}

/** A row of `--output-format stream-json`. */
function streamed(row: Payload, record: Recorder): void {
  if (row.role === 'tool') record.result(String(row.tool_call_id), resultOf(partsAt(row, 'content'), false));
  if (row.role !== 'assistant') return;
  record.message(partsAt(row, 'content'));
  for (const call of objectsAt(row, 'tool_calls')) {
    const { name, arguments: args } = objectAt(call, 'function');
    record.call(String(call.id), String(name), parseRow(String(args)) ?? {});
  }
}

export const kimi: TranscriptFormat = {
  id: 'kimi',
  recognises: (row) =>
    /^(turn\.prompt|profile\.bind|context\.append_\w+)$/.test(String(row.type)) ||
    (row.role === 'assistant' && ('tool_calls' in row || 'content' in row)),
  wanted: /"type": ?"(?:turn\.prompt|profile\.bind|tool\.(?:call|result)|content\.part)"|^\{"role"/,
  read(row, record) {
    const { state } = record;
    const event = objectAt(row, 'event');
    if (row.type === 'profile.bind') {
      state.cwd = textAt(objectAt(row, 'environmentDisclosure'), 'cwd') ?? state.cwd;
      state.subagent ??= (row.agentId ?? 'main') !== 'main';
    } else if (row.type === 'turn.prompt') {
      record.prompt(partsAt(row, 'input'), (objectAt(row, 'origin').kind ?? 'user') !== 'user');
    } else if (event.type === 'content.part') {
      const part = objectAt(event, 'part');
      if (part.type === 'text') record.message(textAt(part, 'text'));
    } else if (event.type === 'tool.call') {
      record.call(String(event.toolCallId), String(event.name), objectAt(event, 'args'));
    } else if (event.type === 'tool.result') {
      const result = objectAt(event, 'result');
      record.result(String(event.toolCallId), resultOf(partsAt(result, 'output'), result.isError === true));
    } else streamed(row, record);
  },
};
