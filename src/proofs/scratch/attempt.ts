import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { CheckContext } from '../../checks/context.js';
import { apartFrom, environmentFor } from '../../checks/environment.js';
import type { Roll } from '../../checks/roll/model.js';
import { runCheck } from '../../checks/run-check.js';
import { lookUpFile } from '../../repo/file-lookup.js';
import type { Git } from '../../repo/git.js';
import { endingDaemons, runProcess } from '../../system/process.js';
import type { Redact } from '../../system/redact.js';
import type { FinishedRun, ScratchRequest, ScratchRun } from './model.js';
import { redirectCheck, type Stage } from './redirect.js';
import { SETUP_ID } from './setup.js';
import { placeWatchers } from './watchers.js';

/** A checkout that is ready for a check. */
export interface Setting extends Stage {
  git: Git;
  commit: string;
  environment: NodeJS.ProcessEnv;
  redact: Redact;
}

const PYTHON_TESTS =
  /^Ran \d+ tests? in |^=+ test session starts|\b(passed|failed|errors?) in [\d.]+s|^Traceback \(most/m;
/** Prints where the interpreter would look for modules, editable installs included. */
const PYTHON_PROBE =
  "import os,sys\nfor p in sys.path+[v for n,m in list(sys.modules.items()) if n.startswith('__editable__') for v in getattr(m,'MAPPING',{}).values()]: print(os.path.realpath(p))";

/** Runs a check as it is, and gathers what it leaves. */
export async function observe(
  { tree, check, selection, signal }: ScratchRequest,
  place: Pick<Setting, 'git' | 'commit' | 'environment' | 'redact' | 'root' | 'project'>,
): Promise<FinishedRun> {
  const { git, commit, root, project, environment, redact } = place;
  let output = '';
  let roll: Roll | undefined;
  const context: CheckContext = {
    ...{ root, project, environment, redact, signal, selection },
    subject: { lookUp: (path, maxBytes) => lookUpFile(git, tree, path, maxBytes), commit: () => commit },
    onEvidence: (_, { stdout, stderr }) => {
      output = [stdout, stderr].filter(Boolean).join('\n');
    },
    saveLog: (_, text) => {
      output = text;
      return undefined;
    },
    onRoll: (_, found) => {
      roll = found;
    },
  };
  const result = await runCheck(check, context);
  return { result, roll, output };
}

/** Whether a Python that was not watched, since its PYTHONPATH was replaced or ignored, would find the user's code. */
async function pythonLeadsHome(setting: Setting, env: NodeJS.ProcessEnv): Promise<boolean> {
  let printed = '';
  await runProcess({
    command: [process.platform === 'win32' ? 'python' : 'python3', '-B', '-E', '-c', PYTHON_PROBE],
    ...{ cwd: setting.root, env, signal: AbortSignal.timeout(10_000) },
    onOutput: (_, chunk) => {
      printed += chunk;
    },
  });
  return printed.split(/\r?\n/).some((path) => path && setting.relocation.path(path));
}

/** Runs a check in the checkout, and gives a problem if it is seen to have used the user's tree instead. */
export async function attempt(request: ScratchRequest, setting: Setting): Promise<ScratchRun> {
  const { project, root, folder } = setting;
  const watchers = placeWatchers(join(folder, 'watch'), project, root);
  const { check, environment } = redirectCheck(request.check, apartFrom(project, setting), setting, watchers);
  const start = (env: NodeJS.ProcessEnv): Promise<FinishedRun> =>
    observe({ ...request, check }, { ...setting, environment: env });
  // A daemon that setup starts is for the checks.
  const run = await (check.id === SETUP_ID ? start(environment) : endingDaemons(environment, start));

  const read = watchers.trespass();
  if (read) return { problem: `it read ${relative(project, read)} from the working tree, not from the checkout` };
  const unwatched = 'env' in check && PYTHON_TESTS.test(run.output) && !existsSync(watchers.started);
  if (unwatched && (await pythonLeadsHome(setting, environmentFor(check, { root, environment }))))
    return { problem: 'Python has an editable install of the working tree, and the command sets PYTHONPATH aside' };
  return run;
}
