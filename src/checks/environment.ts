import { existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, normalize, relative, resolve } from 'node:path';
import { COMMIT_VARIABLES, GIT_OVERRIDE } from '../contract/check-defaults.js';
import type { CommandCheck, Launch } from '../contract/model.js';
import { isWithin, realFolder } from '../system/paths.js';
import { CHECKING } from '../system/recursion.js';
import type { Place } from './context.js';

export const LOCAL_BINARIES = [
  'node_modules/.bin',
  '.venv/bin',
  '.venv/Scripts',
  'venv/bin',
  'venv/Scripts',
  'vendor/bin',
];

const BASELINE = [
  ...['PATH', 'TMP', 'TEMP', 'CI'],
  ...(process.platform === 'win32'
    ? ['SystemRoot', 'WINDIR', 'COMSPEC', 'PATHEXT', 'USERPROFILE', 'APPDATA', 'LOCALAPPDATA']
    : ['HOME', 'TMPDIR', 'LANG', 'LC_ALL']),
];

/**
 * Set by a git hook, these would point a test's own git commands at the user's repository.
 * Under NODE_TEST_CONTEXT, `node --test` runs nothing and exits 0.
 */
const MISLEADING =
  /^(GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES)|NODE_TEST_CONTEXT|FORCE_COLOR)$/;

/** These differ between an agent's shell and its hooks without changing what a check does. */
const INCIDENTAL =
  /^(_|PATH|PWD|OLDPWD|SHLVL|SHELL|TERM\w*|COLOR\w*|NO_COLOR|COLUMNS|LINES|TMPDIR|TMPPREFIX|\w*EDITOR|\w*PAGER|AI_AGENT|INIT_CWD|NODE|DONE_BASE|NoDefaultCurrentDirectoryInExePath|AGENT|DISPLAY|SSH_ASKPASS|DBUS_SESSION_BUS_ADDRESS|(GIT_|GH_|GCM_|LC_|CLAUDE|CODEX|COPILOT|CURSOR|GEMINI|KIMI|OPENCODE|ANTHROPIC|OTEL|COREPACK|DONEWHEN)\w*|npm_(?!config_(script_shell|ignore_scripts|node_options))\w+)$/i;

export function workingDirectory(check: Launch, root: string): string {
  return resolve(root, check.cwd ?? '.');
}

const pathKeyOf = (env: NodeJS.ProcessEnv): string =>
  Object.keys(env).findLast((name) => /^path$/i.test(name)) ?? 'PATH';

const inheritedIf = (wanted: (name: string) => boolean): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => wanted(name)));

/** Runners take CI to mean: run once, and ask nothing. */
export function worktreeEnvironment(): NodeJS.ProcessEnv {
  return { ...inheritedIf((name) => !MISLEADING.test(name)), CI: 'true' };
}

/** A small baseline and the `named` variables, for the checks of a commit. */
export function commitEnvironment(commit: string, named: readonly string[]): NodeJS.ProcessEnv {
  const fold = (name: string): string => (process.platform === 'win32' ? name.toUpperCase() : name);
  const allowed = new Set([...BASELINE, ...named].map(fold));
  return {
    ...inheritedIf((name) => allowed.has(fold(name))),
    ...Object.fromEntries(COMMIT_VARIABLES.map((name) => [name, commit])),
    GIT_NO_REPLACE_OBJECTS: '1',
  };
}

const holdsPackages = (folder: string): boolean =>
  LOCAL_BINARIES.some((binaries) => folder.endsWith(normalize(`/${binaries}`))) ||
  existsSync(join(folder, '../pyvenv.cfg'));

/**
 * npx, direnv and an active virtualenv put the working tree on PATH, through which a check would test that and not the
 * commit. Each such folder gives way to the checkout's. One that the checkout lacks may be a toolchain, and stays.
 */
export function apartFrom(project: string, { root, environment }: Place): NodeJS.ProcessEnv {
  const key = pathKeyOf(environment);
  const folders = environment[key]?.split(delimiter).flatMap((written) => {
    // A link may lead into the working tree, or out of it as a shared node_modules does.
    const spellings = isAbsolute(written) ? [resolve(written), realFolder(written)] : [];
    const folder = spellings.find((each) => isWithin(each, project));
    if (!folder) return [written];
    const twin = join(root, relative(project, folder));
    return holdsPackages(folder) || existsSync(twin) ? [twin] : [twin, written];
  });
  return { ...environment, CI: 'true', [key]: folders?.join(delimiter) };
}

export function environmentFor(check: Launch, { root, environment }: Place): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = { ...environment, [CHECKING]: root, ...check.env };
  if (COMMIT_VARIABLES.some((name) => name in environment)) {
    for (const name of COMMIT_VARIABLES) env[name] = environment[name];
    for (const name of Object.keys(env)) if (GIT_OVERRIDE.test(name)) delete env[name];
  }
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
  const env = environmentFor(check, { root, environment: worktreeEnvironment() });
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
