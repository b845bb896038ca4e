import { join } from 'node:path';
import { groupedEntry, readCommon, replyCommon, sampleStop } from './claude-style.js';
import { type Binding, type Harness, type Obstacle, OUR_COMMAND, type SettingsReader } from './harness.js';
import { objectAt, objectsAt, textAt } from './payload.js';
import { lastRow } from './transcript-tail.js';

const FILE = '.codex/hooks.json';
const WRITING_TOOLS = 'Edit|Write|Bash|mcp__.*';

const bindings: Binding[] = [
  { event: 'start', native: 'SessionStart' },
  { event: 'prompt', native: 'UserPromptSubmit', harmless: true },
  { event: 'pre-tool', native: 'PreToolUse', matcher: WRITING_TOOLS, harmless: true },
  { event: 'post-tool', native: 'PostToolUse', matcher: WRITING_TOOLS, harmless: true },
  { event: 'stop', native: 'Stop' },
  { event: 'end', native: 'SessionEnd', harmless: true, mostSeconds: 3 },
];

/** Hooks and trust come from the main checkout, even for a session in a linked worktree. */
function obstacles(read: SettingsReader, { mainRoot }: { mainRoot: string }): Obstacle[] {
  const userFile = process.env.CODEX_HOME ? join(process.env.CODEX_HOME, 'config.toml') : '~/.codex/config.toml';
  const user = read(userFile);
  const file = read(join(mainRoot, FILE));
  const group = objectsAt(objectAt(file, 'hooks'), 'Stop').findIndex((entry) =>
    OUR_COMMAND.test(JSON.stringify(entry)),
  );
  const state = objectAt(objectAt(objectAt(user, 'hooks'), 'state'), `${join(mainRoot, FILE)}:stop:${group}:0`);
  const strayKey = Object.keys(file).find((key) => key !== 'hooks' && key !== 'description');
  const switchedOff = ['.codex/config.toml', userFile].find((name) => objectAt(read(name), 'features').hooks === false);
  return [
    objectAt(objectAt(user, 'projects'), mainRoot).trust_level !== 'trusted' && {
      problem: 'Codex does not trust this project',
      fix: 'Start codex here and trust the folder.',
    },
    (!state.trusted_hash || state.enabled === false) && {
      problem: 'the stop hook is not trusted and enabled',
      fix: 'Run /hooks in Codex and trust it. Editing the entry takes the trust away.',
    },
    strayKey && { problem: `Codex drops ${FILE} because of its key "${strayKey}"`, fix: 'Remove that key.' },
    switchedOff && { problem: `${switchedOff} sets hooks = false under [features]`, fix: 'Remove that line.' },
  ].flatMap((obstacle) => obstacle || []);
}

export const codex: Harness = {
  id: 'codex',
  name: 'Codex',
  signs: ['.codex'],
  shellVariables: ['CODEX_SESSION_ID', 'CODEX_THREAD_ID'],
  sessionVariable: 'CODEX_SESSION_ID',
  sandboxed: true,
  instructionFile: 'AGENTS.md',
  hooks: {
    format: 'json',
    file: FILE,
    under: 'hooks',
    entry: groupedEntry,
    timeoutOf: ({ timeout = 600 }) => Number(timeout),
  },
  bindings,
  afterInstall: 'Codex skips these hooks until you trust the project and then each hook: run /hooks there.',
  callsClaudeHooks: (payload) =>
    'turn_id' in payload || /[\\/]rollout-[^\\/]*$/.test(textAt(payload, 'transcript_path') ?? ''),
  read: (payload) => ({
    ...readCommon(payload),
    // permission_mode stays "default" in plan mode.
    planning: (patient) =>
      objectAt(lastRow(textAt(payload, 'transcript_path'), /"type": ?"task_started"/, patient) ?? {}, 'payload')
        .collaboration_mode_kind === 'plan',
  }),
  reply: (answer, event, payload) => replyCommon(bindings, answer, event, payload),
  sampleStop,
  obstacles,
  headless: {
    program: ['codex', 'exec'],
    edits: ['--sandbox', 'workspace-write'],
    start: (prompt) => [prompt],
    resume: (prompt) => ['resume', '--last', prompt],
  },
};
