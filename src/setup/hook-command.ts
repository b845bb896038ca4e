import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Binding, Harness } from '../harnesses/harness.js';

export const STOP_TIMEOUT_SECONDS = 600;
/** Room for a first snapshot of a very large tree. */
const OTHER_TIMEOUT_SECONDS = 60;

export const LOCAL_PACKAGE = 'node_modules/donewhen';

export interface Launcher {
  /** The start of a hook's command. It has no path in it, and reads the same in sh, PowerShell and cmd. */
  command: string;
  found: boolean;
}

function isOnPath(): boolean {
  // npx puts a copy on PATH that the hooks will not have.
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => !/[\\/](_npx|dlx)[\\/]/.test(folder));
  return folders.some((folder) => existsSync(join(folder, 'donewhen')));
}

/** The project's own copy if it has one, found by Node from any subfolder, and the one on PATH otherwise. */
export function launcherFor(root: string | undefined): Launcher {
  if (root && existsSync(join(root, LOCAL_PACKAGE)))
    return { command: `node -e "require('donewhen/cli')"`, found: true };
  return { command: 'donewhen', found: isOnPath() };
}

export function hookCommand({ command }: Launcher, { id }: Harness, { event, harmless }: Binding): string {
  return `${command} hook ${id} ${event}${harmless ? ' ; exit 0' : ''}`;
}

export function timeoutFor({ event, mayStop, mostSeconds }: Binding): number {
  return mostSeconds ?? (event === 'stop' || mayStop ? STOP_TIMEOUT_SECONDS : OTHER_TIMEOUT_SECONDS);
}
