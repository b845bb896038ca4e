import { runInNewContext } from 'node:vm';
import { describeOutput } from '../contract/describe.js';
import type { CommandExpectation, OutputExpectation } from '../contract/model.js';
import type { StreamName } from '../system/process.js';
import type { Capture } from './capture.js';
import { failed, type Outcome, PASSED, unverified } from './result.js';

export type Output = Record<StreamName, Capture>;

const REGEX_TIMEOUT_MS = 2000;
const PASS_COUNT = /(?<![\d.])(\d{1,9}) (?:tests? )?pass(?:ed|ing)?\b|^(?:#|ℹ) pass +(\d+)|\bPassed: +(\d+)/gm;

/** What shells and Python say when a program is not there. Group 1 is its name. */
const NOT_FOUND = [
  /([^\s:]+): (?:command )?not found$/m,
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

function judgeExit(code: number, accepted: number[], { stderr }: Output): Outcome {
  if (accepted.includes(code)) return PASSED;
  const patterns = code === 127 ? NOT_FOUND : NOT_FOUND_ANY_CODE;
  const name = patterns.map((pattern) => pattern.exec(stderr.recent)?.[1]).find(Boolean);
  if (name) return missingProgram(name);
  return failed('exit-code', `exit ${code}${accepted.join() === '0' ? '' : `, expected ${accepted.join(' or ')}`}`);
}

/** Undefined if the pattern backtracks for too long, or may be in the part that was not kept. */
function matches(pattern: string, { text, truncated }: Capture): boolean | undefined {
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

function judgeOutput(expectation: OutputExpectation, output: Output): Outcome {
  const { stream, test, value } = expectation;
  const capture = output[stream];
  const chomp = (text: string): string => text.replace(/\n$/, '');
  const holds = {
    contains: () => capture.contains(value),
    equals: () => chomp(capture.text) === chomp(value),
    matches: () => matches(value, capture),
  }[test]();
  if (holds === undefined)
    return unverified('unreadable-output', `too much work to tell whether ${describeOutput(expectation)}`);
  return holds ? PASSED : failed('output', `expected ${describeOutput(expectation)}`);
}

function judgeCount(expected: number, { stdout, stderr }: Output): Outcome {
  const text = `${stdout.text}\n${stderr.text}`;
  const counts = [...text.matchAll(PASS_COUNT)].map((match) => Number(match[1] ?? match[2] ?? match[3]));
  // cargo gives a count for each binary. Other runners give the total last, after counts of files or suites.
  const passed = /^test result: /m.test(text) ? counts.reduce((sum, count) => sum + count, 0) : counts.at(-1);
  if (passed === undefined)
    return unverified('unreadable-output', `expected ${expected} passed, but the output gives no count`);
  return passed === expected ? PASSED : failed('output', `expected ${expected} passed, but ${passed} did`);
}

/** The exit code is judged first, so the right output never excuses a failure. */
export function judgeCommand(code: number, output: Output, expect: CommandExpectation): Outcome {
  const exit = judgeExit(code, expect.exit, output);
  if (exit.status !== 'passed') return exit;
  const outcomes = expect.output.map((expectation) => judgeOutput(expectation, output));
  if (expect.passed) outcomes.push(judgeCount(expect.passed, output));
  const first = (status: Outcome['status']): Outcome | undefined =>
    outcomes.find((outcome) => outcome.status === status);
  return first('failed') ?? first('unverified') ?? PASSED;
}
