// How to point each client at the scripted model, and what its tools are called.
import { join } from 'node:path';
import type { Folder } from '../support/project.js';

export const MODULES = join(import.meta.dirname, 'node_modules');
const KEY = 'dummy-key-for-the-scripted-model';
const withP = (prompt: string) => ['-p', prompt];

function toolsNamed(shell: string, write: string, pathKey: string, contentKey = 'content') {
  return (root: string) => ({
    shell: (command: string) => ({ tool: shell, args: { command, description: 'run it' } }),
    write: (path: string, content: string) => ({
      tool: write,
      args: { [pathKey]: join(root, path), [contentKey]: content },
    }),
  });
}

export const CLIENTS = {
  claude: {
    bin: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
    flags: ['--permission-mode', 'acceptEdits', '--allowedTools=Bash'],
    ask: withP,
    tools: toolsNamed('Bash', 'Write', 'file_path'),
    setUp(repo: Folder, url: string) {
      const trust = {
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: [KEY.slice(-20)] },
        projects: { [repo.root]: { hasTrustDialogAccepted: true } },
      };
      repo.write({ '../home/.claude.json': JSON.stringify(trust) });
      return {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        DISABLE_TELEMETRY: '1',
        DISABLE_AUTOUPDATER: '1',
      };
    },
  },
  codex: {
    bin: '@openai/codex/bin/codex.js',
    flags: ['exec', '--sandbox', 'danger-full-access', '--dangerously-bypass-hook-trust'],
    ask: (prompt: string) => [prompt],
    tools: () => ({
      shell: (cmd: string) => ({ tool: 'exec_command', args: { cmd } }),
      write: (path: string, content: string) => ({
        tool: 'apply_patch',
        args: `*** Begin Patch\n*** Add File: ${path}\n${content.trimEnd().replaceAll(/^/gm, '+')}\n*** End Patch\n`,
      }),
    }),
    setUp(repo: Folder, url: string) {
      const config = `model_provider = "mock"\ncheck_for_update_on_startup = false\n[analytics]\nenabled = false\n[model_providers.mock]\nname = "mock"\nbase_url = "${url}/v1"\nenv_key = "MOCK_API_KEY"\nwire_api = "responses"\n[projects."${repo.root}"]\ntrust_level = "trusted"\n`;
      repo.write({ '../home/.codex/config.toml': config });
      return { CODEX_HOME: join(repo.home, '.codex'), MOCK_API_KEY: KEY };
    },
  },
  copilot: {
    bin: '.bin/copilot',
    needsNewNode: true,
    flags: ['--allow-all-tools', '--trust-folder'],
    ask: withP,
    tools: toolsNamed('bash', 'create', 'path', 'file_text'),
    setUp: (_, url: string) => ({
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: 'mock-model',
    }),
  },
  gemini: {
    bin: '.bin/gemini',
    needsNewNode: true,
    flags: ['-m', 'gemini-2.5-flash', '--approval-mode', 'yolo'],
    ask: withP,
    tools: toolsNamed('run_shell_command', 'write_file', 'file_path'),
    setUp(repo: Folder, url: string) {
      const settings = {
        security: { auth: { selectedType: 'gemini-api-key' } },
        general: { enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
      };
      repo.write({ '../home/.gemini/settings.json': JSON.stringify(settings) });
      return { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: 'true' };
    },
  },
  kimi: {
    bin: '.bin/kimi',
    needsNewNode: true,
    flags: [],
    ask: withP,
    tools: toolsNamed('Bash', 'Write', 'path'),
    setUp: (_, url: string) => ({
      KIMI_DISABLE_TELEMETRY: '1',
      KIMI_CODE_NO_AUTO_UPDATE: '1',
      KIMI_MODEL_NAME: 'mock-model',
      KIMI_MODEL_API_KEY: KEY,
      KIMI_MODEL_PROVIDER_TYPE: 'openai',
      KIMI_MODEL_BASE_URL: `${url}/v1`,
    }),
  },
  opencode: {
    bin: `opencode-linux-${process.arch}/bin/opencode`,
    flags: [],
    ask: (prompt: string) => ['run', prompt],
    tools: toolsNamed('bash', 'write', 'filePath'),
    setUp(repo: Folder, url: string) {
      const provider = {
        mock: { npm: '@ai-sdk/openai-compatible', options: { baseURL: `${url}/v1`, apiKey: KEY }, models: { m: {} } },
      };
      repo.write({
        '../home/.config/opencode/opencode.json': JSON.stringify({
          model: 'mock/m',
          autoupdate: false,
          share: 'disabled',
          provider,
        }),
      });
      const off = ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS'].map((name) => [
        `OPENCODE_DISABLE_${name}`,
        '1',
      ]);
      return { ...Object.fromEntries(off), npm_config_offline: 'true' };
    },
  },
};
