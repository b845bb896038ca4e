import { antigravity } from './antigravity.js';
import { claude } from './claude.js';
import { codex } from './codex.js';
import { copilot } from './copilot.js';
import { cursor } from './cursor.js';
import { gemini } from './gemini.js';
import type { Harness, Payload } from './harness.js';
import { kimi } from './kimi.js';
import { opencode } from './opencode.js';

export const HARNESSES: readonly Harness[] = [claude, codex, copilot, cursor, antigravity, kimi, gemini, opencode];

/** Holds the session's id in everything that `donewhen run` starts. */
export const RUN_VARIABLE = 'DONEWHEN_RUN';

/** The client that is really calling. Several run the hooks that were installed for Claude Code. */
export function callerOf(declared: Harness, payload: Payload): Harness {
  return (declared === claude && HARNESSES.find((harness) => harness.callsClaudeHooks?.(payload))) || declared;
}

/** The agent whose shell this process runs in. */
export function callingAgent(): { id: string; name: string; sessionId?: string } | undefined {
  const { env } = process;
  if (env[RUN_VARIABLE]) return { id: 'run', name: 'an agent', sessionId: env[RUN_VARIABLE] };
  const harness = HARNESSES.find(({ shellVariables }) => shellVariables.some((name) => env[name]));
  return harness && { id: harness.id, name: harness.name, sessionId: env[harness.sessionVariable ?? ''] };
}
