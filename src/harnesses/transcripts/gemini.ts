import type { Payload } from '../harness.js';
import { objectAt, objectsAt, partsAt, textAt } from '../payload.js';
import { numberIn, type Result, type TranscriptFormat } from './recorder.js';

function resultOf(call: Payload): Result {
  const response = objectAt(objectAt(objectsAt(call, 'result')[0] ?? {}, 'functionResponse'), 'response');
  const text = textAt(response, 'output', 'error') ?? '';
  const end = text.slice(-2000);
  // The status is only in the text, and only when it is not zero.
  const exitCode = numberIn(end, /^Exit Code: (\d+)$(?![\s\S]*^Exit Code: )/m);
  const killed =
    /^Signal: (?!\(none\))/m.test(end) || /^Command was (automatically )?cancelled/m.test(text.slice(0, 200));
  return {
    output: text.replace(/^(<untrusted_context>\n)?Output: /, ''),
    exitCode: exitCode ?? Number(killed),
    refused: call.status !== 'success' && exitCode === undefined,
    task: objectAt(call, 'args').is_background === true && exitCode === undefined ? String(call.id) : undefined,
  };
}

/** A message is written again, under the same id, each time one of its calls moves on. */
export const gemini: TranscriptFormat = {
  id: 'gemini',
  recognises: (row) =>
    'projectHash' in row || row.type === 'gemini' || (row.type === 'user' && 'id' in row && 'content' in row),
  wanted: /"type": ?"(?:user|gemini)"|"projectHash"/,
  read(row, record) {
    if ('projectHash' in row) record.state.subagent ??= row.kind === 'subagent';
    const text = partsAt(row, 'content');
    if (text && record.isNew(`${row.id} ${text.length}`)) {
      if (row.type === 'user') record.prompt(text);
      else if (row.type === 'gemini') record.message(text);
    }
    for (const call of objectsAt(row, 'toolCalls')) {
      const id = String(call.id);
      if (record.isNew(id)) record.call(id, String(call.name), objectAt(call, 'args'));
      if (/^(success|error|cancelled)$/.test(String(call.status))) record.result(id, resultOf(call));
    }
  },
};
