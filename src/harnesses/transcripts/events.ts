/** A shell command. One that outlives its call is reported twice under the same id: running, then ended. */
export interface CommandEvent {
  kind: 'command';
  id: string;
  command: string;
  cwd?: string;
  running?: boolean;
  /** Absent if the transcript does not say. */
  exitCode?: number;
  /** Both streams. Absent if the transcript keeps none. */
  output?: string;
  /** Part of the output is left out. */
  cut?: boolean;
}

/** What a transcript records, in the same terms for every agent. Paths are as written, so may be relative to `cwd`. */
export type TurnEvent =
  /** A person's words. */
  | { kind: 'request'; text: string; cwd?: string }
  /** A send-back or a prompt that the client wrote: the agent goes on with the same request. */
  | { kind: 'nudge' }
  | CommandEvent
  | { kind: 'read'; path: string; cwd?: string }
  | { kind: 'search'; pattern: string; path?: string; cwd?: string; output?: string }
  /** `text` is the start of what went in and out. */
  | { kind: 'edit'; paths: string[]; cwd?: string; text?: string }
  | { kind: 'message'; text: string; line?: number }
  /** Work went on that the transcript does not show: a subagent's, a foreign tool's, or that of a row past reading. */
  | { kind: 'gap' }
  /** The reading ended on half a row or an unanswered call. */
  | { kind: 'unfinished' }
  /** The file was replaced or shortened. What follows is all of it again. */
  | { kind: 'restart' };

/** A tool call that waits for its result. */
export interface OpenCall {
  id: string;
  /** What it amounts to, if it goes through. */
  event?: TurnEvent;
  /** The other files that a read takes in. */
  alsoReads?: string[];
  /** The name under which it goes on in the background. */
  task?: string;
  /** The background task that it asks about. */
  polls?: string;
  announced?: boolean;
}

export interface ReadingState {
  calls: OpenCall[];
  cwd?: string;
  /** The whole file is a subagent's. */
  subagent?: boolean;
  /** The latest ids of rows that a client writes more than once. */
  seen?: string[];
  /** Codex: the roles whose words the file has given as events, which makes its raw messages repeats. */
  voiced?: string[];
}

/** Where a reading left off. Small, and plain JSON. */
export interface Cursor extends ReadingState {
  /** Absent until a row has shown whose transcript it is. */
  harness?: string;
  offset: number;
  line: number;
  /** Of the bytes at the start and before `offset`, to notice another file under the same name. */
  mark: string;
}
