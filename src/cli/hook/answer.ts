import { dirname, isAbsolute } from 'node:path';
import { gatedRepository, hasContract } from '../../gate/session/gated-repository.js';
import type { Answer, HookEvent } from '../../harnesses/harness.js';
import { RUN_VARIABLE } from '../../harnesses/index.js';
import { findRepository, type Repository } from '../../repo/repository.js';
import { isInsideCheck } from '../../system/recursion.js';
import { type HookCall, identityOf } from './call.js';

type Handler = (repository: Repository, call: HookCall) => Promise<Answer>;

/** Each event loads only its own code. */
const HANDLERS: Record<HookEvent, () => Promise<Handler>> = {
  start: async () => (await import('./turn.js')).onStart,
  prompt: async () => (await import('./turn.js')).onPrompt,
  end: async () => (await import('./turn.js')).onEnd,
  response: async () => (await import('./turn.js')).onResponse,
  'pre-tool': async () => (await import('./tool.js')).onTool,
  'post-tool': async () => (await import('./tool.js')).onTool,
  config: async () => (await import('./config.js')).onConfig,
  stop: async () => (await import('./stop.js')).onStop,
};

/** Under `donewhen run`, which does the sending back itself, the hooks only warn early and say where the transcript is. */
function underRun(call: HookCall, sessionId: string): HookCall | undefined {
  const input = { ...call.input, sessionId };
  if (call.event === 'stop' && input.transcript && !input.automatic)
    return { ...call, event: 'response', input: { ...input, finalMessage: undefined } };
  return call.event.endsWith('-tool') && input.tool?.kind !== 'finish' ? { ...call, input } : undefined;
}

/** An edit by absolute path may land in another worktree of the clone. */
function editedWorktree({ commonDir }: Repository, { input: { tool } }: HookCall): Repository | undefined {
  const [path] = tool?.kind === 'edit' ? tool.paths : [];
  const holder = path && isAbsolute(path) ? findRepository(dirname(path)) : undefined;
  return holder?.commonDir === commonDir ? holder : undefined;
}

export async function answerHook(received: HookCall): Promise<Answer> {
  const run = process.env[RUN_VARIABLE];
  const call = run ? underRun(received, run) : received;
  if (!call || (call.event.endsWith('-tool') && !call.input.tool)) return {};
  const folders = call.input.folders.length > 0 ? call.input.folders : [process.cwd()];
  const repositories = folders.flatMap((folder) => gatedRepository(folder, identityOf(call).id) ?? []);
  const repository = repositories.find(hasContract) ?? repositories[0];
  if (!repository || isInsideCheck(repository.root)) return {};
  return (await HANDLERS[call.event]())(editedWorktree(repository, call) ?? repository, call);
}
