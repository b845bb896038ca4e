// The payloads, replies and settings that Claude Code introduced and that several other clients copy.
import type {
  Answer,
  Binding,
  HookEntry,
  HookEvent,
  HookInput,
  Obstacle,
  Payload,
  Reply,
  SettingsReader,
} from './harness.js';
import { objectAt, textAt, textsAt, toolCall } from './payload.js';

export function readCommon(payload: Payload): HookInput {
  return {
    sessionId: textAt(payload, 'session_id'),
    folders: textsAt(payload, 'cwd'),
    continues: /^(resume|compact|clear|fork)$/.test(textAt(payload, 'source') ?? ''),
    prompt: textAt(payload, 'prompt'),
    automatic: 'agent_id' in payload,
    tool: toolCall(textAt(payload, 'tool_name'), objectAt(payload, 'tool_input')),
    transcript: textAt(payload, 'transcript_path'),
    resumed: payload.stop_hook_active === true,
    finalMessage: () => textAt(payload, 'last_assistant_message'),
  };
}

/** No output at all where there is nothing to say: an explicit "allow" would skip the person's permission prompt. */
export function replyCommon(
  bindings: Binding[],
  { refuse, toAgent, toPerson }: Answer,
  event: HookEvent,
  payload: Payload,
): Reply {
  if (!toAgent) return toPerson ? { json: { systemMessage: toPerson } } : {};
  // JSON and not exit 2, which Claude Code takes for a missing script when the reason holds "No such file".
  if (refuse && event !== 'pre-tool') return { json: { decision: 'block', reason: toAgent, systemMessage: toPerson } };
  const hookEventName =
    textAt(payload, 'hook_event_name') ?? bindings.find((binding) => binding.event === event)?.native;
  const output = refuse
    ? { permissionDecision: 'deny', permissionDecisionReason: toAgent }
    : { additionalContext: toAgent };
  return { json: { hookSpecificOutput: { hookEventName, ...output }, systemMessage: toPerson } };
}

export function groupedEntry({ matcher, command, timeoutSeconds }: HookEntry, unitsPerSecond = 1): object {
  return { matcher, hooks: [{ type: 'command', command, timeout: timeoutSeconds * unitsPerSecond }] };
}

export const sampleStop = (cwd: string, session_id: string): Payload => ({
  session_id,
  cwd,
  hook_event_name: 'Stop',
  stop_hook_active: false,
});

export function allHooksDisabled(read: SettingsReader, files: string[]): Obstacle[] {
  // The first file to say anything decides.
  const file = files.find((name) => 'disableAllHooks' in read(name));
  return file && read(file).disableAllHooks
    ? [{ problem: `${file} sets disableAllHooks`, fix: 'Remove that key.' }]
    : [];
}
