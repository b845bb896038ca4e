import { at, entriesOf, findAll, listOf, stringsOf, textAt } from '../formats/data.js';
import { bracketed, quotedStrings, withoutComments } from '../formats/lines.js';
import { REACH } from '../shell/dry-run.js';
import type { Step } from '../tasks/task.js';
import type { CiFormat } from './job.js';

const SHELL = { errexit: true, pipefail: true };
const AZURE_TASKS: Record<string, string> = {
  DotNetCoreCLI: 'dotnet',
  Maven: 'mvn',
  Gradle: 'gradle',
  Npm: 'npm',
  Go: 'go',
};

/** The command that one of Azure's tasks or templates amounts to. */
function taskScript(owner: unknown): string | undefined {
  const name = (textAt(owner, 'task') ?? textAt(owner, 'template'))?.replace(/@.*/, '');
  if (!name || at(owner, 'inputs', 'script')) return undefined;
  const keys = ['command', 'customCommand', 'goals', 'tasks', 'projects', 'arguments', 'options'];
  const words = stringsOf(keys.map((key) => at(owner, 'inputs', key))).filter((word) => !/^custom$|\*/.test(word));
  if (AZURE_TASKS[name]) return [AZURE_TASKS[name], ...words].join(' ');
  return /^(Use|Publish|Cache|Download)|Tool|Install/.test(name) ? '' : `uses ${name}`;
}

function stepsIn(data: unknown, inherited: Partial<Step>): Step[] {
  return listOf(data).flatMap((owner) => {
    const off = [at(owner, 'enabled'), at(owner, 'condition')].some((value) => String(value) === 'false');
    const step = {
      ...inherited,
      ...(textAt(owner, 'trigger') === 'manual' && { reach: REACH.rarely }),
      ...(off && { reach: REACH.never }),
      ...((at(owner, 'continueOnError') ?? at(owner, 'soft_fail')) === true && { tolerated: true }),
    };
    const task = taskScript(owner);
    if (task !== undefined) return [{ ...step, script: task }];
    return entriesOf(owner).flatMap(([key, value]) => {
      const scripts = /^(script|test_script|run|commands?|bash|pwsh)$/.test(key) ? stringsOf(value) : [];
      return [...scripts.map((script) => ({ ...step, script })), ...stepsIn(value, step)];
    });
  });
}

/** Azure Pipelines, Travis, Bitbucket, Buildkite and AppVeyor: their commands, without their job graphs. */
export const others: CiFormat = {
  files: /^(azure-pipelines|\.travis|bitbucket-pipelines|\.buildkite\/pipeline|\.?appveyor)\.ya?ml$/,
  jobs: (data) => [{ name: 'pipeline', steps: stepsIn(data, SHELL) }],
};

export const circleci: CiFormat = {
  files: /^\.circleci\/config\.ya?ml$/,
  jobs(data) {
    const listed = findAll(at(data, 'workflows'), 'jobs').flatMap((job) => textAt(job) ?? entriesOf(job)[0]?.[0] ?? []);
    const own = entriesOf(at(data, 'jobs')).filter(([name]) => listed.length === 0 || listed.includes(name));
    const fromOrbs = listed.filter((name) => name.includes('/')).map((name) => ({ run: `uses ${name}` }));
    return [{ name: 'pipeline', steps: stepsIn([at(data, 'commands'), own.map(([, job]) => job), fromOrbs], SHELL) }];
  },
};

function jenkinsSteps(text: string): Step[] {
  const blocks = (head: RegExp): { from: number; to: number; rest: string }[] =>
    [...text.matchAll(head)].map(({ 0: start, index: from }) => {
      const to = from + start.length + bracketed(text, from + start.length - 1).length;
      return { from, to, rest: text.slice(to + 1) };
    });
  const tolerant = [
    ...blocks(/\b(warnError\(.*\)|catchError\(.*buildResult:\s*.(SUCCESS|UNSTABLE).*\))\s*\{/g),
    ...blocks(/\btry\s*\{/g).filter(({ rest }) => /^\s*catch\b[^{]*\{(?![^}]*(throw|error|FAILURE))/.test(rest)),
  ];
  const off = blocks(/\bstage\(.*\)\s*\{(?=\s*when\s*\{\s*expression\s*\{\s*(return )?false)/g);
  return [...text.matchAll(/\b(?:sh|bat)\b([^'"\n]*)(?:('{3}|"{3})([\s\S]*?)\2|(.*))/g)].map((call) => {
    const [line, , , long, short = ''] = call;
    const within = ({ from, to }: { from: number; to: number }): boolean => from < call.index && call.index < to;
    const unread = /returnStatus:\s*true/.test(line) && /\n\s*$/.test(text.slice(0, call.index));
    return {
      script: long ?? quotedStrings(short)[0] ?? '',
      errexit: true,
      tolerated: unread || tolerant.some(within),
      reach: off.some(within) ? REACH.never : REACH.always,
    };
  });
}

export const jenkins: CiFormat = {
  files: /^Jenkinsfile$/,
  parse: (text) => withoutComments(text, 'slash'),
  jobs: (text) => [{ name: 'pipeline', steps: jenkinsSteps(String(text)) }],
};
