import { isWithin } from '../system/paths.js';
import { allHooksDisabled } from './claude-style.js';
import type { Harness, Payload, ToolCall } from './harness.js';
import { objectAt, textAt, textsAt, toolCall } from './payload.js';
import { lastRow } from './transcript-tail.js';

const TRANSCRIPT_WAIT_MS = 2000;

/** The transcript is the only place that has the final message, and it is written up to a second late. */
async function finalMessage(path: string | undefined, after: number, patient: boolean): Promise<string | undefined> {
  const giveUpAt = Date.now() + TRANSCRIPT_WAIT_MS;
  while (path) {
    const row = lastRow(path, /^\{"type": ?"(assistant|user)\.message"/, patient) ?? {};
    const data = objectAt(row, 'data');
    const isFinal = row.type === 'assistant.message' && Object.keys(objectAt(data, 'toolRequests')).length === 0;
    const outOfTime = Date.now() > giveUpAt;
    if (isFinal && (outOfTime || Date.parse(textAt(row, 'timestamp') ?? '') >= after)) return textAt(data, 'content');
    if (outOfTime || !patient) break;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return undefined;
}

function readTool(payload: Payload): ToolCall | undefined {
  const name = textAt(payload, 'toolName', 'tool_name');
  const args = objectAt(payload, 'toolArgs', 'tool_input');
  if (name === 'task_complete') return { kind: 'finish', message: textAt(args, 'summary') ?? '' };
  return toolCall(name, textAt(payload, 'toolArgs', 'tool_input') ?? args);
}

// Payloads are camelCase from its own hook files and snake_case from Claude Code's.
export const copilot: Harness = {
  id: 'copilot',
  name: 'Copilot CLI',
  signs: ['.github/copilot-instructions.md', '.github/hooks', '.github/copilot'],
  shellVariables: ['COPILOT_CLI'],
  sessionVariable: 'COPILOT_AGENT_SESSION_ID',
  instructionFile: 'AGENTS.md',
  hooks: {
    format: 'json',
    file: '.github/hooks/donewhen.json',
    under: 'hooks',
    requires: { version: 1 },
    entry: ({ command, timeoutSeconds }) => ({ type: 'command', command, timeoutSec: timeoutSeconds }),
    timeoutOf: ({ timeoutSec = 30 }) => Number(timeoutSec),
  },
  bindings: [
    { event: 'start', native: 'sessionStart' },
    { event: 'prompt', native: 'userPromptSubmitted', harmless: true },
    { event: 'pre-tool', native: 'preToolUse', harmless: true, mayStop: true },
    { event: 'post-tool', native: 'postToolUse', harmless: true },
    { event: 'stop', native: 'agentStop' },
    { event: 'end', native: 'sessionEnd', harmless: true },
  ],
  afterInstall: 'Copilot CLI runs these hooks only in a folder that you have trusted.',
  // A Claude Code that was started from Copilot's shell has the variable too, but sends no timestamp.
  callsClaudeHooks: (payload) => process.env.COPILOT_CLI === '1' && 'timestamp' in payload,
  read: (payload) => ({
    sessionId: textAt(payload, 'sessionId', 'session_id'),
    folders: textsAt(payload, 'cwd'),
    continues: payload.source === 'resume',
    prompt: textAt(payload, 'prompt'),
    automatic: /^(You have not yet marked the task as complete|<system_notification>)/.test(
      textAt(payload, 'prompt') ?? '',
    ),
    tool: readTool(payload),
    transcript: textAt(payload, 'transcriptPath', 'transcript_path'),
    resumed: payload.stop_hook_active === true,
    finalMessage: (after, patient) =>
      finalMessage(textAt(payload, 'transcriptPath', 'transcript_path'), after, patient),
  }),
  reply({ refuse, toAgent, toPerson }, event) {
    // A progress line is the one thing that the screen shows of a hook that succeeds.
    if (!toAgent) return toPerson ? { json: { type: 'progress', message: toPerson } } : {};
    if (!refuse) return { json: { additionalContext: toAgent } };
    const json =
      event === 'stop'
        ? { decision: 'block', reason: toAgent }
        : { permissionDecision: 'deny', permissionDecisionReason: toAgent };
    return { json };
  },
  sampleStop: (cwd, sessionId) => ({ sessionId, cwd, stopReason: 'end_turn', stop_hook_active: false }),
  obstacles: (read, { root }) => [
    ...allHooksDisabled(read, [
      '.github/copilot/settings.local.json',
      '.github/copilot/settings.json',
      '~/.copilot/settings.json',
    ]),
    ...(textsAt(read('~/.copilot/config.json'), 'trustedFolders').some((folder) => isWithin(root, folder))
      ? []
      : [
          {
            problem: 'Copilot CLI does not trust this folder',
            fix: 'Start copilot at the root and trust it for good, or pass --trust-folder.',
          },
        ]),
  ],
  headless: {
    program: ['copilot', '--silent'],
    edits: ['--allow-tool', 'write'],
    start: (prompt, id) => ['--session-id', id, '-p', prompt],
    resume: (prompt, id) => [`--resume=${id}`, '-p', prompt],
  },
};
