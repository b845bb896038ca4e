import { statSync } from 'node:fs';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { formatDuration } from '../system/duration.js';
import { messageOf } from '../system/errors.js';
import { suggest } from '../system/nearest.js';
import { type ProcessEnd, runProcess } from '../system/process.js';
import { redactor } from '../system/redact.js';
import { clip, decodeText, oneLine, plural } from '../system/text.js';
import type { Payload } from './harness.js';
import { isTemplate, templateDriver } from './headless.js';
import { type Invocation, ONE_SHOT_CLIENTS } from './one-shot-clients.js';
import { inEmptyRoom, type Room } from './one-shot-room.js';

export interface Question {
  prompt: string;
  /**
   * A JSON Schema with every object closed and every key required. Only some clients take one and not all enforce
   * it, so the prompt should describe the answer too, and the caller must check it.
   */
  schema?: object;
  /** Where a command's relative paths start. The agent itself runs in an empty folder. */
  cwd: string;
  timeoutMs: number;
  model?: string;
  signal?: AbortSignal;
}

export type AgentAnswer = { text: string } | { problem: string };

const MOST_OUTPUT_BYTES = 8 << 20;
/** Linux takes 128 KiB in one argument, and cmd 8,191 characters in a whole line. */
const MOST_ARGUMENT_BYTES = process.platform === 'win32' ? 7000 : 120_000;

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

const isCommand = (agent: string): boolean => isTemplate(agent) || /[\s/\\]/.test(agent);

/** The longest prompt that can reach this agent. */
export const promptLimit = (agent: string): number => (isTemplate(agent) ? MOST_ARGUMENT_BYTES : Infinity);

/** Why this names neither a client nor a command. */
export function unknownAgent(agent: string): string | undefined {
  if (isCommand(agent) || Object.hasOwn(ONE_SHOT_CLIENTS, agent.toLowerCase())) return undefined;
  return `unknown agent "${agent}". ${suggest(agent, Object.keys(ONE_SHOT_CLIENTS))}`;
}

function onPath(program: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const endings = process.platform === 'win32' ? ['.exe', '.cmd', '.bat'] : [''];
  return folders.flatMap((folder) => endings.map((ending) => join(folder, program + ending))).find(isFile);
}

/** The first supported client on PATH. */
export const installedAgent = (): string | undefined =>
  Object.entries(ONE_SHOT_CLIENTS).find(([, { program }]) => onPath(program))?.[0];

export const NO_AGENT = 'no supported agent is on PATH';

/** A command without `{prompt}` reads the prompt from standard input. */
function commandInvocation(command: string, cwd: string, prompt: string): Invocation {
  const words = isTemplate(command)
    ? templateDriver(command, undefined, []).start(prompt)
    : templateDriver(`${command} {prompt}`, undefined, []).start('').slice(0, -1);
  const anchored = (word: string): string =>
    /[./\\]/.test(word) && isFile(resolve(cwd, word)) ? resolve(cwd, word) : word;
  return { command: words.map(anchored), stdin: isTemplate(command) ? undefined : prompt };
}

/** The program that would answer, and any script that a command names. */
export function filesOfAgent(agent: string, cwd: string): string[] {
  const [program = '', ...rest] = isCommand(agent)
    ? commandInvocation(agent, cwd, '').command
    : [ONE_SHOT_CLIENTS[agent.toLowerCase()]?.program ?? ''];
  return [onPath(program) ?? program, ...rest].filter((word) => isAbsolute(word) && isFile(word));
}

/** The objects in output that is one JSON value, or one a line. */
function rowsIn(output: string): Payload[] {
  const parse = (text: string): Payload[] => {
    try {
      return [JSON.parse(text)].flat().filter((row) => typeof row === 'object' && row !== null);
    } catch {
      return [];
    }
  };
  const whole = parse(output.slice(Math.max(0, output.search(/^[[{]/m))));
  return whole.length > 0 ? whole : output.split('\n').flatMap(parse);
}

function failureOf(end: ProcessEnd, { timeoutMs, signal }: Question): string | undefined {
  if (end.how === 'exited') return end.code === 0 ? undefined : `exited with code ${end.code}`;
  if (end.how === 'signalled') return `was ended by ${end.signal}`;
  if (end.how === 'aborted') return signal?.aborted ? 'was stopped' : `gave no answer in ${formatDuration(timeoutMs)}`;
  return end.error.code === 'ENOENT' ? 'is not on PATH' : `could not start: ${end.error.message}`;
}

async function ask(agent: string, question: Question, { folder, env, file }: Room): Promise<AgentAnswer> {
  const client = isCommand(agent) ? undefined : ONE_SHOT_CLIENTS[agent.toLowerCase()];
  const invocation = client?.invoke({ ...question, file }) ?? commandInvocation(agent, question.cwd, question.prompt);
  const command = client ? [client.program, ...invocation.command] : invocation.command;
  const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  const flood = new AbortController();
  const deadline = AbortSignal.timeout(Math.max(0, Math.ceil(question.timeoutMs)));
  let size = 0;
  const end = await runProcess({
    command,
    cwd: folder,
    env: { ...env, ...invocation.env },
    stdin: invocation.stdin,
    signal: AbortSignal.any([deadline, flood.signal, ...(question.signal ? [question.signal] : [])]),
    onOutput(stream, chunk) {
      size += chunk.length;
      if (size > MOST_OUTPUT_BYTES) flood.abort();
      else output[stream].push(chunk);
    },
  });
  if (flood.signal.aborted) return { problem: `${command[0]} printed more than ${MOST_OUTPUT_BYTES >> 20} MB` };
  const stdout = decodeText(Buffer.concat(output.stdout));
  const { text = '', error } = client?.read?.(rowsIn(stdout)) ?? { text: stdout };
  // Reading `deadline` here also keeps it from being collected, which AbortSignal.any does not on Node 20.
  const failure = failureOf(end, question) ?? (error ? 'failed' : text.trim() ? undefined : 'gave no answer');
  if (!failure) return { text: text.trim() };
  const lastWords = deadline.aborted ? '' : decodeText(Buffer.concat(output.stderr)).trim() || stdout.trim();
  const detail = oneLine(redactor([process.env])(error || lastWords.slice(lastWords.lastIndexOf('\n') + 1)));
  return { problem: `${command[0]} ${failure}${detail && `: ${clip(detail, 300)}`}` };
}

/** Puts one question to a fresh agent that knows nothing of the project. `agent` is a client's id or a command. */
export async function askAgent(agent: string, question: Question): Promise<AgentAnswer> {
  const unknown = unknownAgent(agent);
  if (unknown) return { problem: unknown };
  if (Buffer.byteLength(question.prompt) > promptLimit(agent)) {
    const most = plural(MOST_ARGUMENT_BYTES, 'byte');
    return { problem: `{prompt} holds at most ${most}. Without it, the command gets the text on standard input` };
  }
  try {
    return await inEmptyRoom(question.cwd, (room) => ask(agent, question, room));
  } catch (error) {
    return { problem: `${agent} could not start: ${messageOf(error)}` };
  }
}
