import type { Payload } from '../harness.js';
import { objectAt, objectsAt, textAt } from '../payload.js';
import { numberAt, type Recorder, type TranscriptFormat } from './recorder.js';

function readPart(part: Payload, record: Recorder): void {
  if (part.type === 'text') record.message(textAt(part, 'text'));
  if (part.type !== 'tool') return;
  const [id, state] = [String(part.callID), objectAt(part, 'state')];
  const metadata = objectAt(state, 'metadata');
  record.call(id, String(part.tool), objectAt(state, 'input'));
  if (state.status !== 'completed' && state.status !== 'error') return;
  record.result(id, {
    output: textAt(state, 'output'),
    exitCode: numberAt(metadata, 'exit'),
    refused: state.status === 'error',
    cut: metadata.truncated === true,
  });
}

/** The messages of `opencode export`, and the rows of `opencode run --format json`. */
export const opencode: TranscriptFormat = {
  id: 'opencode',
  recognises: (row) => ('info' in row && 'parts' in row) || ('sessionID' in row && 'part' in row),
  wanted: /"parts?":/,
  read(row, record) {
    const info = objectAt(row, 'info');
    const parts = [...objectsAt(row, 'parts'), objectAt(row, 'part')];
    record.state.cwd = textAt(objectAt(info, 'path'), 'cwd') ?? record.state.cwd;
    if (info.role !== 'user') for (const part of parts) readPart(part, record);
    else record.prompt(parts.flatMap((part) => (part.synthetic ? [] : (textAt(part, 'text') ?? []))).join('\n'));
  },
};
