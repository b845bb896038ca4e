import { at, entriesOf, listOf, stringsOf } from '../formats/data.js';
import { REACH } from '../shell/dry-run.js';
import type { Step } from '../tasks/task.js';
import { github } from './github.js';
import { gitlab } from './gitlab.js';
import type { CiFormat } from './job.js';

function stepsIn(data: unknown, inherited: Partial<Step>): Step[] {
  return listOf(data).flatMap((owner) => {
    const off = at(owner, 'enabled') === false || at(owner, 'condition') === false;
    const step = {
      ...inherited,
      ...(off && { reach: REACH.never }),
      ...(at(owner, 'continueOnError') === true && { tolerated: true }),
    };
    return entriesOf(owner).flatMap(([key, value]) => {
      const scripts = /^(script|test_script|run|commands?|bash)$/.test(key) ? stringsOf(value) : [];
      return [...scripts.map((script) => ({ ...step, script })), ...stepsIn(value, step)];
    });
  });
}

/** CircleCI, Azure Pipelines, Travis, Bitbucket, Buildkite and AppVeyor: their commands, without their job graphs. */
const others: CiFormat = {
  files: /^(\.circleci\/config|azure-pipelines|\.travis|bitbucket-pipelines|\.buildkite\/pipeline|\.?appveyor)\.ya?ml$/,
  jobs: (data) => [{ name: 'pipeline', steps: stepsIn(data, { errexit: true, pipefail: true }) }],
};

const FORMATS: readonly CiFormat[] = [github, gitlab, others];

export function ciFormatOf(path: string): CiFormat | undefined {
  return FORMATS.find(({ files }) => files.test(path));
}
