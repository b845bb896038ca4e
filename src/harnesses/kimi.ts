import { readCommon, sampleStop } from './claude-style.js';
import type { Harness } from './harness.js';
import { objectAt, objectsAt, partsAt, textAt } from './payload.js';

const FILE = '~/.kimi-code/config.toml';
const WRITING_TOOLS = 'Write|Edit|Bash|mcp__.*';

export const kimi: Harness = {
  id: 'kimi',
  name: 'Kimi Code',
  signs: ['.kimi-code'],
  shellVariables: ['KIMI_CODE_SESSION_ID'],
  sessionVariable: 'KIMI_CODE_SESSION_ID',
  hidesReceipts: true,
  instructionFile: 'AGENTS.md',
  // Hooks in a project's own files are ignored.
  hooks: { format: 'toml', file: FILE },
  bindings: [
    { event: 'start', native: 'SessionStart' },
    { event: 'prompt', native: 'UserPromptSubmit' },
    { event: 'pre-tool', native: 'PreToolUse', matcher: `${WRITING_TOOLS}|UpdateGoal`, mayStop: true },
    { event: 'post-tool', native: 'PostToolUse', matcher: WRITING_TOOLS },
    { event: 'post-tool', native: 'PostToolUseFailure', matcher: WRITING_TOOLS },
    { event: 'stop', native: 'Stop' },
    { event: 'end', native: 'SessionEnd' },
  ],
  readBinding: { event: 'pre-tool', native: 'PreToolUse', matcher: 'Read|Grep|Glob' },
  afterInstall: 'Kimi Code obeys one send-back a request, and none under -p. For headless work use donewhen run kimi.',
  read(payload) {
    const common = readCommon(payload);
    const completesGoal = payload.tool_name === 'UpdateGoal' && objectAt(payload, 'tool_input').status === 'complete';
    return {
      ...common,
      prompt: partsAt(payload, 'prompt'),
      automatic: (payload.agent_id ?? 'main') !== 'main',
      tool: completesGoal ? { kind: 'finish', message: '' } : common.tool,
      finalMessage: () => textAt(payload, 'response_text'),
      lastWord: payload.stop_hook_active === true,
    };
  },
  reply({ refuse, toAgent, toPerson }, event, payload) {
    if (refuse) return { stderr: toAgent, exitCode: 2 };
    if (!toAgent) return { stderr: toPerson };
    const output =
      event === 'post-tool'
        ? { updatedToolOutput: `${textAt(payload, 'tool_output') ?? ''}\n\n${toAgent}` }
        : { additionalContext: toAgent };
    return { json: { hookSpecificOutput: output }, stderr: toPerson };
  },
  sampleStop,
  obstacles: (read) => [
    ...(objectsAt(read(FILE), 'hooks').some(({ timeout }) => Number(timeout) > 600)
      ? [
          {
            problem: `a hook in ${FILE} has a timeout above 600, for which Kimi Code drops every hook`,
            fix: 'Lower it to 600.',
          },
        ]
      : []),
    { problem: 'kimi -p runs no stop hook', fix: 'Use donewhen run kimi.', sometimes: true },
  ],
  headless: {
    program: ['kimi'],
    start: (prompt) => ['-p', prompt],
    resume: (prompt) => ['-c', '-p', prompt],
  },
};
