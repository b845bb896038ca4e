import type { Payload } from '../harness.js';
import { objectAt, objectsAt, textAt } from '../payload.js';
import { numberIn, type Result, type TranscriptFormat } from './recorder.js';
import { parseRow } from './rows.js';

const NOT_A_RESULT = /^(SYSTEM_MESSAGE|EPHEMERAL_MESSAGE|CONVERSATION_HISTORY|CHECKPOINT|KNOWLEDGE_\w+)$/;

/** Some versions write each argument as JSON inside a string. */
function argumentsOf(call: Payload): Payload {
  const decoded = (value: unknown): unknown =>
    (typeof value === 'string' && value.startsWith('"') && parseRow(`{"value":${value}}`)?.value) || value;
  return Object.fromEntries(Object.entries(objectAt(call, 'args')).map(([key, value]) => [key, decoded(value)]));
}

function resultOf(output: string): Result {
  const head = output.slice(0, 600);
  const failure = numberIn(head, /The command failed with exit code: (\d+)/);
  return {
    output,
    exitCode: failure ?? (head.includes('The command completed successfully') ? 0 : undefined),
    task: /background task with task id: (\S+)/.exec(head)?.[1],
  };
}

/** A result carries no id: it answers the oldest call that has none. */
export const antigravity: TranscriptFormat = {
  id: 'antigravity',
  recognises: ({ type }) => type === 'USER_INPUT' || type === 'PLANNER_RESPONSE',
  wanted: /"type": ?"[A-Z]/,
  read(row, record) {
    const text = textAt(row, 'content') ?? '';
    const waiting = record.state.calls.filter(({ task }) => task === undefined);
    if (row.type === 'USER_INPUT') record.prompt(/<USER_REQUEST>([\s\S]*)<\/USER_REQUEST>/.exec(text)?.[1] ?? text);
    else if (row.type === 'PLANNER_RESPONSE') {
      for (const { id } of waiting) record.result(id, {});
      record.message(text);
      for (const [index, call] of objectsAt(row, 'tool_calls').entries()) {
        const id = `${record.line}.${index}`;
        // A call of no interest still takes its place in the order.
        record.open({ id });
        record.call(id, String(call.name), argumentsOf(call));
      }
    } else if (NOT_A_RESULT.test(String(row.type))) {
      record.ended(/Task id "([^"]+)" finished/.exec(text)?.[1], resultOf(text));
    } else if (waiting[0]) record.result(waiting[0].id, { ...resultOf(text), refused: row.type === 'ERROR_MESSAGE' });
  },
};
