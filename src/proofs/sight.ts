import type { CheckResult, Outcome } from '../checks/result.js';
import type { Roll } from '../checks/roll/model.js';
import { testsIn } from '../checks/test-names.js';
import { without } from '../guards/tracking/bags.js';
import { shortId } from '../system/hash.js';

/** What is kept of one run of a check on one tree. */
export interface Sight extends Outcome {
  roll?: Roll;
  durationMs: number;
  exitCode?: number;
  excerpt?: string[];
  /** For a failure, digests of the lines of its output. Absent if there were too many. */
  lines?: string[];
  /** Those of the lines that speak of an error. */
  errors?: string[];
  /** A package or program that was not there, which makes the failure the machine's. */
  lacks?: string;
  /** The paths of code that its command and the start of its output name. */
  named?: string[];
}

const MOST_LINES = 5000;
const ECHOED_CHARS = 2000;

/** Lines without what differs between two runs of one failure: folders, positions, counts and times. */
function digests(output: string): string[] | undefined {
  const lines = output
    .split('\n')
    .map((line) =>
      line
        .slice(0, 500)
        .replaceAll(/(?<![\w.])(?:file:\/\/|[a-z]:)?[\\/]\S*[\\/]/gi, '')
        .replaceAll(/(?<=[:(,]|line |^\W*)\d+|\d[\d.]* ?(?:m?s|seconds?)\b|\b0x[\da-f]+|\d{4}-\d\d-\d\d\S*/g, '')
        .replaceAll(/\s+/g, ' ')
        .trim(),
    )
    .filter((line) => /\w/.test(line));
  return lines.length > MOST_LINES ? undefined : lines.map(shortId);
}

export function sightOf(result: CheckResult, roll: Roll | undefined, output: string): Sight {
  const { status, cause, message, durationMs, exitCode, excerpt, command } = result;
  const lines = status === 'failed' ? digests(output) : undefined;
  const errors =
    status === 'failed'
      ? digests(
          output
            .split('\n')
            .filter((line) => /error/i.test(line))
            .join('\n'),
        )
      : undefined;
  const named = roll?.tests
    ? undefined
    : `${command} ${output.slice(0, ECHOED_CHARS)}`.match(/[\w./*-]*[./][\w./*-]+/g);
  return { status, cause, message, roll, durationMs, exitCode, excerpt, lines, errors, named: named ?? undefined };
}

/** For runs that name no tests: `later` says nothing that `earlier` did not. */
export function failsAlike(earlier: Sight, later: Sight): boolean {
  if (earlier.status !== 'failed' || earlier.exitCode !== later.exitCode || earlier.cause !== later.cause) return false;
  if ((later.roll?.counts.failed ?? 0) > (earlier.roll?.counts.failed ?? 0)) return false;
  // A count that fell, in a line such as "Found 2 errors", is no news.
  return Boolean(earlier.lines && later.lines && without(later.lines, earlier.lines).length === 0);
}

const ASSERTION = /assert|expect|\bwant\b|should/i;
const SURROUNDINGS = /ENOENT|ECONN|EACCES|EADDR|No such file|not a git repo|Connection|timed? ?out/i;

/** A failed assertion is the test's own doing. Any other failure may be the scratch checkout's. */
export function failsByAssertion({ roll }: Sight): boolean {
  return testsIn(roll, 'failed').some(({ message = '' }) => ASSERTION.test(message) && !SURROUNDINGS.test(message));
}
