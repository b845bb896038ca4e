import { keepRequest } from '../../gate/session/kept-text.js';
import { readSession, type Session, writeSession } from '../../gate/session/record.js';
import { readResponse } from '../../gate/session/response.js';
import { beginSession } from '../../gate/session/start.js';
import { beginTurn } from '../../gate/session/turn.js';
import { renewWatch } from '../../gate/session/watch-contracts.js';
import type { StopOutcome } from '../../gate/stop/conclude.js';
import { handleStop } from '../../gate/stop/handle.js';
import { SIGNATURE } from '../../harnesses/harness.js';
import type { Driver } from '../../harnesses/headless.js';
import { RUN_VARIABLE } from '../../harnesses/index.js';
import type { Git } from '../../repo/git.js';
import { sendBackText } from '../../report/to-agent.js';
import { receiptOf } from '../../report/to-person.js';
import { DonewhenError } from '../../system/errors.js';
import { type ProcessEnd, runProcess } from '../../system/process.js';
import { decodeText, printable } from '../../system/text.js';

export interface Run {
  id: string;
  driver: Driver;
  prompt: string;
  rounds?: number;
  /** Aborts when the time is up. The work is then evaluated one last time. */
  time: AbortSignal;
  interrupt: AbortSignal;
}

/** Enough of the end of the agent's output to hold its final message. */
const FINAL_BYTES = 4000;
const CHECKS_DEADLINE_MS = 24 * 3_600_000;

const say = (line: string): unknown => process.stderr.write(`${line}\n`);

/** The agent's output goes to standard error, which leaves standard output to the report. */
async function runAgent(
  command: string[],
  { id, time, interrupt }: Run,
): Promise<{ end: ProcessEnd; message: string }> {
  let tail: Buffer = Buffer.alloc(0);
  const end = await runProcess({
    command,
    cwd: process.cwd(),
    env: { ...process.env, [RUN_VARIABLE]: id },
    signal: AbortSignal.any([time, interrupt]),
    onOutput(stream, chunk) {
      process.stderr.write(chunk);
      if (stream === 'stdout') tail = Buffer.concat([tail, chunk]).subarray(-FINAL_BYTES);
    },
  });
  if (end.how === 'not-started')
    throw new DonewhenError(
      `cannot start ${command[0]}: ${end.error.code === 'ENOENT' ? 'it is not on PATH' : end.error.message}.`,
    );
  return { end, message: printable(decodeText(tail)) };
}

function failureOf(end: ProcessEnd): string | undefined {
  if (end.how === 'exited') return end.code === 0 ? undefined : `the agent exited with code ${end.code}`;
  return end.how === 'signalled' ? `the agent was ended by ${end.signal}` : 'the agent ran out of time';
}

/** Plays the part of the hooks: the same session, evaluation and stop decision. Undefined after Ctrl-C. */
export async function driveAgent(git: Git, run: Run): Promise<StopOutcome | undefined> {
  const { id, driver, prompt } = run;
  // A run always ends in a verdict, even if the agent changes nothing.
  const begun = beginTurn(git, beginSession(git, { id, harness: 'run' }), true);
  const first: Session = { ...begun, stale: true };
  writeSession(git.store, first);
  const watch = await renewWatch(git, first);
  keepRequest(git.store, id, prompt.split(`\n\n${SIGNATURE}`)[0] ?? '');
  const stop = (message: string, budget: number | undefined): Promise<StopOutcome | undefined> =>
    handleStop(git, readSession(git.store, id) ?? first, {
      input: { folders: [], finalMessage: () => message, transcript: readResponse(git.store, id)?.transcript },
      via: 'run',
      calledAt: Date.now(),
      deadline: Date.now() + CHECKS_DEADLINE_MS,
      budget,
    });
  // There is nobody to ask, so a task that has to ask does not begin.
  if (watch?.awaited?.length) {
    const outcome = await stop('', 0);
    if (outcome) say(receiptOf(outcome) ?? '');
    return outcome;
  }
  for (let command = driver.start(prompt); ; ) {
    const { end, message } = await runAgent(command, run);
    if (run.interrupt.aborted) return undefined;
    const failure = failureOf(end);
    if (failure) say(`donewhen: ${failure}.`);

    const outcome = await stop(message, failure ? 0 : run.rounds && run.rounds - 1);
    if (!outcome?.report || run.interrupt.aborted) return undefined;
    const { decision, report } = outcome;
    // Checks that passed before the agent began say nothing about an agent that never got to work.
    if (failure && report.snapshot === first.turn.tree && report.verdict === 'DONE')
      throw new DonewhenError(`${failure} before it changed anything.`);
    say(receiptOf(outcome) ?? '');
    if (decision.action === 'allow') return outcome;
    command = driver.resume(sendBackText(outcome), prompt);
  }
}
