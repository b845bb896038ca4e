import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { namesIn } from './paths.js';

/** Empty on any system but Linux, and for a process that has ended or is somebody else's. */
function processFile(pid: number, name: 'environ' | 'cmdline' | 'stat'): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'latin1');
  } catch {
    return '';
  }
}

export function isAlive(pid: number): boolean {
  if (!(pid > 0)) return false;
  try {
    process.kill(pid, 0);
    // In a container that reaps nothing, a killed process stays on as a zombie.
    return !/\) Z [^)]*$/.test(processFile(pid, 'stat'));
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function signalQuietly(target: number, signal: NodeJS.Signals): void {
  try {
    process.kill(target, signal);
  } catch {
    // It has ended already.
  }
}

/** Processes that inherited a variable. This finds a daemon that left both its group and its parent. */
function markedProcesses(mark: string): number[] {
  const pids = namesIn('/proc').map(Number).filter(Boolean);
  return pids.filter((pid) => processFile(pid, 'environ').includes(mark));
}

function descendants(root: number): number[] {
  const table = spawnSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).stdout ?? '';
  const rows = table.split('\n').map((row) => row.trim().split(/\s+/).map(Number));
  const found = new Set([root]);
  for (const parent of found) for (const [pid, ppid] of rows) if (pid && ppid === parent) found.add(pid);
  return [...found].slice(1);
}

/** Signals every process whose environment holds `mark`, but for `spared` command lines. Only Linux can find these. */
export function signalMarked(mark: string, signal: NodeJS.Signals, spared?: RegExp): void {
  for (const pid of process.platform === 'linux' ? markedProcesses(mark) : []) {
    if (!spared?.test(processFile(pid, 'cmdline').replaceAll('\0', ' '))) signalQuietly(pid, signal);
  }
}

/** Signals what is left of a process group. */
export function signalGroup(pid: number, signal: NodeJS.Signals): void {
  if (process.platform !== 'win32') signalQuietly(-pid, signal);
}

/** Signals a process that leads a group, and all that it started. `mark` is a NAME=value that only they inherit. */
export function signalTree(pid: number, mark: string, signal: NodeJS.Signals): void {
  if (process.platform === 'win32') {
    // Once the leader has gone its tree cannot be found, and its id is soon another's.
    if (isAlive(pid)) spawnSync('taskkill', ['/pid', String(pid), '/T', '/F'], { windowsHide: true });
    return;
  }
  // Listed first: a child whose parent has died can no longer be traced to it.
  const strays = process.platform === 'linux' ? markedProcesses(mark) : descendants(pid);
  signalGroup(pid, signal);
  for (const stray of strays) signalQuietly(stray, signal);
}
