import { objectAt, textAt } from '../payload.js';
import { numberAt, numberIn, type TranscriptFormat } from './recorder.js';

/** Session files, and the rows of `--output-format json`. */
export const copilot: TranscriptFormat = {
  id: 'copilot',
  recognises: (row) => /^(session|user|assistant|tool)\.\w+$/.test(String(row.type)) && 'data' in row,
  wanted:
    /"type": ?"(?:session\.(?:start|resume|context_changed)|(?:user|assistant)\.message|tool\.execution_(?:start|complete))"/,
  read(row, record) {
    const data = objectAt(row, 'data');
    const id = String(data.toolCallId);
    const ofSubagent = Boolean(data.parentToolCallId ?? row.agentId);
    if (row.type === 'user.message') {
      if (!ofSubagent) record.prompt(textAt(data, 'content') ?? '', data.isAutopilotContinuation === true);
    } else if (row.type === 'assistant.message') {
      if (!ofSubagent) record.message(textAt(data, 'content'));
    } else if (row.type === 'tool.execution_start') {
      const input = textAt(data, 'arguments');
      record.call(id, String(data.toolName), input ? { input } : objectAt(data, 'arguments'));
    } else if (row.type === 'tool.execution_complete') {
      const output = textAt(objectAt(data, 'result'), 'content') ?? '';
      const end = output.slice(-400);
      // `success` says only that the tool worked, whatever the command's status.
      const exitCode = numberAt(objectAt(data, 'shellExecution'), 'exitCode') ?? numberIn(end, /with exit code (\d+)>/);
      const task = exitCode === undefined ? /<command [^>]*shellId: ([\w-]+)/.exec(end)?.[1] : undefined;
      record.result(id, { output, exitCode, task, refused: data.success === false && exitCode === undefined });
    } else record.state.cwd = textAt({ ...data, ...objectAt(data, 'context') }, 'cwd') ?? record.state.cwd;
  },
};
