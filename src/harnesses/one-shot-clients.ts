// How each client answers one question with no tools, hooks, project instructions or saved session, as far as it can.
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import type { Payload } from './harness.js';
import { objectAt, textAt } from './payload.js';

interface Call {
  prompt: string;
  schema?: object;
  model?: string;
  /** Writes a file outside the agent's folder, and gives its path. */
  file(name: string, content: string): string;
}

export interface Invocation {
  command: string[];
  env?: Record<string, string>;
  stdin?: string;
}

export interface OneShotClient {
  program: string;
  invoke(call: Call): Invocation;
  /** The answer in what it printed. Without this, all that it printed is the answer. */
  read?(rows: Payload[]): { text?: string; error?: string };
}

const SYSTEM = 'You answer one question from the text that you are given. You have no tools and no files.';

const option = (flag: string, value: string | undefined): string[] => (value ? [flag, value] : []);

/** Not --disable, which a version without the feature refuses. */
const CODEX_SETTINGS = [
  ...['apps', 'plugins', 'memories', 'multi_agent', 'goals', 'view_image', 'image_generation', 'browser_use']
    .concat('computer_use', 'shell_snapshot', 'unbounded_connection_retries')
    .map((feature) => `features.${feature}=false`),
  'approval_policy=never',
  'project_doc_max_bytes=0',
  'web_search=disabled',
  'notify=[]',
];

/** Codex has no switch for all MCP servers, and ignoring the user's settings would lose their model provider. */
function codexServersOff(): string[] {
  try {
    const settings = readFileSync(join(process.env.CODEX_HOME || join(homedir(), '.codex'), 'config.toml'), 'utf8');
    const names = Object.keys(objectAt(parseToml(settings), 'mcp_servers'));
    return names.map((name) => `mcp_servers.${name}.enabled=false`);
  } catch {
    return [];
  }
}

/** Claude Code's result, which Cursor imitates. */
function readResult(rows: Payload[]): { text?: string; error?: string } {
  const result = rows.findLast(({ type }) => type === 'result') ?? {};
  if (result.is_error) return { error: textAt(result, 'result', 'subtype') };
  return { text: result.structured_output ? JSON.stringify(result.structured_output) : textAt(result, 'result') };
}

/** In the order in which one is picked: those that can be isolated best come first. */
export const ONE_SHOT_CLIENTS: Readonly<Record<string, OneShotClient>> = {
  claude: {
    program: 'claude',
    invoke: ({ prompt, schema, model }) => ({
      command: [
        ...['-p', '--safe-mode', '--tools', '', '--strict-mcp-config', '--no-session-persistence'],
        ...['--system-prompt', SYSTEM, '--output-format', 'json'],
        ...option('--json-schema', schema && JSON.stringify(schema)),
        ...option('--model', model),
      ],
      // Or else an @path in the prompt would bring that file in.
      env: { CLAUDE_CODE_DISABLE_ATTACHMENTS: '1' },
      stdin: prompt,
    }),
    read: readResult,
  },
  codex: {
    program: 'codex',
    invoke: ({ prompt, schema, model, file }) => ({
      command: [
        ...['exec', '--disable', 'hooks', '--disable', 'shell_tool', '--ephemeral', '--sandbox', 'read-only'],
        '--skip-git-repo-check',
        ...[...CODEX_SETTINGS, ...codexServersOff()].flatMap((setting) => ['-c', setting]),
        ...option('--output-schema', schema && file('schema.json', JSON.stringify(schema))),
        ...option('--model', model),
        '-',
      ],
      stdin: prompt,
    }),
  },
  copilot: {
    program: 'copilot',
    invoke: ({ prompt, model }) => ({
      command: [
        ...['--silent', '--no-custom-instructions', '--disable-builtin-mcps', '--available-tools', 'none'],
        ...option('--model', model),
      ],
      stdin: prompt,
    }),
  },
  opencode: {
    program: 'opencode',
    invoke: ({ prompt, model }) => ({
      command: ['run', '--pure', '--title', 'donewhen', ...option('--model', model)],
      env: {
        OPENCODE_PERMISSION: '{"*":"deny"}',
        OPENCODE_DISABLE_PROJECT_CONFIG: '1',
        OPENCODE_DISABLE_CLAUDE_CODE: '1',
      },
      stdin: prompt,
    }),
  },
  gemini: {
    program: 'gemini',
    invoke: ({ prompt, model, file }) => ({
      command: [
        ...['--skip-trust', '--output-format', 'json', '--extensions', 'none', '--allowed-mcp-server-names', 'none'],
        ...['--policy', file('policy.toml', '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n')],
        ...option('--model', model),
      ],
      stdin: prompt,
    }),
    read: ([result = {}]) => ({
      text: textAt(result, 'response'),
      error: textAt(objectAt(result, 'error'), 'message'),
    }),
  },
  kimi: {
    program: 'kimi',
    invoke: ({ prompt, model, file }) => ({
      command: [
        ...['--prompt', '--stdin', '--output-format', 'stream-json', '--agent-file'],
        file('one-shot.md', `---\nname: one-shot\ndescription: Answers one question\ntools: []\n---\n${SYSTEM}\n`),
        ...option('--model', model),
      ],
      stdin: prompt,
    }),
    read: (rows) => ({ text: textAt(rows.findLast(({ role }) => role === 'assistant') ?? {}, 'content') }),
  },
  cursor: {
    program: 'cursor-agent',
    invoke: ({ prompt, model }) => ({
      command: ['-p', '--mode', 'ask', '--trust', '--output-format', 'json', ...option('--model', model)],
      stdin: prompt,
    }),
    read: readResult,
  },
  antigravity: {
    program: 'agy',
    invoke: ({ prompt, model }) => ({
      command: ['--input-format', 'stream-json', '--output-format', 'stream-json', ...option('--model', model)],
      stdin: `${JSON.stringify({ event: 'user', message: { content: prompt } })}\n`,
    }),
    read(rows) {
      const result = objectAt(rows.findLast(({ event }) => event === 'result') ?? {}, 'result');
      return { text: textAt(result, 'response'), error: textAt(result, 'error') };
    },
  },
};
