import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { CommandCheck } from '../../contract/model.js';
import { realFolder } from '../../system/paths.js';
import type { Output } from '../capture.js';
import type { CheckContext } from '../context.js';
import { environmentFor, workingDirectory } from '../environment.js';
import { assemble } from './assemble.js';
import { intentOf, mayRunNone } from './calls.js';
import { heardRuns } from './events.js';
import { withListeners } from './injection.js';
import type { Roll, Selection } from './model.js';
import { WANTED_FILE, type Wanted } from './protocol.js';
import type { Run } from './run.js';
import { scriptOf } from './script.js';
import { runsFrom } from './sources.js';

export interface Hearing {
  roll?: Roll;
  /** The command is there to run tests, so it proves nothing if it ran none. */
  meantToTest: boolean;
  /** It evidently runs tests, but gave nothing to count them by. */
  uncounted: boolean;
  /** Passes that the runner's own summary counts besides the tests. */
  padding: number;
}

export interface Listener {
  env: NodeJS.ProcessEnv;
  /** Call it once, when the command has ended. The code is undefined if it gave none. */
  finish(code: number | undefined, output: Output): Promise<Hearing>;
}

/** Undefined if a test's file is unknown, since then any file may hold it. */
function wantedBy(selection: Selection, root: string): Wanted | undefined {
  const tests = 'files' in selection ? selection.files.map((file) => ({ file, name: [] })) : selection.tests;
  const wanted: Wanted = {};
  for (const { file, name } of tests) {
    if (file === undefined) return undefined;
    const path = resolve(root, file);
    wanted[path] = [...(wanted[path] ?? []), name];
  }
  return wanted;
}

/** Prepares to learn which tests a command runs. The folder is made by the first listener with something to say. */
export async function listenTo(check: CommandCheck, context: CheckContext): Promise<Listener> {
  const root = realFolder(context.root);
  const cwd = workingDirectory(check, root);
  const folder = join(tmpdir(), `donewhen-roll-${process.pid}-${Math.random().toString(36).slice(2)}`);
  const script = scriptOf(check.run, cwd);
  const wanted = context.selection && wantedBy(context.selection, root);
  if (wanted) {
    mkdirSync(folder, { mode: 0o700 });
    writeFileSync(join(folder, WANTED_FILE), JSON.stringify(wanted));
  }
  const readReports = check.report?.length
    ? (await import('./reports.js')).watchReports(check.report, cwd, root)
    : undefined;
  const intent = intentOf(script);
  const evident = intent.tests || readReports !== undefined;
  const means = ({ runner, args }: Run): boolean =>
    args === undefined ? evident : args !== null && !mayRunNone([runner, ...args].join(' '));
  const env = environmentFor(check, context);

  return {
    env: intent.unhearable ? env : withListeners(env, { folder, script, cwd }),
    async finish(code, output) {
      const heard = heardRuns(folder);
      rmSync(folder, { recursive: true, force: true });
      const runs = runsFrom({ heard, reported: readReports?.() ?? [], output, script, cwd, root });
      if (runs.length === 0) return { meantToTest: false, uncounted: evident, padding: 0 };
      const chained = code === undefined || intent.chained;
      const roll = assemble(runs, { root, redact: context.redact, wanted, succeeded: code === 0, chained });
      // A runner with nothing to do may stand beside one that cannot be read.
      const uncounted =
        roll.counts.passed + roll.counts.failed === 0 && code === 0 && intent.runners > runs.filter(means).length;
      return {
        roll,
        meantToTest: runs.some(means) && !uncounted,
        uncounted,
        padding: runs.reduce((sum, { padding = 0 }) => sum + padding, 0),
      };
    },
  };
}
