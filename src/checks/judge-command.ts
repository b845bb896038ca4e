import { runInNewContext } from 'node:vm';
import { DEFAULT_OUTPUT_BYTES } from '../contract/check-defaults.js';
import { describeOutput } from '../contract/describe.js';
import type { CommandCheck, OutputExpectation } from '../contract/model.js';
import type { Capture, Output } from './capture.js';
import { failed, type Outcome, PASSED, unverified, worstOutcome } from './result.js';
import type { Hearing } from './roll/listen.js';

const REGEX_TIMEOUT_MS = 2000;
const PASS_COUNT = /(?<![\d.])(\d{1,9}) (?:tests? )?pass(?:ed|ing)?\b|^(?:#|ℹ) pass +(\d+)|\bPassed: +(\d+)/gm;

/** What shells and Python say when a program is not there. Group 1 is its name. */
const NOT_FOUND = [
  /(?<![^\s:])([^\s:]+): (?:command )?not found$/m,
  /command not found: (\S+)$/m,
  /env: .?([\w.-]+).?: No such file or directory$/m,
  /: ([^\s:]+): No such file or directory$/m,
];
const NOT_FOUND_ANY_CODE = [
  /^'([^']+)' is not recognized as an internal/m,
  /python[\d.]*(?:\.exe)?: No module named (\w+)$/m,
];

/** A program inside the project is the agent's to make; any other is the machine's. */
export function missingProgram(name: string): Outcome {
  const cause = /^(?![\\/]|[a-z]:).*[\\/]/i.test(name) ? 'missing-file' : 'missing-program';
  return unverified(cause, `${name} was not found`);
}

export function judgeExit(code: number, accepted: number[], { stderr }: Output, literal = false): Outcome {
  if (accepted.includes(code)) return PASSED;
  const patterns = code === 127 ? NOT_FOUND : NOT_FOUND_ANY_CODE;
  const name = patterns.map((pattern) => pattern.exec(stderr.recent)?.[1]).find(Boolean);
  if (name && !literal) return missingProgram(name);
  return failed('exit-code', `exit ${code}${accepted.join() === '0' ? '' : `, expected ${accepted.join(' or ')}`}`);
}

/** Undefined if the pattern backtracks for too long, or may be in the part that was not kept. */
function matches(pattern: string, { text, truncated }: Pick<Capture, 'text' | 'truncated'>): boolean | undefined {
  try {
    const found = runInNewContext(
      'new RegExp(pattern, "m").test(text)',
      { pattern, text },
      { timeout: REGEX_TIMEOUT_MS },
    );
    return found || (truncated ? undefined : false);
  } catch {
    return undefined;
  }
}

export const chomp = (text: string): string => text.replace(/\n$/, '');

function holdsLiterally({ test, value }: OutputExpectation, capture: Capture, limit: number): boolean | undefined {
  const kept = capture.last(limit);
  const truncated = capture.bytes > limit;
  if (test === 'matches') return matches(value, { text: kept.toString(), truncated });
  if (test === 'contains' && kept.includes(value)) return true;
  return truncated ? undefined : test === 'equals' && kept.toString() === value;
}

/** Undefined if there is no telling. */
function holds(expectation: OutputExpectation, output: Output, check: CommandCheck): boolean | undefined {
  const { stream, test, value } = expectation;
  const capture = output[stream];
  if (check.literal) return holdsLiterally(expectation, capture, check.maxOutputBytes ?? DEFAULT_OUTPUT_BYTES);
  if (test === 'matches') return matches(value, capture);
  return test === 'contains' ? capture.contains(value) : chomp(capture.text) === chomp(value);
}

function judgeOutput(expectation: OutputExpectation, held: boolean | undefined, check: CommandCheck): Outcome {
  const wanted = check.discreet
    ? `${expectation.stream} ${expectation.test} its given text`
    : describeOutput(expectation);
  if (held !== undefined) return held ? PASSED : failed('output', `expected ${wanted}`);
  return unverified('unreadable-output', `too much ${check.literal ? 'output' : 'work'} to tell whether ${wanted}`);
}

function printedCount({ stdout, stderr }: Output): number | undefined {
  const text = `${stdout.text}\n${stderr.text}`;
  const counts = [...text.matchAll(PASS_COUNT)].map((match) => Number(match[1] ?? match[2] ?? match[3]));
  // cargo gives a count for each binary. Other runners give the total last, after counts of files or suites.
  return /^test result: /m.test(text) ? counts.reduce((sum, count) => sum + count, 0) : counts.at(-1);
}

function judgeCount(expected: number, output: Output, hearing: Hearing | undefined): Outcome {
  const passed = hearing?.roll?.counts.passed ?? printedCount(output);
  if (passed === undefined)
    return unverified('unreadable-output', `expected ${expected} passed, but the output gives no count`);
  // The number may have been copied from the runner's summary.
  if (passed === expected || passed + (hearing?.padding ?? 0) === expected) return PASSED;
  return failed('output', `expected ${expected} passed, but ${passed} did`);
}

function judgeAttendance({ roll, meantToTest }: Hearing): Outcome {
  if (!roll || !meantToTest || roll.counts.passed + roll.counts.failed > 0) return PASSED;
  const { skipped } = roll.counts;
  return unverified('no-tests', skipped > 0 ? `no test ran: ${skipped} skipped` : 'no test ran');
}

/** The exit code is judged first, so the right output never excuses a failure. */
export function judgeCommand(
  code: number,
  output: Output,
  check: CommandCheck,
  hearing?: Hearing,
): Outcome & { matched: Record<string, boolean | null> } {
  const { expect } = check;
  const exit = judgeExit(code, expect.exit, output, check.literal);
  const matched: Record<string, boolean | null> = {};
  const outcomes = expect.output.map((expectation) => {
    const held = holds(expectation, output, check);
    const name = `${expectation.stream}${expectation.test.replace(/^./, (first) => first.toUpperCase())}Matched`;
    if (matched[name] !== false) matched[name] = held ?? null;
    return judgeOutput(expectation, held, check);
  });
  if (expect.passed) outcomes.push(judgeCount(expect.passed, output, hearing));
  if (hearing && code === 0) outcomes.push(judgeAttendance(hearing));
  return { ...(exit.status === 'passed' ? worstOutcome(outcomes) : exit), matched };
}
