import type { Tally } from './model.js';

/** What a test runner's output says of its run. */
export interface Summary extends Tally {
  /** Whether the last summary, or a line after it, tells of a failure. */
  endsBadly: boolean;
  /** A line says that nothing failed, as opposed to there being no line about failures. */
  conclusive: boolean;
  /** The runner prints one summary for each package, so part of its output gives part of the count. */
  piecemeal: boolean;
  empty: boolean;
}

const CANDIDATE =
  /^[ \t=#ℹ✔✓✘✖-]{0,80}(?:\[\w+\] )?((?:\d+%? [a-z]|Tests?[: ]|test result|(?:pass|fail|skipped|cancelled) \d|ok\b|OK\b|FAIL|PASS:|Ran \d|Passed!|Failed!|Summary \[|[Nn]o test|\? |BUILD |> Task \S*:test\b|Errors? +\d|ERROR:? ).{0,200})/gm;
const TALLIED =
  /^(?:Tests?:? +|test result: \w+\. |(?:ok|FAILED) \| |Summary \[.*run: )?\d+ (?:tests? )?(?:pass(?:ed|ing)?|fail(?:ed|ing)?|errors?|skip(?:ped)?|pending|flaky|deselected)(?:$|[,;]| +[|(=]| in \d)/;
const TOTALLED =
  /^(?:Tests run: |Tests: (?=\d+, Assertions)|OK \((?=\d+ tests?)|(?=\d+ (?:examples?|runs?|specs?|tests?),.* failures?))(\d+)/;
const NOTHING_RAN =
  /^(?:no tests? (?:ran|found|is available|matches|files? found|were found|to run|executed)|Ran 0 tests|> Task \S+ (?:NO-SOURCE|SKIPPED)|\? .*\[no test files\]|ok .*\[no tests to run\])/i;
const BROKEN =
  /^(?:Test (?:Files|Suites):? +[1-9]\d* failed|Errors? +[1-9]\d* errors?|FAIL(?:$|\t|:)|FAILED \(|BUILD FAIL|FAILURES!)/;

function sumOf(line: string, pattern: RegExp): number {
  let sum = 0;
  for (let match = pattern.exec(line); match; match = pattern.exec(line)) sum += Number(match[1] ?? match[2]);
  return sum;
}

const FAILED = /(\d+) (?:tests? )?(?:fail(?:ed|ing|ures?)?|errors?)\b(?!:)|(?:Failures|Errors|Failed): +(\d+)/g;
const SKIPPED = /(\d+) (?:tests? )?(?:skip(?:ped|s)?|pending|ignored|todo|xfailed|flaky)\b(?!:)|Skipped: +(\d+)/g;

interface Line {
  passed?: number;
  failed?: number;
  skipped?: number;
  /** It would name failures if there were any. */
  whole?: boolean;
}

function readLine(line: string): Line | undefined {
  const tap = /^(pass|fail|skipped|cancelled) (\d+)$/.exec(line);
  if (tap) {
    const count = Number(tap[2]);
    return tap[1] === 'pass'
      ? { passed: count }
      : tap[1] === 'skipped'
        ? { skipped: count }
        : { failed: count, whole: tap[1] === 'fail' };
  }
  const total = TOTALLED.exec(line)?.[1];
  if (total === undefined && !TALLIED.test(line) && !/^(Passed|Failed)! +- |^\d+% tests passed/.test(line))
    return undefined;
  const [failed, skipped] = [sumOf(line, FAILED), sumOf(line, SKIPPED)];
  const named = /(\d+) (?:tests? )?pass(?:ed|ing)?\b|Passed: +(\d+)| 0 tests failed out of (\d+)/.exec(line);
  const passed = total
    ? Number(total) - failed - skipped
    : named
      ? Number(named[1] ?? named[2] ?? named[3])
      : undefined;
  return { passed, failed, skipped, whole: !/^\d+ (tests? )?(pass\w*|skip\w*|pending)( \(.*)?$/.test(line) };
}

/** Undefined if the text holds no runner's summary. */
export function summaryOf(output: string): Summary | undefined {
  const summary: Summary = {
    passed: [],
    failed: 0,
    skipped: 0,
    endsBadly: false,
    conclusive: false,
    piecemeal: false,
    empty: false,
  };
  let [found, ran, broken] = [false, false, false];
  for (let match = CANDIDATE.exec(output); match; match = CANDIDATE.exec(output)) {
    const line = match[1]?.trimEnd() ?? '';
    const counted = readLine(line);
    const unittest = /^Ran ([1-9]\d*) tests? in /.exec(line)?.[1];
    if (counted) {
      const { passed, failed = 0, skipped = 0, whole = false } = counted;
      if (passed !== undefined) summary.passed.push(passed);
      summary.failed += failed;
      summary.skipped += skipped;
      // Files that failed to load are named just before a summary in which every test passed.
      summary.endsBadly = failed > 0 || (summary.endsBadly && (passed === undefined || summary.passed.length === 1));
      summary.conclusive ||= whole;
      summary.piecemeal ||= /^(test result|Passed!|Failed!)/.test(line);
      ran ||= Boolean(passed);
      summary.empty ||= passed === 0 || (passed === undefined && skipped > 0);
    } else if (BROKEN.test(line)) {
      broken = true;
      summary.endsBadly = true;
    } else if (NOTHING_RAN.test(line)) summary.empty = true;
    else if (line.startsWith('> Task')) ran = true;
    else if (unittest) summary.passed.push(Number(unittest));
    else if (/^OK( \(.*\))?$/.test(line) && summary.passed.length > 0) {
      summary.skipped += Number(/skipped=(\d+)/.exec(line)?.[1] ?? 0);
      summary.passed.push((summary.passed.pop() ?? 0) - summary.skipped);
      summary.empty ||= summary.passed.at(-1) === 0;
      summary.conclusive = true;
      ran ||= Boolean(summary.passed.at(-1));
    } else if (/^ok +\t?\S+\s+(\d[\d.]*s|\(cached\))|^BUILD SUCCESS/.test(line)) {
      summary.conclusive = true;
      ran ||= line.startsWith('ok') || (summary.passed.length === 0 && !summary.empty);
    } else continue;
    found = true;
  }
  const sum = summary.passed.reduce((total, count) => total + count, 0);
  const passed = [...new Set(summary.passed.slice(-12))]
    .filter((count) => count !== sum)
    .concat(summary.passed.length > 0 ? sum : []);
  const failed = summary.failed || Number(broken);
  return found ? { ...summary, passed, failed, empty: summary.empty && !ran && failed === 0 } : undefined;
}
