import { objectAt, objectsAt, partsAt, textAt } from '../payload.js';
import type { TranscriptFormat } from './recorder.js';

/** It records calls and never their results, so a command's outcome is always unknown. */
export const cursor: TranscriptFormat = {
  id: 'cursor',
  recognises: (row) => 'role' in row && typeof row.message === 'object' && !('type' in row),
  wanted: /"role":/,
  read(row, record) {
    const message = objectAt(row, 'message');
    const text = partsAt(message, 'content');
    if (row.role === 'user') record.prompt(/<user_query>([\s\S]*)<\/user_query>/.exec(text)?.[1] ?? text);
    if (row.role !== 'assistant') return;
    record.message(text);
    for (const [index, block] of objectsAt(message, 'content').entries()) {
      if (block.type !== 'tool_use') continue;
      const [id, input] = [`${record.line}.${index}`, textAt(block, 'input')];
      record.call(id, String(block.name), input ? { input } : objectAt(block, 'input'));
      record.result(id, {});
    }
  },
};
