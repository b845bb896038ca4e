import { existsSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import type { CommandCheck } from '../contract/model.js';
import { CHECKING } from '../system/recursion.js';

const LOCAL_BINARIES = ['node_modules/.bin', '.venv/bin', '.venv/Scripts', 'venv/bin', 'venv/Scripts', 'vendor/bin'];

/**
 * Set by a git hook, these would point a test's own git commands at the user's repository.
 * Under NODE_TEST_CONTEXT, `node --test` runs nothing and exits 0.
 */
const MISLEADING =
  /^(GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES)|NODE_TEST_CONTEXT|FORCE_COLOR)$/;

/** These differ between an agent's shell and its hooks without changing what a check does. */
const INCIDENTAL =
  /^(_|PATH|PWD|OLDPWD|SHLVL|SHELL|TERM\w*|COLOR\w*|NO_COLOR|COLUMNS|LINES|TMPDIR|TMPPREFIX|\w*EDITOR|\w*PAGER|AI_AGENT|INIT_CWD|NODE|DONE_BASE|NoDefaultCurrentDirectoryInExePath|AGENT|DISPLAY|SSH_ASKPASS|DBUS_SESSION_BUS_ADDRESS|(GIT_|GH_|GCM_|LC_|CLAUDE|CODEX|COPILOT|CURSOR|GEMINI|KIMI|OPENCODE|ANTHROPIC|OTEL|COREPACK|DONEWHEN)\w*|npm_(?!config_(script_shell|ignore_scripts|node_options))\w+)$/i;

export function workingDirectory(check: CommandCheck, root: string): string {
  return resolve(root, check.cwd ?? '.');
}

const pathKeyOf = (env: NodeJS.ProcessEnv): string =>
  Object.keys(env).findLast((name) => /^path$/i.test(name)) ?? 'PATH';

export function environmentFor(check: CommandCheck, root: string): NodeJS.ProcessEnv {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !MISLEADING.test(name)));
  // Runners take CI to mean: run once, and ask nothing.
  const env: NodeJS.ProcessEnv = { ...inherited, CI: 'true', [CHECKING]: root, ...check.env };
  const folders: string[] = [];
  for (let folder = workingDirectory(check, root); ; folder = dirname(folder)) {
    folders.push(...LOCAL_BINARIES.map((binaries) => join(folder, binaries)).filter((path) => existsSync(path)));
    if (folder.length <= root.length) break;
  }
  const key = pathKeyOf(env);
  return { ...env, [key]: [...folders, ...(env[key] ? [env[key]] : [])].join(delimiter) };
}

/** What about the environment could change a check's result, so that `SKIP_TESTS=1 donewhen check` earns no reuse. */
export function environmentFacts(check: CommandCheck, root: string): unknown {
  const env = environmentFor(check, root);
  const words =
    [check.run]
      .flat()
      .join(' ')
      .match(/(?<=^|[&|;(]\s*)[\w.-]+/g) ?? [];
  const folders = (env[pathKeyOf(env)] ?? '').split(delimiter);
  const programs = words.map((word) => folders.find((folder) => existsSync(join(folder, word))));
  return [
    programs,
    Object.entries(env)
      .filter(([name]) => !INCIDENTAL.test(name))
      .sort(),
  ];
}
