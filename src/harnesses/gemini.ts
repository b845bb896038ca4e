import { dirname } from 'node:path';
import { isWithin } from '../system/paths.js';
import { groupedEntry, readCommon, replyCommon, sampleStop } from './claude-style.js';
import type { Binding, Harness, Obstacle, SettingsReader } from './harness.js';
import { objectAt, textAt } from './payload.js';

const FILE = '.gemini/settings.json';
const WRITING_TOOLS = 'write_file|replace|run_shell_command|mcp_.*';
const READING_TOOLS = 'read_file|read_many_files|grep_search|search_file_content|glob';

// A command that is not found blocks here, so every one is made harmless.
const bindings: Binding[] = [
  { event: 'start', native: 'SessionStart', harmless: true },
  { event: 'prompt', native: 'BeforeAgent', harmless: true },
  { event: 'pre-tool', native: 'BeforeTool', matcher: WRITING_TOOLS, harmless: true },
  { event: 'post-tool', native: 'AfterTool', matcher: WRITING_TOOLS, harmless: true },
  { event: 'stop', native: 'AfterAgent', harmless: true },
  { event: 'end', native: 'SessionEnd', harmless: true },
];

function obstacles(read: SettingsReader, { root }: { root: string }): Obstacle[] {
  const trusted = Object.entries(read('~/.gemini/trustedFolders.json')).some(
    ([folder, trust]) =>
      trust !== 'DO_NOT_TRUST' && isWithin(root, trust === 'TRUST_PARENT' ? dirname(folder) : folder),
  );
  const switchedOff = [FILE, '~/.gemini/settings.json'].find((file) => {
    const { enabled, disabled } = objectAt(read(file), 'hooksConfig');
    return enabled === false || String(disabled).includes('donewhen');
  });
  return [
    !trusted &&
      process.env.GEMINI_CLI_TRUST_WORKSPACE !== 'true' && {
        problem: 'Gemini CLI does not trust this folder',
        fix: 'Start gemini here and trust it. --skip-trust loads no hooks.',
      },
    switchedOff && { problem: `${switchedOff} switches hooks off under hooksConfig`, fix: 'Remove that setting.' },
    {
      problem: 'if it is started in a subfolder, Gemini CLI loads no hooks',
      fix: 'Start it at the root.',
      sometimes: true,
    },
  ].flatMap((obstacle) => obstacle || []);
}

export const gemini: Harness = {
  id: 'gemini',
  name: 'Gemini CLI',
  signs: ['.gemini', 'GEMINI.md'],
  shellVariables: ['GEMINI_CLI'],
  instructionFile: 'GEMINI.md',
  hooks: {
    format: 'json',
    file: FILE,
    under: 'hooks',
    entry: (entry) => groupedEntry(entry, 1000),
    timeoutOf: ({ timeout = 60_000 }) => Number(timeout) / 1000,
  },
  bindings,
  readBinding: { event: 'pre-tool', native: 'BeforeTool', matcher: READING_TOOLS, harmless: true },
  afterInstall: 'Gemini CLI runs these hooks only when started at the root of a folder that you have trusted.',
  read: (payload) => ({
    ...readCommon(payload),
    prompt: textAt(payload, 'prompt')?.replace(/^\s*<hook_context>[\s\S]*?<\/hook_context>/, ''),
    finalMessage: () => textAt(payload, 'prompt_response'),
    cumulative: true,
  }),
  reply: (answer, event, payload) =>
    answer.refuse && event === 'pre-tool'
      ? { json: { decision: 'deny', reason: answer.toAgent } }
      : replyCommon(bindings, answer, event, payload),
  sampleStop: (folder, sessionId) => ({ ...sampleStop(folder, sessionId), hook_event_name: 'AfterAgent' }),
  obstacles,
  headless: {
    program: ['gemini'],
    edits: ['--approval-mode', 'auto_edit'],
    start: (prompt) => ['-p', prompt],
    resume: (prompt) => ['--resume', 'latest', '-p', prompt],
  },
};
