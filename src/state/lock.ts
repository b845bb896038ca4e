import { mkdirSync, readdirSync, rmSync, statSync, utimes, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive } from '../system/process-tree.js';
import type { Store } from './store.js';

const HEARTBEAT_MS = 5000;
/** A claim this old is dead even if its process id is in use again. */
const STALE_MS = 120_000;

let claims = 0;

function othersHold(folder: string, own: string): boolean {
  return readdirSync(folder).some((name) => {
    if (name === own) return false;
    const touched = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Math.abs(Date.now() - touched) < STALE_MS && isAlive(Number.parseInt(name, 10))) return true;
    rmSync(join(folder, name), { recursive: true, force: true, maxRetries: 3 });
    return false;
  });
}

/**
 * Runs `work` while no other run in this worktree does. Each run posts a claim and withdraws it if it sees another,
 * so a killed run leaves nothing to wait for. Once `signal` aborts, the wait is over and `work` sees the abort.
 */
export async function withLock<T>(
  store: Store,
  { signal, onWait }: { signal?: AbortSignal; onWait?(): void },
  work: (waited: boolean) => Promise<T>,
): Promise<T> {
  if (!store.writable) return work(false);
  const folder = join(store.dir, 'locks');
  const own = `${process.pid}-${claims++}`;
  const claim = join(folder, own);
  mkdirSync(folder, { recursive: true });
  let waited = false;
  for (writeFileSync(claim, ''); othersHold(folder, own) && !signal?.aborted; writeFileSync(claim, '')) {
    rmSync(claim, { force: true });
    if (!waited) onWait?.();
    waited = true;
    await sleep(20 + Math.random() * 80);
  }
  // Only its time, since a write could bring back a claim that was withdrawn meanwhile.
  const heartbeat = setInterval(() => utimes(claim, new Date(), new Date(), () => {}), HEARTBEAT_MS).unref();
  try {
    return await work(waited);
  } finally {
    clearInterval(heartbeat);
    rmSync(claim, { force: true });
  }
}
