import { type Payload, SIGNATURE } from '../harness.js';
import type { OpenCall, ReadingState, TurnEvent } from './events.js';
import { useOf } from './tools.js';

const MAX_OPEN_CALLS = 32;
const MAX_SEEN = 48;
const [OUTPUT_HEAD, OUTPUT_TAIL] = [4000, 12_000];
const INJECTED = /<(system-reminder|hook_context|hook_result|session_context|ADDITIONAL_METADATA)\b[\s\S]*?(<\/\1>|$)/g;
const BY_CLIENT =
  /^(<(task-notification|hook_prompt|local-command|bash-|environment_context|user_instructions|turn_aborted|goal_context|subagent_notification)|Stop hook feedback|\[Request interrupted|This session is being continued|You have not yet marked the task|# AGENTS\.md instructions)/;
const REPORTED_EXIT = /(?:exit[_ ]code|exited with code)[>:= ]+(-?\d+)/i;

/** How a call ended, as far as the transcript says. */
export interface Result {
  output?: string;
  exitCode?: number;
  /** The call was denied or came to nothing. A command that ran and failed has an exit code instead. */
  refused?: boolean;
  /** The name under which the command goes on running. */
  task?: string;
  cut?: boolean;
}

/** One client's transcript: which rows matter, and what each of them says. */
export interface TranscriptFormat {
  id: string;
  recognises(row: Payload): boolean;
  /** Only lines that match are parsed. */
  wanted: RegExp;
  read(row: Payload, record: Recorder): void;
}

/** Turns what the formats find into events, joining each call to its result. */
export class Recorder {
  line = 0;
  readonly state: ReadingState;
  readonly emit: (event: TurnEvent) => void;
  /** Reports what a subagent did. False if its transcript cannot be read. */
  readonly readSubagent: (id: string) => boolean;

  constructor(state: ReadingState, emit: Recorder['emit'], readSubagent: Recorder['readSubagent']) {
    this.state = state;
    this.emit = emit;
    this.readSubagent = readSubagent;
  }

  prompt(raw: string, byClient = false): void {
    const text = raw.replace(INJECTED, '').trim();
    if (text === '') return;
    this.state.calls = this.state.calls.filter(({ task }) => task !== undefined);
    const automatic = byClient || BY_CLIENT.test(text) || text.slice(0, 200).includes(SIGNATURE);
    this.emit(automatic ? { kind: 'nudge' } : { kind: 'request', text, cwd: this.state.cwd });
  }

  message(text: string | undefined): void {
    if (!text?.trim()) return;
    for (const call of this.state.calls) this.#announce(call);
    this.emit({ kind: 'message', text, line: this.line });
  }

  /** True once for an id, for a client that writes a row again as it grows. */
  isNew(id: string): boolean {
    const seen = this.state.seen ?? [];
    if (seen.includes(id)) return false;
    if (seen.push(id) > MAX_SEEN) seen.shift();
    this.state.seen = seen;
    return true;
  }

  call(id: string, name: string, args: Payload, cwd = this.state.cwd): void {
    const use = useOf(id, name, args, cwd);
    if (use?.event?.kind === 'message') this.message(use.event.text);
    else if (use) this.open({ id, event: use.event, alsoReads: use.alsoReads, polls: use.polls });
  }

  open(call: OpenCall): void {
    this.drop(call.id);
    if (this.state.calls.push(call) > MAX_OPEN_CALLS) this.state.calls.shift();
  }

  drop(id: string): OpenCall | undefined {
    const index = this.state.calls.findIndex((call) => call.id === id);
    return index < 0 ? undefined : this.state.calls.splice(index, 1)[0];
  }

  result(id: string, result: Result): void {
    const call = this.drop(id);
    if (!call) return;
    const { event, polls } = call;
    if (polls !== undefined) this.#polled(polls, result);
    else if (event?.kind !== 'command') {
      if (!event || result.refused) return;
      this.emit(event.kind === 'search' ? { ...event, output: result.output?.slice(0, OUTPUT_HEAD) } : event);
      if (event.kind === 'read') for (const path of call.alsoReads ?? []) this.emit({ ...event, path });
    } else if (result.task !== undefined) {
      this.#announce(call);
      this.open({ ...call, task: result.task });
    } else if (!result.refused || call.announced) {
      const { output, exitCode } = result;
      const long = output !== undefined && output.length > OUTPUT_HEAD + OUTPUT_TAIL;
      const kept = long ? `${output.slice(0, OUTPUT_HEAD)}\n…\n${output.slice(-OUTPUT_TAIL)}` : output;
      const { command, cwd } = event;
      this.emit({ kind: 'command', id: event.id, command, cwd, exitCode, output: kept, cut: long || result.cut });
    }
  }

  /** A background command has ended. */
  ended(task: string | undefined, result: Result): void {
    const call = this.state.calls.find((open) => open.task !== undefined && open.task === task);
    if (call) this.result(call.id, result);
  }

  #polled(task: string, { output = '', refused, task: stillRunning }: Result): void {
    const code = REPORTED_EXIT.exec(output)?.[1];
    if (code === undefined && (refused || stillRunning !== undefined || /\brunning\b/i.test(output.slice(0, 400))))
      return;
    this.ended(task, { output, exitCode: code === undefined ? undefined : Number(code), cut: true });
  }

  #announce(call: OpenCall): void {
    if (call.announced || !call.event) return;
    if (call.event.kind === 'command') this.emit({ ...call.event, running: true });
    else if (call.event.kind === 'gap') this.emit(call.event);
    call.announced = true;
  }
}

export function numberIn(text: string, pattern: RegExp): number | undefined {
  const found = pattern.exec(text)?.[1];
  return found === undefined ? undefined : Number(found);
}

export function numberAt(row: Payload, key: string): number | undefined {
  const value = row[key];
  return typeof value === 'number' ? value : undefined;
}
