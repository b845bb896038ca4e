import { allHooksDisabled, groupedEntry, readCommon, replyCommon, sampleStop } from './claude-style.js';
import type { Binding, Harness } from './harness.js';
import { objectAt, objectsAt, textAt } from './payload.js';

const WRITING_TOOLS = 'Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell|mcp__.*';
const LOCAL_FILE = '.claude/settings.local.json';

// Copilot CLI runs these hooks too, and denies a tool whose hook fails.
const bindings: Binding[] = [
  { event: 'start', native: 'SessionStart' },
  { event: 'prompt', native: 'UserPromptSubmit', harmless: true },
  { event: 'pre-tool', native: 'PreToolUse', matcher: WRITING_TOOLS, harmless: true },
  { event: 'post-tool', native: 'PostToolUse', matcher: WRITING_TOOLS, harmless: true },
  { event: 'post-tool', native: 'PostToolUseFailure', matcher: WRITING_TOOLS, harmless: true },
  { event: 'config', native: 'ConfigChange', harmless: true },
  { event: 'stop', native: 'Stop' },
  { event: 'end', native: 'SessionEnd', harmless: true },
];

export const claude: Harness = {
  id: 'claude',
  name: 'Claude Code',
  signs: ['.claude', 'CLAUDE.md'],
  shellVariables: ['CLAUDECODE', 'CLAUDE_CODE_SESSION_ID'],
  sessionVariable: 'CLAUDE_CODE_SESSION_ID',
  instructionFile: 'CLAUDE.md',
  hooks: {
    format: 'json',
    file: '.claude/settings.json',
    localFile: LOCAL_FILE,
    under: 'hooks',
    entry: groupedEntry,
    timeoutOf: ({ timeout = 600 }) => Number(timeout),
  },
  bindings,
  readBinding: { event: 'pre-tool', native: 'PreToolUse', matcher: 'Read|Grep|Glob', harmless: true },
  read(payload) {
    const common = readCommon(payload);
    return {
      ...common,
      automatic: common.automatic || common.prompt?.trimStart().startsWith('<task-notification>'),
      planning: () => payload.permission_mode === 'plan',
      background: objectsAt(payload, 'background_tasks')
        .filter((task) => !/^(completed|failed|killed|stopped)$/.test(textAt(task, 'status') ?? ''))
        .map((task) => ({ id: textAt(task, 'command', 'id') ?? '', shell: task.type === 'shell' })),
      file: textAt(payload, 'file_path'),
    };
  },
  reply: (answer, event, payload) => replyCommon(bindings, answer, event, payload),
  sampleStop,
  obstacles: (read) => [
    ...allHooksDisabled(read, [LOCAL_FILE, '.claude/settings.json', '~/.claude/settings.json']),
    ...('Stop' in objectAt(read(LOCAL_FILE), 'hooks')
      ? []
      : [
          {
            problem: 'if it is started in a subfolder, Claude Code does not load .claude/settings.json',
            fix: 'Start it at the root, or run donewhen init claude --local.',
            sometimes: true,
          },
        ]),
  ],
  headless: {
    program: ['claude'],
    edits: ['--permission-mode', 'acceptEdits'],
    start: (prompt, id) => ['--session-id', id, '-p', prompt],
    resume: (prompt, id) => ['--resume', id, '-p', prompt],
  },
};
