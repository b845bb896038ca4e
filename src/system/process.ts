import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import spawnProgram from 'cross-spawn';
import { signalGroup, signalMarked, signalTree } from './process-tree.js';
import { forShell } from './shell.js';
import { watchOver } from './watchdog.js';

export type StreamName = 'stdout' | 'stderr';

export interface ProcessRequest {
  /** A string goes to the shell; a list is argv. */
  command: string | readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  stdin?: string;
  /** Ends the whole process tree. */
  signal: AbortSignal;
  onOutput(stream: StreamName, chunk: Buffer): void;
}

export type ProcessEnd =
  | { how: 'exited'; code: number }
  | { how: 'signalled'; signal: string }
  | { how: 'aborted' }
  | { how: 'not-started'; error: NodeJS.ErrnoException };

/** Time to clean up between SIGTERM and SIGKILL. */
const GRACE_MS = 1000;
/** How long output may still arrive after the exit, before whatever holds the pipe open is ended. */
const DRAIN_MS = 300;

/** Build tools' own servers, which serve other commands too and make the next run fast. */
export const BUILD_SERVERS =
  /GradleDaemon|KotlinCompileDaemon|mvnd|bazel\(|buck2d|pantsd|bloop|sbt-launch|sccache|watchman|dmypy|VBCSCompiler|MSBuild\.dll|eslint_d|prettierd|rubocop --server|spring (server|app)|adb .*fork-server|\b(nx|turbo)\b.*\bdaemon\b/;

let started = 0;

const markOf = (owner: number): string => `DONEWHEN_PROCESS_${owner}_`;

/** The name is unique, so that a donewhen run inside a marked process keeps it for its own children. */
const newMark = (): string => `${markOf(process.pid)}${started++}`;

/** Ends what a donewhen process that was killed had started. */
export function endOrphansOf(owner: number): void {
  signalMarked(markOf(owner), 'SIGKILL');
}

/** Gives `work` an environment, and afterwards ends all that inherited it, daemons too, but for `spared` command lines. */
export async function endingDaemons<T>(
  env: NodeJS.ProcessEnv,
  work: (env: NodeJS.ProcessEnv) => Promise<T>,
  spared?: RegExp,
): Promise<T> {
  const mark = newMark();
  const watch = watchOver(markOf(process.pid));
  try {
    return await work({ ...env, [mark]: '1' });
  } finally {
    signalMarked(`${mark}=`, 'SIGKILL', spared);
    watch.release();
  }
}

function start({ command, cwd, env, stdin }: ProcessRequest): ChildProcess {
  const options: SpawnOptions = {
    cwd,
    env,
    stdio: [stdin === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
    // A group of its own, so that one signal reaches everything that it starts.
    detached: process.platform !== 'win32',
    windowsHide: true,
  };
  // On Windows, cross-spawn would take any exit code 1 of a shell for a missing program.
  if (typeof command === 'string') return spawn(forShell(command), { ...options, shell: true });
  return spawnProgram(command[0] ?? '', command.slice(1), options);
}

/** Runs a process to its end, and leaves nothing of its group behind. */
export function runProcess(request: ProcessRequest): Promise<ProcessEnd> {
  if (request.signal.aborted) return Promise.resolve({ how: 'aborted' });
  const mark = newMark();
  const watch = watchOver(markOf(process.pid));
  return new Promise<ProcessEnd>((resolve) => {
    let child: ChildProcess;
    try {
      child = start({ ...request, env: { ...request.env, [mark]: '1' } });
    } catch (error) {
      resolve({ how: 'not-started', error: error as NodeJS.ErrnoException });
      return;
    }
    const { pid } = child;
    if (pid) watch.add(pid);
    let end: ProcessEnd | undefined;
    let timer: NodeJS.Timeout | undefined;
    let finished = false;

    const finish = (sweep: boolean): void => {
      if (finished) return;
      finished = true;
      clearTimeout(timer);
      request.signal.removeEventListener('abort', abort);
      if (pid && sweep) signalTree(pid, `${mark}=`, 'SIGKILL');
      else if (pid) signalGroup(pid, 'SIGKILL');
      for (const stream of child.stdio) stream?.destroy();
      resolve(end ?? { how: 'aborted' });
    };
    const abort = (): void => {
      if (end) return;
      end = { how: 'aborted' };
      if (pid) signalTree(pid, `${mark}=`, 'SIGTERM');
      timer = setTimeout(finish, GRACE_MS, true);
    };

    request.signal.addEventListener('abort', abort);
    child.stdout?.on('data', (chunk: Buffer) => request.onOutput('stdout', chunk));
    child.stderr?.on('data', (chunk: Buffer) => request.onOutput('stderr', chunk));
    // A command may end without reading its input.
    child.stdin?.on('error', () => {}).end(request.stdin);
    child.on('error', (error) => {
      end ??= { how: 'not-started', error };
      finish(false);
    });
    child.on('exit', (code, signal) => {
      if (end) return;
      end = code === null ? { how: 'signalled', signal: signal ?? '' } : { how: 'exited', code };
      // One more turn of the loop, so that output which arrived while it was busy is read first.
      timer = setTimeout(() => setImmediate(finish, true), DRAIN_MS);
    });
    child.on('close', () => finish(end?.how === 'aborted'));
  }).finally(watch.release);
}
