import type { StopRequest } from '../../gate/stop/state.js';
import type { Harness, HookEvent } from '../../harnesses/harness.js';

export interface HookCall extends StopRequest {
  harness: Harness;
  event: HookEvent;
}

export function identityOf({ harness, input }: HookCall): { id: string; harness: string } {
  return { id: input.sessionId ?? 'unnamed', harness: harness.id };
}
