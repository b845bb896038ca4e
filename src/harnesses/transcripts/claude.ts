import type { Payload } from '../harness.js';
import { objectAt, objectsAt, partsAt, textAt } from '../payload.js';
import { numberAt, numberIn, type Recorder, type TranscriptFormat } from './recorder.js';

/** The client's own words for a call that it did not carry out. Any other error is the command's failure. */
const NOT_RUN =
  /^.{0,300}?(?:<tool_use_error>|\b(?:permission|approv|denied|blocked|rejected|cancell?ed|not allowed|interrupted|hook|the user|classifier|sandbox)|\[donewhen\])/is;

/** A background command or subagent has ended. The news may come as a prompt, an attachment or a queue entry. */
function notified(text: string, record: Recorder): void {
  for (const notice of text.split('<task-notification>').slice(1)) {
    const task = /<task-id>([^<]*)/.exec(notice)?.[1] ?? '';
    if (!record.isNew(task)) continue;
    if (!record.state.calls.some((call) => call.task === task)) record.readSubagent(task);
    record.ended(task, { exitCode: numberIn(notice, /exit code (\d+)\)?<\/summary>/) });
  }
}

function result(block: Payload, details: Payload, record: Recorder): void {
  const id = textAt(block, 'tool_use_id') ?? '';
  const text = partsAt(block, 'content');
  const agent = textAt(details, 'agentId');
  if (agent && details.status === 'completed' && record.readSubagent(agent)) record.drop(id);
  else if (block.is_error === true) {
    const exitCode = numberIn(text, /^(?:Error: )?Exit code:? (\d+)/);
    const isCommand = record.state.calls.some((call) => call.id === id && call.event?.kind === 'command');
    const wasKilled = /^Command (timed out|was (killed|aborted))/.test(text);
    const refused = exitCode === undefined && !wasKilled && (!isCommand || NOT_RUN.test(text));
    record.result(id, { output: text, exitCode: exitCode ?? 1, refused });
  } else {
    const cut = details.persistedOutputPath !== undefined;
    const status = numberAt(details, 'code');
    record.result(id, {
      output: status ? `HTTP ${status}` : ((cut ? textAt(details, 'stdout') : undefined) ?? text),
      // A search that found nothing is recorded as a success, though it exits 1.
      exitCode: details.interrupted === true ? 130 : Number(details.returnCodeInterpretation !== undefined),
      task: textAt(details, 'backgroundTaskId') ?? /^Command running in background with ID: (\w+)/.exec(text)?.[1],
      cut,
    });
  }
}

/** Session files, and the rows of `--output-format stream-json`. */
export const claude: TranscriptFormat = {
  id: 'claude',
  recognises: (row) => (row.type === 'user' || row.type === 'assistant') && typeof row.message === 'object',
  wanted: /"type": ?"(?:user|assistant)"|<task-notification>/,
  read(row, record) {
    const { state } = record;
    if (row.type !== 'user' && row.type !== 'assistant') {
      notified(textAt(row, 'content') ?? partsAt(objectAt(row, 'attachment'), 'prompt'), record);
      return;
    }
    state.cwd = textAt(row, 'cwd') ?? state.cwd;
    state.subagent ??= row.isSidechain === true;
    // A subagent's rows among the session's count for what it did, not for what it was told or said.
    const speaks = state.subagent || (row.isSidechain !== true && !row.parent_tool_use_id);
    const message = objectAt(row, 'message');
    const blocks = objectsAt(message, 'content');
    if (row.type === 'assistant') {
      const hasText = blocks.length !== 1 || blocks[0]?.type === 'text';
      if (speaks && hasText && !row.isApiErrorMessage) record.message(partsAt(message, 'content'));
      for (const block of blocks) {
        if (block.type === 'tool_use') record.call(String(block.id), String(block.name), objectAt(block, 'input'));
      }
      return;
    }
    const results = blocks.filter(({ type }) => type === 'tool_result');
    for (const block of results) result(block, objectAt(row, 'toolUseResult', 'tool_use_result'), record);
    if (results.length > 0 || !speaks) return;
    const text = partsAt(message, 'content');
    if (text.startsWith('<task-notification>')) notified(text, record);
    record.prompt(text, row.isMeta === true || row.isCompactSummary === true || row.promptSource === 'system');
  },
};
