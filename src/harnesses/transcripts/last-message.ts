import { objectAt, objectsAt, partsAt } from '../payload.js';
import { lastRow } from '../transcript-tail.js';

/** A row of the conversation, as Claude Code and Codex write it. */
const SPOKEN = /"type": ?"(?:user|assistant|response_item)"/;

/** For a client that gives its hook no final message. Undefined unless the transcript ends with the agent's words. */
export function lastMessage(transcript: string): string | undefined {
  const row = lastRow(transcript, SPOKEN, false) ?? {};
  const message = objectAt(row, 'message', 'payload');
  const goesOn = objectsAt(message, 'content').some(({ type }) => type === 'tool_use');
  if ((message.role ?? row.type) !== 'assistant' || goesOn || row.isSidechain || row.isApiErrorMessage)
    return undefined;
  return partsAt(message, 'content') || undefined;
}
