import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { logActivity } from '../../gate/session/activity.js';
import { hasContract } from '../../gate/session/gated-repository.js';
import { readSession } from '../../gate/session/record.js';
import { currentWatch } from '../../gate/session/watch.js';
import { type Answer, SIGNATURE } from '../../harnesses/harness.js';
import type { Repository } from '../../repo/repository.js';
import { Store } from '../../state/store.js';
import { pathFrom } from '../../system/paths.js';
import { type HookCall, identityOf } from './call.js';

/** In the place of a command, not in a string or a pattern. It catches clients that leave no mark on their shell. */
const PERSONS_COMMAND =
  /(?:^|[;&|(\n]|-\w*c +["']) *(?:(?:env|npx|pnpm|yarn|bunx|exec|-\S{1,200}|[A-Z_]+(?:=\S{0,500})?) +){0,12}[\w./@-]*donewhen +(approve|uninstall|start +--clear)\b/;

async function mayBeLimited(
  repository: Repository,
  store: Store,
  sessionId: string,
  paths: string[],
): Promise<boolean> {
  const watch = currentWatch(repository.root, store, sessionId);
  if (!watch) return true;
  return watch.patterns.length > 0 && paths.some((await import('../../system/globs.js')).pathMatcher(watch.patterns));
}

/** All that could name a file that the call reads. */
function namesIn({ input: { tool, folders } }: HookCall, root: string): string {
  const folder = folders[0] ?? '.';
  if (tool?.kind === 'shell') return `${pathFrom(root, resolve(folder, tool.folder ?? '.'))} ${tool.command}`;
  const paths = tool?.kind === 'read' ? tool.paths.map((path) => resolve(folder, path)) : [];
  return paths
    .flatMap((path) => [path, existsSync(path) ? realpathSync.native(path) : path])
    .map((path) => pathFrom(root, path))
    .join(' ');
}

async function answerRead(repository: Repository, store: Store, call: HookCall): Promise<Answer> {
  const watch =
    currentWatch(repository.root, store, identityOf(call).id) ??
    (await (await import('./early-word.js')).freshWatch(repository, call));
  if (!watch?.unreadable?.hints.length) return {};
  const names = namesIn(call, repository.root).toLowerCase();
  const suspect = watch.unreadable.hints.some((hint) => names.includes(hint));
  return suspect ? (await import('./read.js')).onRead(repository, call, watch) : {};
}

/** Runs at every writing tool call, so git and the contract are loaded only when there may be something to say. */
export async function onTool(repository: Repository, call: HookCall): Promise<Answer> {
  const { tool, folders, automatic } = call.input;
  const before = call.event === 'pre-tool';
  if (tool?.kind === 'finish') {
    const input = { ...call.input, finalMessage: () => tool.message };
    return before && !automatic ? (await import('./stop.js')).onStop(repository, { ...call, input }) : {};
  }
  const store = new Store(repository.gitDir);
  const { id } = identityOf(call);
  const session = readSession(store, id);
  // A subagent in a worktree of its own never stops there; its work is judged when it is merged.
  if (!tool || (!session && (automatic || !before || !hasContract(repository)))) return {};
  if (session && tool.kind === 'read') return answerRead(repository, store, call);
  // Some turns begin with no prompt event, as those of Codex's /goal do.
  if (before && (!session || session.idleAt !== undefined))
    await (await import('./turn.js')).onPrompt(repository, call);

  const paths =
    tool.kind === 'edit'
      ? tool.paths.map((path) => pathFrom(repository.root, resolve(folders[0] ?? '.', path)))
      : undefined;
  const answer = await answerTool(repository, store, call, paths ?? []);
  if (!answer.refuse && tool.kind !== 'read') logActivity(store, id, { at: Date.now(), ended: !before, paths });
  return answer;
}

async function answerTool(repository: Repository, store: Store, call: HookCall, paths: string[]): Promise<Answer> {
  const { tool } = call.input;
  const read = tool?.kind === 'edit' ? {} : await answerRead(repository, store, call);
  if (read.toAgent) return read;
  if (call.event === 'post-tool') {
    const tests =
      paths.length > 0 ? paths.filter((await import('../../guards/languages/test-paths.js')).mayBeTest) : [];
    return tests.length > 0 ? (await import('./early-word.js')).warnOfWeakening(repository, call, tests) : {};
  }
  const typed =
    tool?.kind === 'shell' && tool.command.includes('donewhen') ? PERSONS_COMMAND.exec(tool.command)?.[1] : undefined;
  if (typed)
    return {
      refuse: true,
      toAgent: `${SIGNATURE} Only a person may run donewhen ${typed}. Say what you need in your final message.`,
    };
  const limited = paths.length > 0 && (await mayBeLimited(repository, store, identityOf(call).id, paths));
  return limited ? (await import('./early-word.js')).denyLimitedEdit(repository, call, paths) : {};
}
