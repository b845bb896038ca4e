import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import type { Place } from '../../checks/context.js';
import { environmentFor, workingDirectory } from '../../checks/environment.js';
import { scriptOf } from '../../checks/roll/script.js';
import type { Check, Launch } from '../../contract/model.js';
import { isWithin } from '../../system/paths.js';
import { runProcess } from '../../system/process.js';
import { PYTHON } from './python.js';
import type { Stage } from './redirect.js';
import type { Watchers } from './watchers.js';

const RUNS_PYTHON = /\b(python[\d.]*|pytest)\b|^Ran \d+ tests? in |^Traceback \(most/m;
const EVADES_WATCHER = /\bpython[\d.]* (-\w+ )*-[A-Zbdqsu]*[EI]|\bPYTHONPATH *:?=(?!.*\$[({]?PYTHONPATH)|\benv -i\b/;
/** Prints where the interpreter would look for modules, editable installs included. */
const PYTHON_PROBE = `import os, sys
finders = [module for name, module in list(sys.modules.items()) if name.startswith('__editable__')]
for path in sys.path + [path for finder in finders for path in getattr(finder, 'MAPPING', {}).values()]:
    print(os.path.realpath(path))`;
const PROBE_TIMEOUT_MS = 10_000;

/** What a check is, has printed, and was run with. */
export interface Trace extends Place {
  check: Check;
  output: string;
  watchers: Watchers;
  signal?: AbortSignal;
}

/** Everything that a check's command is known to run, with the scripts that it calls. */
export function textOfCheck(check: Check, root: string): string {
  if (!('env' in check)) return '';
  return scriptOf((check.kind === 'command' ? check.run : check.serve) ?? '', workingDirectory(check, root));
}

/** Where the Python that a check would get looks for modules. Empty if there is none. */
export async function pythonSearchPath(check: Launch, place: Place, signal?: AbortSignal): Promise<string[]> {
  let printed = '';
  await runProcess({
    command: [PYTHON, '-B', '-E', '-c', PYTHON_PROBE],
    cwd: workingDirectory(check, place.root),
    env: environmentFor(check, place),
    signal: AbortSignal.any([AbortSignal.timeout(PROBE_TIMEOUT_MS), ...(signal ? [signal] : [])]),
    onOutput: (stream, chunk) => {
      if (stream === 'stdout') printed += chunk;
    },
  });
  return printed.split(/\r?\n/).filter(Boolean);
}

/** Whether some Python went unwatched, since PYTHONPATH was replaced or ignored, and would have found the user's code. */
async function pythonStrayed(trace: Trace, { relocation }: Stage): Promise<boolean> {
  const { check, output, watchers, root } = trace;
  if (!('env' in check)) return false;
  const script = textOfCheck(check, root).replaceAll(`PYTHONPATH=${watchers.pythonFolder}`, '');
  const isUnwatched = existsSync(watchers.started)
    ? EVADES_WATCHER.test(script)
    : RUNS_PYTHON.test(`${script}\n${output}`);
  if (!isUnwatched) return false;
  return (await pythonSearchPath(check, trace, trace.signal)).some((path) => relocation.path(path));
}

/** Says how a run used the user's code and not the checkout's, if it is seen to have. */
export async function findTrespass(trace: Trace, stage: Stage): Promise<string | undefined> {
  const { project } = stage;
  const crates = [...trace.output.matchAll(/^ *(?:Compiling|Checking) \S+ v\S+ \((.+)\)$/gm)].map(
    ([, path = '']) => path,
  );
  const read = trace.watchers.trespass() ?? crates.find((path) => existsSync(path) && isWithin(path, project));
  if (read && isWithin(read, project))
    return `it read ${relative(project, read) || '.'} from the working tree, not from the checkout`;
  if (read) return `it read ${read}, an installed copy of the working tree's code`;
  if (await pythonStrayed(trace, stage))
    return 'Python has an editable install of the working tree, and the command sets PYTHONPATH aside';
  return undefined;
}
