import type { Harness } from './harness.js';
import { objectAt, textAt, textsAt, toolCall } from './payload.js';

const FILE = '.cursor/hooks.json';
const WRITING_TOOLS = 'Shell|Write|Delete|MCP:.*';
const KNOWN_EVENT =
  /^(session(Start|End)|(pre|post)ToolUse|postToolUseFailure|subagent(Start|Stop)|(before|after)(Shell|MCP)Execution|before(Tab)?(ReadFile|FileRead)|after(Tab)?FileEdit|beforeSubmitPrompt|preCompact|stop|afterAgent(Response|Thought)|workspaceOpen)$/;

export const cursor: Harness = {
  id: 'cursor',
  name: 'Cursor',
  signs: ['.cursor', '.cursorrules'],
  shellVariables: ['CURSOR_AGENT'],
  instructionFile: 'AGENTS.md',
  hooks: {
    format: 'json',
    file: FILE,
    under: 'hooks',
    requires: { version: 1 },
    // The contract's budget bounds the follow-ups, so Cursor's own limit is lifted.
    entry: ({ command, timeoutSeconds: timeout, matcher, event }) => ({
      command,
      timeout,
      matcher,
      ...(event === 'stop' && { loop_limit: null }),
    }),
    timeoutOf: ({ timeout = 0 }) => Number(timeout),
  },
  // A crash lets a tool through and output that is not JSON denies it, so none is made to exit 0.
  bindings: [
    { event: 'start', native: 'sessionStart' },
    { event: 'prompt', native: 'beforeSubmitPrompt' },
    { event: 'pre-tool', native: 'preToolUse', matcher: WRITING_TOOLS },
    { event: 'post-tool', native: 'postToolUse', matcher: WRITING_TOOLS },
    { event: 'response', native: 'afterAgentResponse' },
    { event: 'stop', native: 'stop' },
    { event: 'end', native: 'sessionEnd' },
  ],
  readBinding: { event: 'pre-tool', native: 'preToolUse', matcher: 'Read|Grep' },
  afterInstall: 'cursor-agent -p runs no stop hook. For headless work use donewhen run cursor.',
  callsClaudeHooks: (payload) => 'cursor_version' in payload,
  read: (payload, event) => ({
    sessionId: textAt(payload, 'conversation_id', 'session_id'),
    // On Windows a root is written /c:/project.
    folders: [...textsAt(payload, 'workspace_roots'), ...textsAt(payload, 'cwd')].map((folder) =>
      folder.replace(/^\/(?=[a-z]:)/i, ''),
    ),
    prompt: textAt(payload, 'prompt'),
    tool: toolCall(textAt(payload, 'tool_name'), objectAt(payload, 'tool_input')),
    transcript: textAt(payload, 'transcript_path'),
    resumed: Number(payload.loop_count) > 0,
    finalMessage: event === 'response' ? () => textAt(payload, 'text') : undefined,
    aborted: payload.status === 'aborted' || payload.status === 'error',
  }),
  reply({ refuse, toAgent, toPerson: stderr }, event) {
    if (event === 'prompt') return { json: { continue: true }, stderr };
    if (!refuse) return { json: { additional_context: toAgent }, stderr };
    return {
      json:
        event === 'stop'
          ? { followup_message: toAgent }
          : { permission: 'deny', agent_message: toAgent, user_message: toAgent },
      stderr,
    };
  },
  sampleStop: (folder, conversation_id) => ({
    conversation_id,
    workspace_roots: [folder],
    hook_event_name: 'stop',
    status: 'completed',
    loop_count: 0,
  }),
  obstacles: (read) => [
    ...Object.keys(objectAt(read(FILE), 'hooks'))
      .filter((event) => !KNOWN_EVENT.test(event))
      .map((event) => ({
        problem: `${FILE} has the event "${event}"; if Cursor does not know it, its CLI drops the whole file`,
        fix: 'Check its spelling.',
        sometimes: true,
      })),
    {
      problem: 'Cursor runs no hooks in a workspace that is not trusted, and no stop hook under -p',
      fix: 'Trust the workspace; for headless work use donewhen run cursor.',
      sometimes: true,
    },
  ],
  headless: {
    program: ['cursor-agent', '--trust'],
    start: (prompt) => ['-p', prompt],
    resume: (prompt) => ['--continue', '-p', prompt],
  },
};
