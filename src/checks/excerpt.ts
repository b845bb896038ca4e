import { clip, printable } from '../system/text.js';

const MOST_LINES = 24;
const LONGEST_LINE = 240;

/** A line that reports a failure, and how many of the lines after it explain it. */
type Sign = [pattern: RegExp, following: number];

/** From test runners and compilers. */
const SURE_SIGNS: Sign[] = [
  [/^\s*not ok\b(?!.*# (TODO|SKIP))/, 9], // TAP, node:test
  [/^\s*(✖|✘) (?!failing tests|\d+ problems?)/, 7], // node:test, ava
  [/^\s*FAIL\s.* [>[] /, 9], // vitest
  [/^\s*● (?!Console)/, 8], // jest
  [/^\s+\d+\) \S/, 8], // mocha, RSpec, Playwright
  [/^\d+\) \S+::/, 4], // PHPUnit
  [/^_{3,} .+ _{3,}$|^>\s{3}|^E\s{3}|^(FAILED|ERROR) \S+\.py|^\S+\.py:\d+: \w+$/, 0], // pytest
  [/^(FAIL|ERROR): \w/, 6], // unittest
  [/^\s*--- FAIL: /, 6], // go test
  [/^panic: |^\S+\.go:\d+:\d+: /, 1],
  [/^thread '.*panicked at|^error(\[E\d+\])?: (?!test failed|could not compile)/, 5], // cargo
  [/^\s*(\S+\(\d+,\d+\)|\S+:\d+(:\d+)?)(:| -) (fatal )?error\b/, 0], // tsc, mypy, javac, C#, C
  [/^\S+:\d+:\d+:? (\w+\d+|lint\/|parse)/, 0], // ruff, flake8, Biome
  [/^\s+\d+:\d+\s+error\s/, 0], // ESLint
  [/^\[ERROR\] .*(<<<|\.java|Test)|^\S.* > .* FAILED$/, 2], // Maven, Gradle
  [/^\s+Failed \S+ \[|^(Failure|Error):$/, 4], // dotnet, minitest
  [/^\s*(Uncaught )?[\w.]*(Error|Exception)( \[\w+\])?: /, 3],
];
const VAGUE_SIGNS: Sign[] = [[/(?<!\b(0|no) )\b(error|fail(ed|ure|s)?|fatal|expected|cannot|not found|denied)\b/i, 1]];

/** Where a runner that has named each failure in passing starts to explain them. */
const DETAILS = /^\s*(\d+ failing|✖ failing tests:|[Ff]ailures:|=+ (FAILURES|ERRORS) =+)$/;

/** A line that says where the lines after it belong: a file above its lint errors, a frame above its exception. */
const HEADING = /^(\/|[A-Z]:\\|file:)\S+$|^\s*File ".*", line \d+|^\s+\S+_test\.go:\d+: /;
const PASSING =
  /^\s*(✓|✔|ok \d|ok\s+\S+\s|PASS\b|--- PASS|=== RUN|# Subtest|\d+\.\.\d+$|Test Files|Test Suites:|\d+ passing)/;
const NOISE = new RegExp(
  [
    /^[\s\p{P}\p{S}]*$|^⎯.*⎯$/u,
    /node_modules[\\/]|\bnode:(internal|async_hooks|events)|site-packages[\\/]|\((native|<anonymous>)\)$/,
    /^\s*(duration_ms|failureType|type|code|name|operator|stack|exitCode|signal|generatedMessage|diff): |^\s*error: \|-$/,
    /^\s*\d+ ?\|/, // the lines around the marked one in a code frame
    /^\s*([-+] (Expected|Received)|\+ (actual|expected) - (expected|actual))$/,
    /^npm (ERR!|error|warn)|^> \S+@|^Node\.js v|^note: run with `RUST_BACKTRACE|^stack backtrace:|^\s+\d+: (core|std|__rust)|^\s+at \/rustc\//,
    /^# (tests|suites|pass|fail|cancelled|skipped|todo|duration_ms) /,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'u',
);
const FRAME = /^\s+at \S/;

function linesAround(lines: string[], signs: Sign[]): string[] {
  const picked = new Set<number>();
  let heading = -1;
  for (const [index, line] of lines.entries()) {
    if (picked.size > MOST_LINES * 4) break;
    if (PASSING.test(line)) heading = -1;
    else if (HEADING.test(line)) heading = index;
    const following = PASSING.test(line) ? undefined : signs.find(([pattern]) => pattern.test(line))?.[1];
    if (following === undefined) continue;
    if (heading >= 0 && (index - heading < 5 || following === 0)) picked.add(heading);
    picked.add(index);
    for (let next = index + 1; next <= index + following && !PASSING.test(lines[next] ?? 'PASS'); next++)
      picked.add(next);
  }
  return [...picked].sort((one, other) => one - other).map((index) => lines[index] ?? '');
}

/** The lines of a failed command's output that say what went wrong. Paths are shown from `root`. */
export function excerptOf(output: string, root: string): string[] {
  const all = output.split('\n').map((line) => clip(line.slice(line.lastIndexOf('\r') + 1).trimEnd(), 1000));
  // Of a stack, the first frame in the project's own code is enough.
  const lines = all
    .filter((line) => !NOISE.test(line))
    .filter((line, index, kept) => !(FRAME.test(line) && FRAME.test(kept[index - 1] ?? '')));
  const details = lines.findIndex((line) => DETAILS.test(line));
  const explained = details < 0 ? [] : linesAround(lines.slice(details), SURE_SIGNS);
  const sure = explained.length > 0 ? explained : linesAround(lines, SURE_SIGNS);
  const vague = sure.length > 0 || lines.length <= 10 ? [] : linesAround(lines, VAGUE_SIGNS);
  const last = (lines.length > 0 ? lines : all.filter(Boolean)).slice(-10);
  const chosen = [sure, vague].find((found) => found.length > 0) ?? last;
  const shown = chosen
    .slice(0, MOST_LINES)
    .map((line) => printable(line).replaceAll(`file://${root}/`, '').replaceAll(`${root}/`, ''))
    .map((line) => clip(line, LONGEST_LINE));
  return chosen.length > MOST_LINES ? [...shown, '…'] : shown;
}
