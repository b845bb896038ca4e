/** Every message to an agent starts so, which lets the prompt hook tell an echo of one from a person's words. */
export const SIGNATURE = '[donewhen]';

/** Half a minute short of the 600 seconds that `init` allows a stop hook, which is also the most that Kimi Code takes. */
export const DEFAULT_DEADLINE = '570s';

export const HOOK_EVENTS = ['start', 'prompt', 'pre-tool', 'post-tool', 'response', 'config', 'stop', 'end'] as const;
export type HookEvent = (typeof HOOK_EVENTS)[number];

/** Recognises a hook command of ours, however the program is named in it. Group 1 is the event. */
export const OUR_COMMAND = /donewhen.*\bhook +[a-z]+ +([a-z-]+)/;

/** What donewhen's block in an instruction file stands between. */
export const INSTRUCTION_MARKS = { start: '<!-- donewhen:start -->', end: '<!-- donewhen:end -->' };

export type ToolCall =
  /** The files, folders or globs that a tool reads or searches. */
  | { kind: 'read'; paths: string[] }
  | { kind: 'edit'; paths: string[] }
  /** A command, or any other tool whose writes cannot be told in advance. */
  | { kind: 'shell'; command: string; folder?: string }
  /** The tool with which an agent declares its work complete. */
  | { kind: 'finish'; message: string };

interface BackgroundTask {
  /** A command's text, which stays the same when a server is restarted. */
  id: string;
  /** A shell command, which unlike a subagent may be a server that never ends. */
  shell: boolean;
}

/** A hook's payload, in the same terms for every agent. */
export interface HookInput {
  sessionId?: string;
  /** Where the agent works. An editor's workspace may have several. */
  folders: string[];
  /** The session carries on from one that has ended. */
  continues?: boolean;
  prompt?: string;
  /** A subagent's event, or a prompt that the client wrote. */
  automatic?: boolean;
  /** The client reports the same prompt before each call to the model. */
  repeats?: boolean;
  tool?: ToolCall;
  /** What the agent said last, after a time. A transcript that lags is waited for only if `patient`. */
  finalMessage?: (after: number, patient: boolean) => string | undefined | Promise<string | undefined>;
  /** The final message begins with all the earlier ones of the request. */
  cumulative?: boolean;
  /** The file in which the client records the session. */
  transcript?: string;
  /** The record itself, from a client that keeps no such file. */
  transcriptRows?: string;
  /** A stop hook has sent the agent back in this turn. */
  resumed?: boolean;
  /** Unless `patient`, only the very end of a transcript is looked at. */
  planning?: (patient: boolean) => boolean;
  /** The turn was cut short by the person or by an error. */
  aborted?: boolean;
  background?: BackgroundTask[];
  /** The client will give control back to the person whatever the answer. */
  lastWord?: boolean;
  /** The settings file that changed. */
  file?: string;
}

/** What donewhen has to say to a hook. With `refuse`, the stop or the tool call does not go ahead. */
export interface Answer {
  refuse?: boolean;
  toAgent?: string;
  toPerson?: string;
}

export interface Reply {
  json?: object;
  stderr?: string;
  exitCode?: number;
}

export type Payload = Record<string, unknown>;

/** One of the client's events, and the event of ours that it calls. */
export interface Binding {
  event: HookEvent;
  native: string;
  matcher?: string;
  /** The command must exit 0 even where donewhen is not installed, or some client would refuse to go on. */
  harmless?: boolean;
  /** A tool event that may run the checks. */
  mayStop?: boolean;
  /** The longest time-out that the client allows for this event. It warns of a longer one in every session. */
  mostSeconds?: number;
}

export interface HookEntry extends Binding {
  command: string;
  timeoutSeconds: number;
}

/** Where hooks are declared. A file is named from the repository root, or from `~/` for a user-wide one. */
export type HookFile =
  | {
      format: 'json';
      file: string;
      /** A personal file that the client also loads when it is started in a subfolder. */
      localFile?: string;
      /** The key that holds the events. */
      under: string;
      /** What the file must also hold. */
      requires?: Record<string, unknown>;
      entry(entry: HookEntry): object;
      /** An entry's time-out in seconds, or the client's default. */
      timeoutOf(handler: Payload): number;
    }
  | { format: 'toml'; file: string }
  /** A file that is all ours. */
  | { format: 'module'; file: string; source(launcher: string): string };

/** A settings file as data: JSON or TOML, named like a hook file. Empty if missing or unreadable. */
export type SettingsReader = (file: string) => Payload;

/** Something that keeps a client from running hooks, without a word. */
export interface Obstacle {
  problem: string;
  fix: string;
  /** It applies only to some ways of starting the client. */
  sometimes?: boolean;
}

/** How to run a client with nobody at the keyboard. */
export interface Headless {
  program: string[];
  /** The flag that lets it edit files, and no more. */
  edits?: [flag: string, value: string];
  /** The last arguments. `id` is a fresh UUID, for a client that takes one; others continue the folder's latest session. */
  start(prompt: string, id: string): string[];
  resume(prompt: string, id: string): string[];
}

export interface Harness {
  id: string;
  name: string;
  /** Files and folders that show it is in use, named like a hook file. */
  signs: string[];
  /** Variables that are set in the agent's own shell. */
  shellVariables: string[];
  /** The one that holds the session's id. */
  sessionVariable?: string;
  /** Its sandbox keeps `donewhen check` from recording a pass. */
  sandboxed?: boolean;
  /** It shows the person nothing of a stop hook, so bad news goes through the agent at the next prompt. */
  hidesReceipts?: boolean;
  instructionFile: string;
  hooks: HookFile;
  bindings: Binding[];
  /** For tools that only read, where `bindings` leave them out. It is installed only if the contract forbids a source. */
  readBinding?: Binding;
  /** What a person has to do before the hooks run. */
  afterInstall?: string;
  /** Recognises this client behind a hook that was installed for Claude Code. */
  callsClaudeHooks?(payload: Payload): boolean;
  read(payload: Payload, event: HookEvent): HookInput;
  reply(answer: Answer, event: HookEvent, payload: Payload): Reply;
  /** A stop payload like the client's own, for `doctor`. */
  sampleStop(folder: string, sessionId: string): Payload;
  obstacles(read: SettingsReader, project: { root: string; mainRoot: string }): Obstacle[];
  headless: Headless;
}
