import { type ChildProcess, spawn } from 'node:child_process';

/** Waits for its input to close, which the kernel does however this process ends. The last line lists the groups. */
const SCRIPT = `
while read -r line; do listed=$line; done
for group in $listed; do kill -s KILL -- "-$group"; done
for file in $(grep -ls "$1" /proc/[0-9]*/environ); do pid=\${file#/proc/}; kill -s KILL "\${pid%/*}"; done`;

const groups = new Set<number>();
let watchdog: ChildProcess | undefined;
let watchers = 0;

export interface Watch {
  /** Names a process group, for systems on which no process can be found by its environment. */
  add(group: number): void;
  release(): void;
}

function startWatchdog(mark: string): ChildProcess | undefined {
  if (process.platform === 'win32') return undefined;
  // A group of its own, since a client that gives up on a hook kills the hook's whole group.
  const child = spawn('/bin/sh', ['-c', SCRIPT, 'donewhen-watchdog', mark], {
    cwd: '/',
    env: { PATH: process.env.PATH },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  // Checks run all the same without one.
  child.on('error', () => {}).stdin?.on('error', () => {});
  return child;
}

/** Until the watch is released, the death of this process, even by SIGKILL, ends all whose environment holds `mark`. */
export function watchOver(mark: string): Watch {
  watchdog ??= startWatchdog(mark);
  watchers++;
  let own: number | undefined;
  const tell = (): unknown => watchdog?.stdin?.write(`${[...groups].join(' ')}\n`);
  return {
    add(group) {
      own = group;
      groups.add(group);
      tell();
    },
    release() {
      if (own && groups.delete(own)) tell();
      if (--watchers > 0) return;
      watchdog?.kill('SIGKILL');
      watchdog = undefined;
    },
  };
}
