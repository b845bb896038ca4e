// A run may be told of by a listener, by a report and in the output. Each is counted once, from the best of them.
import type { Output } from '../capture.js';
import { readCargo } from './formats/cargo.js';
import { readSummaries } from './formats/summaries.js';
import { readTap } from './formats/tap.js';
import type { Run } from './run.js';

export interface Sources {
  heard: Run[];
  reported: Run[];
  output: Output;
  script: string;
  cwd: string;
  root: string;
}

const RUNS_CARGO = /\bcargo(?: +[+-]\S+)* +(?:t|test|llvm-cov|miri test)\b/;
const PRINTS_TAP = /(?<![\w=-])(?:tap|tape|bats)\b(?!-)/;

/** Reports spell a name in their own ways, but end it with the test's title. */
function repeats({ tests }: Run, titles: ReadonlySet<string>): boolean {
  const isKnown = (title: string): boolean =>
    titles.has(title) || [...title.matchAll(/[ /:.]/g)].some(({ index }) => titles.has(title.slice(index + 1)));
  return tests.filter(({ name }) => isKnown(name.at(-1) ?? '')).length * 2 >= tests.length;
}

function printedRuns({ heard, output: { stdout, stderr }, script, cwd, root }: Sources): Run[] {
  // With its middle left out, the output would give too few tests.
  if (stdout.truncated || stderr.truncated) return [];
  // Beside a runner that was heard, only one that the command names counts: the rest may be what a test printed.
  const isSought = (runner: string, call: RegExp): boolean =>
    heard.length === 0 ||
    (call.test(script) && !heard.some((run) => run.runner === runner || `${run.runner}testsum` === runner));
  const mayBeCargo = RUNS_CARGO.test(script) || (heard.length === 0 && /^test result: /m.test(stdout.text));
  const cargo = mayBeCargo ? readCargo(stdout.text, stderr.text, cwd, root) : [];
  const isTapHeard =
    heard.some(({ args }) => args?.some((arg) => /\btap\b/.test(arg))) ||
    heard.some(({ runner }) => runner === 'node:test');
  const tap = !isTapHeard && isSought('tap', PRINTS_TAP) ? readTap(stdout.text) : undefined;
  const summaries = readSummaries(
    `${stdout.text}\n${stderr.text}`,
    (runner, call) =>
      isSought(runner, call) && !(tap && runner === 'node:test') && (cargo.length === 0 || call.test(script)),
  );
  return [...cargo, ...(tap ? [tap] : []), ...summaries];
}

export function runsFrom(sources: Sources): Run[] {
  const { heard, reported } = sources;
  if (reported.length === 0) return [...heard, ...printedRuns(sources)];
  const titles = new Set(heard.flatMap(({ tests }) => tests.map(({ name }) => name.at(-1) ?? '')));
  return [...heard, ...reported.filter((run) => heard.length === 0 || !repeats(run, titles))];
}
