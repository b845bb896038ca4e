import {
  type Answer,
  DEFAULT_DEADLINE,
  type Harness,
  HOOK_EVENTS,
  type HookEvent,
  type Payload,
} from '../../harnesses/harness.js';
import { callerOf, HARNESSES } from '../../harnesses/index.js';
import { parseDuration } from '../../system/duration.js';
import { messageOf } from '../../system/errors.js';
import { readInput, writeLine } from '../../system/standard-streams.js';
import { answerHook } from './answer.js';

function readPayload(): Payload {
  // Cursor on Windows starts with one or two byte-order marks, which count as white space.
  const text = readInput().trim();
  try {
    const payload = JSON.parse(text);
    if (typeof payload === 'object' && payload !== null && !Array.isArray(payload)) return payload;
  } catch {
    // Reported below, without the parser's quotation from the payload.
  }
  throw new Error("the hook's input is not a JSON object.");
}

function send(harness: Harness, answer: Answer, event: HookEvent, payload: Payload): number {
  const { json, stderr, exitCode = 0 } = harness.reply(answer, event, payload);
  const stdout = json && JSON.stringify(json);
  if (stdout) writeLine(1, stdout);
  if (stderr) writeLine(2, stderr);
  return exitCode;
}

/** A fault of ours never blocks: that would trap the agent. It is told to the person instead. */
export async function runHook(args: string[]): Promise<number> {
  // cmd passes on the "; exit 0" that other shells take for a second command.
  const [harnessId, eventName, flag, time = DEFAULT_DEADLINE] = args.includes(';')
    ? args.slice(0, args.indexOf(';'))
    : args;
  const declared = HARNESSES.find(({ id }) => id === harnessId);
  const event = HOOK_EVENTS.find((name) => name === eventName);
  const deadlineMs = flag === undefined || flag === '--deadline' ? parseDuration(time) : undefined;
  if (!declared || !event || !deadlineMs) {
    const usage = `donewhen hook <${HARNESSES.map(({ id }) => id).join('|')}> <${HOOK_EVENTS.join('|')}> [--deadline TIME]`;
    writeLine(2, `donewhen: usage: ${usage}`);
    // Not 2, which clients take for a block.
    return 1;
  }
  const calledAt = Date.now() - process.uptime() * 1000;
  let harness = declared;
  let payload: Payload = {};
  let answer: Answer;
  try {
    payload = readPayload();
    harness = callerOf(declared, payload);
    const input = harness.read(payload, event);
    answer = await answerHook({ harness, event, input, via: declared.id, calledAt, deadline: calledAt + deadlineMs });
  } catch (error) {
    const consequence =
      event === 'stop'
        ? 'NOT DONE: the work is unverified, because donewhen could not run'
        : `the ${event} hook failed`;
    answer = { toPerson: `donewhen: ${consequence}: ${messageOf(error).replaceAll('\n', ' ')}` };
  }
  return send(harness, answer, event, payload);
}
