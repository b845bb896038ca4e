import { execFile, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Store } from '../state/store.js';
import { codeOf, DonewhenError } from '../system/errors.js';
import { isAboutLostObject, repairAfter } from './repair.js';
import type { Repository } from './repository.js';

export interface GitOptions {
  input?: Buffer | string;
  /** An index file of ours. Without it git gets one that does not exist, so nothing can write the user's. */
  index?: string;
  config?: readonly string[];
  /** The command stores objects. */
  writes?: boolean;
  maxBytes?: number;
}

export interface GitResult {
  status: number | null;
  stdout: Buffer;
  stderr: string;
  overflowed: boolean;
}

/** These say how to find git, its settings and its remotes. Any other `GIT_*` variable could redirect a command. */
const INHERITED = /^GIT_(EXEC_PATH|CONFIG_(GLOBAL|NOSYSTEM)|SSH\w*|SSL_\w+|ASKPASS)$/i;

/** Cancels the settings that let git skip a look at a file, or write beside the user's index. */
const SETTINGS = [
  'core.fsmonitor=',
  'core.untrackedCache=false',
  'core.ignoreStat=false',
  'core.trustctime=true',
  'core.checkStat=default',
  'core.splitIndex=false',
  'core.safecrlf=false',
  'core.useReplaceRefs=false',
  'core.longpaths=true',
  'core.fsync=none',
  'core.looseCompression=1',
  'index.sparse=false',
  'sparse.expectFilesOutsideOfPatterns=false',
  'log.showSignature=false',
  'color.ui=false',
];

/** git exits 128 both for a name that it does not know, which is an answer, and for trouble with the machine. */
const TROUBLE =
  /^fatal: .*(out of memory|cannot allocate|no space left|quota exceeded|too many open files|input\/output error|stale file handle|temporarily unavailable|permission denied$|dubious ownership|not a git repository|bad config)/im;

function cleanEnvironment(): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = {};
  for (const [name, value] of Object.entries(process.env)) {
    if (!/^GIT_/i.test(name) || INHERITED.test(name)) env[name] = value;
  }
  // Without the padding, glibc returns zlib's memory to the system after every object, which triples the cost of many.
  return { MALLOC_TOP_PAD_: '4194304', ...env, LC_ALL: 'C', GIT_NO_REPLACE_OBJECTS: '1', GIT_TERMINAL_PROMPT: '0' };
}

/** Containers mark a checkout as trusted through the environment; that one setting is passed on. */
function trustedFolders(): string[] {
  return Object.keys(process.env)
    .filter((name) => name.startsWith('GIT_CONFIG_KEY_') && process.env[name] === 'safe.directory')
    .map((name) => `safe.directory=${process.env[name.replace('_KEY_', '_VALUE_')]}`);
}

/**
 * The one way into git. New objects go to the store, never among the user's.
 * Calls are synchronous: Node's streams would add a third to the time of an unchanged stop.
 */
export class Git {
  readonly repository: Repository;
  readonly store: Store;
  readonly #env = cleanEnvironment();
  readonly #settings: string[];
  #objects: string;

  constructor(repository: Repository, store: Store) {
    this.repository = repository;
    this.store = store;
    this.#objects = join(store.dir, 'objects');
    this.#settings = [...SETTINGS, ...trustedFolders(), `core.hooksPath=${join(store.dir, 'no-hooks')}`];
  }

  /** The output of a command that must succeed. */
  bytes(args: readonly string[], options?: GitOptions): Buffer {
    const { status, stdout, stderr, overflowed } = this.run(args, options);
    if (status === 0) return stdout;
    if (isAboutLostObject(stderr)) throw repairAfter(this.store, stderr);
    throw this.#failure(args, overflowed ? 'its output is too large to hold.' : stderr);
  }

  text(args: readonly string[], options?: GitOptions): string {
    return this.bytes(args, options).toString().trimEnd();
  }

  /** The output of a question to which git may answer no. */
  ask(args: readonly string[], options?: GitOptions): string | undefined {
    const { status, stdout, stderr } = this.run(args, options);
    if (status !== 0 && TROUBLE.test(stderr)) throw this.#failure(args, stderr);
    return status === 0 ? stdout.toString().trimEnd() : undefined;
  }

  run(args: readonly string[], options: GitOptions = {}): GitResult {
    const { argv, ...place } = this.#invocation(args, options);
    const { status, signal, stdout, stderr, error } = spawnSync('git', argv, { ...place, input: options.input });
    const code = codeOf(error);
    if (code === 'ENOENT') throw new DonewhenError('git is not on PATH. Install git 2.30 or later.');
    // EPIPE means that git quit before reading its input; its own message says why.
    if (error && code !== 'ENOBUFS' && code !== 'EPIPE') throw error;
    // A git that was killed has not answered no.
    if (signal && code !== 'ENOBUFS') throw this.#failure(args, `it was ended by ${signal}.`);
    return { status, stdout, stderr: stderr.toString(), overflowed: code === 'ENOBUFS' };
  }

  /** For a command that should run beside other work. Undefined if it fails. */
  start(args: readonly string[], options: Omit<GitOptions, 'input'>): Promise<Buffer | undefined> {
    const { argv, ...place } = this.#invocation(args, options);
    return new Promise((resolve) => {
      execFile('git', argv, { ...place, encoding: 'buffer' }, (error, stdout) => resolve(error ? undefined : stdout));
    });
  }

  #failure(args: readonly string[], cause: string): DonewhenError {
    return new DonewhenError(`git ${args[0]} failed in ${this.repository.root}: ${cause.trim()}`);
  }

  #invocation(
    args: readonly string[],
    options: GitOptions,
  ): { argv: string[]; cwd: string; env: NodeJS.ProcessEnv; maxBuffer: number; windowsHide: boolean } {
    const { root } = this.repository;
    const settings = [...this.#settings, ...(options.config ?? [])].flatMap((setting) => ['-c', setting]);
    const env = {
      ...this.#env,
      ...this.#objectFolders(options.writes),
      GIT_WORK_TREE: root,
      GIT_INDEX_FILE: options.index ?? join(this.store.dir, 'no-index'),
    };
    return { argv: [...settings, ...args], cwd: root, env, maxBuffer: options.maxBytes ?? 2 ** 30, windowsHide: true };
  }

  #objectFolders(writes = false): NodeJS.ProcessEnv {
    const kept = join(this.store.dir, 'objects');
    if (writes) {
      this.#objects = this.store.writable ? kept : join(this.store.scratch, 'objects');
      mkdirSync(this.#objects, { recursive: true });
    }
    if (!existsSync(this.#objects)) return {};
    const others = [join(this.repository.commonDir, 'objects'), kept].filter(
      (folder) => folder !== this.#objects && existsSync(folder),
    );
    return {
      GIT_OBJECT_DIRECTORY: this.#objects,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: others.map((folder) => JSON.stringify(folder)).join(delimiter),
    };
  }
}

/** The entries of `-z` output. */
export function splitNul(text: string): string[] {
  return text.split('\0').filter(Boolean);
}
