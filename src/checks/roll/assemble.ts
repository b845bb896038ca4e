import { isAbsolute, sep } from 'node:path';
import { pathFrom } from '../../system/paths.js';
import type { Redact } from '../../system/redact.js';
import { clip, printable } from '../../system/text.js';
import type { Breakage, Roll, TestRun } from './model.js';
import { type HeardTest, isWanted, type Wanted } from './protocol.js';
import { countsOf, type Run } from './run.js';

const MESSAGE_LINES = 8;
const MESSAGE_LENGTH = 800;

export interface Setting {
  /** Without links. */
  root: string;
  redact: Redact;
  wanted?: Wanted;
  /** The command ended with 0, so no runner stopped for a failure. */
  succeeded: boolean;
  /** A failure may have kept later runners from starting. */
  chained: boolean;
}

/** A runner skips what a selection leaves out, or runs a little more than was wanted. Neither belongs in the roll. */
function withinSelection(run: Run, wanted: Wanted | undefined): Run {
  if (!wanted || !run.narrowed) return run;
  const tests = run.tests.filter(({ file, name }) => isWanted(wanted, file, name));
  // What broke elsewhere matters only if it kept the wanted tests from running.
  const broken = run.broken.filter(({ file }) => run.ending !== 'complete' || !file || isWanted(wanted, file));
  return { ...run, tests, broken };
}

/** One roll from all that a check's runners said, in terms that hold in any checkout. */
export function assemble(heard: readonly Run[], { root, redact, wanted, succeeded, chained }: Setting): Roll {
  const places = new Map<string, string | undefined>();
  const place = (file: string | undefined): { file?: string } => {
    if (file && !places.has(file)) {
      const path = pathFrom(root, file);
      places.set(file, isAbsolute(path) ? undefined : path);
    }
    return file && places.get(file) ? { file: places.get(file) } : {};
  };
  const portable = (text: string): string =>
    redact(
      text
        .replaceAll(`file://${root}/`, '')
        .replaceAll(root + sep, '')
        .replaceAll(root, '.'),
    );
  const brief = (message: string): string => {
    const lines = portable(printable(message)).split('\n');
    const telling = lines.filter((line) => line.trim() && !/^\s+at .*(node:|node_modules|donewhen)/.test(line));
    return clip(telling.slice(0, MESSAGE_LINES).join('\n'), MESSAGE_LENGTH);
  };
  const testOf = (runner: string, { file, name, status, line, message }: HeardTest): TestRun => ({
    runner,
    ...place(file),
    name: name.map(portable),
    status,
    ...(line ? { line } : {}),
    ...(message && status === 'failed' ? { message: brief(message) } : {}),
  });
  const breakageOf = ({ file, message }: Breakage): Breakage => ({ ...place(file), message: brief(message) });

  const runs = heard.map((run) => withinSelection(run, wanted));
  const named = runs.every(({ counts }) => !counts);
  return {
    runners: [...new Set(runs.map(({ runner }) => runner))],
    counts: countsOf(runs),
    ...(named ? { tests: runs.flatMap(({ runner, tests }) => tests.map((test) => testOf(runner, test))) } : {}),
    broken: runs.flatMap(({ broken }) => broken.map(breakageOf)),
    // A runner that was cut short and yet left 0 has dropped tests, and their absence says just that.
    complete:
      runs.every(({ ending }) => ending === 'complete' || (ending === 'cut' && succeeded)) && (succeeded || !chained),
    narrowed: runs.some(({ narrowed }) => narrowed),
  };
}
