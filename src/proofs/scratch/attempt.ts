import type { CheckContext } from '../../checks/context.js';
import { apartFrom } from '../../checks/environment.js';
import type { Roll } from '../../checks/roll/model.js';
import { runCheck } from '../../checks/run-check.js';
import { describeCheck } from '../../contract/describe.js';
import { lookUpFile } from '../../repo/file-lookup.js';
import type { Git } from '../../repo/git.js';
import { endingDaemons } from '../../system/process.js';
import type { Redact } from '../../system/redact.js';
import type { FinishedRun, ScratchRequest, ScratchRun } from './model.js';
import { redirectCheck, type Stage } from './redirect.js';
import { SETUP_ID } from './setup.js';
import { findTrespass } from './trespass.js';
import { placeWatchers } from './watchers.js';

/** A checkout that is ready for a check. */
export interface Setting extends Stage {
  git: Git;
  commit: string;
  environment: NodeJS.ProcessEnv;
  redact: Redact;
}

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

/** Runs a check in the checkout, and gives a problem if it is seen to have used the user's tree instead. */
export async function attempt(request: ScratchRequest, setting: Setting): Promise<ScratchRun> {
  const { project, root } = setting;
  const watchers = placeWatchers(setting);
  const { check, environment } = redirectCheck(request.check, apartFrom(project, setting), setting, watchers);
  const start = (env: NodeJS.ProcessEnv): Promise<FinishedRun> =>
    observe({ ...request, check }, { ...setting, environment: env });
  // A daemon that setup starts is for the checks.
  const run = await (check.id === SETUP_ID ? start(environment) : endingDaemons(environment, start));

  const problem = await findTrespass(
    { check, root, environment, watchers, output: run.output, signal: request.signal },
    setting,
  );
  return problem
    ? { problem }
    : { ...run, result: { ...run.result, command: setting.redact(describeCheck(request.check)) } };
}
