import { at, entriesOf, isRecord, listOf, stringsOf, textAt } from '../formats/data.js';
import { REACH } from '../shell/dry-run.js';
import { shellFlags } from '../shell/machine.js';
import type { Step } from '../tasks/task.js';
import { type CiFormat, environmentOf, type Trigger } from './job.js';

/** Actions that are a check in themselves, with the program that they run. */
const CHECK_ACTIONS: [RegExp, string][] = [
  [/golangci-lint-action/, 'golangci-lint run'],
  [/^pre-commit\//, 'pre-commit run'],
  [/ruff-action/, 'ruff check'],
  [/^psf\/black/, 'black --check'],
  [/clippy/, 'cargo clippy'],
  [/pyright-action/, 'pyright'],
  [/^cypress-io\//, 'cypress run'],
  [/^actions-rs\/cargo/, 'cargo'],
  [/gradle-build-action/, 'gradle'],
];
const DELIVERY = /^(?!.*(docs|preview|pages|cov|report|result))(.*[_-])?(deploy|publish|release)/i;
const MAX_LEGS = 20;
const PREPARATION = /^actions\/|setup|install|cache|toolchain|upload|download|codecov|coveralls|harden|pre-commit-ci/i;

function bare(expression: unknown): string {
  return String(expression)
    .replace(/\$\{\{|\}\}/g, '')
    .trim();
}

function clauseReach(clause: string): number {
  if (/^(false|0|null|''|!true|!always\(\)|failure\(\)|cancelled\(\))$/.test(clause)) return REACH.never;
  const [, text, number, operator, otherText, otherNumber] =
    /^(?:'([^']*)'|(\d+))\s*([=!]=)\s*(?:'([^']*)'|(\d+))$/.exec(clause) ?? [];
  if (operator)
    return ((text ?? number) === (otherText ?? otherNumber)) === (operator === '==') ? REACH.always : REACH.never;
  if (
    /event_name\s*==\s*'(?!push|pull_request|merge_group)|^contains\(.*(message|label|title)|^(vars|env)\.\w+\s*==/.test(
      clause,
    )
  ) {
    return REACH.rarely;
  }
  // What runs only on one branch, or never on a pull request, gates no change.
  if (/^github\.((ref|ref_name|head_ref|actor)\s*==\s*'|event_name\s*!=\s*'pull_request')/.test(clause))
    return REACH.rarely;
  // A matrix condition picks a leg of the same job; the others keep forks, drafts and bots from running it twice.
  const harmless =
    /^(true|always\(\)|success\(\)|!\s*cancelled\(\))$|matrix\.|runner\.os|repository|\.draft|head\.repo|skip.ci|ci.skip/;
  return harmless.test(clause) ? REACH.always : REACH.usually;
}

function reachOf(condition: unknown): number {
  if (condition === undefined) return REACH.always;
  const alternatives = bare(condition).split('||');
  const clausesOf = (text: string): string[] =>
    text.split('&&').map((clause) => clause.trim().replace(/^\(+([^()]*)\)*$/, '$1'));
  return Math.max(...alternatives.map((text) => Math.min(...clausesOf(text).map(clauseReach))));
}

function actionScript(owner: unknown): string {
  const action = textAt(owner, 'uses')?.replace(/@.*/, '') ?? '';
  const program = CHECK_ACTIONS.find(([name]) => name.test(action))?.[1];
  const inputs = ['command', 'run', 'args', 'arguments'].map((key) => textAt(owner, 'with', key) ?? '');
  if (program) return [program, ...inputs].join(' ');
  if (inputs[0] || inputs[1]) return inputs.join(' ');
  return PREPARATION.test(action) ? '' : `uses ${action}`;
}

function stepOf(step: unknown, job: unknown, workflow: unknown): Step {
  const setting = (key: string): string | undefined =>
    textAt(step, key) ?? textAt(job, 'defaults', 'run', key) ?? textAt(workflow, 'defaults', 'run', key);
  const shell = setting('shell') ?? 'sh';
  const env = environmentOf(at(workflow, 'env'), at(job, 'env'), at(step, 'env'));
  // A later step may look at the outcome and fail in its place.
  const inspected = JSON.stringify(job).includes(`steps.${textAt(step, 'id')}.outcome`);
  const script = (textAt(step, 'run') ?? actionScript(step)).replace(/\$\{\{(.*?)\}\}/g, (_, expression: string) => {
    const known = /^\s*env\.(\w+)\s*$/.exec(expression)?.[1];
    return (known && env[known]?.replace(/\$\{\{.*/, '$EXPRESSION')) || '$EXPRESSION';
  });
  return {
    script: /^(python|node)/.test(shell) ? '' : script,
    ...(shell.includes('{0}') ? shellFlags(shell.split(' ')) : { errexit: true, pipefail: shell !== 'sh' }),
    tolerated: !inspected && [step, job].some((owner) => /^true$|^github\./.test(bare(at(owner, 'continue-on-error')))),
    reach: Math.min(reachOf(at(step, 'if')), reachOf(at(job, 'if'))),
    folder: setting('working-directory'),
    env,
  };
}

/** A step once for each value of a matrix key that it names. */
function legsOf(step: unknown, job: unknown): unknown[] {
  const text = JSON.stringify(step);
  const key = /matrix\.([\w-]+)(?![\w.-])/.exec(text)?.[1];
  const matrix = at(job, 'strategy', 'matrix');
  const values = listOf([matrix, ...listOf(at(matrix, 'include'))].map((owner) => at(owner, key ?? '') ?? []));
  const plain = values.map(String).filter((value) => /^[\w ./:=,-]+$/.test(value));
  if (plain.length === 0 || plain.length < values.length) return [step];
  const [inText, inCondition] = [
    new RegExp(`\\$\\{\\{\\s*matrix\\.${key}\\s*\\}\\}`, 'g'),
    new RegExp(`matrix\\.${key}(?=\\s*[=!]=)`, 'g'),
  ];
  return [...new Set(plain)]
    .slice(0, MAX_LEGS)
    .map((value) => JSON.parse(text.replace(inText, value).replace(inCondition, `'${value}'`)));
}

function filterOf(filters: unknown, key: string): string[] | undefined {
  const ignored = stringsOf(at(filters, `${key}-ignore`)).map((pattern) => `!${pattern}`);
  return at(filters, key) ? stringsOf(at(filters, key)) : ignored.length > 0 ? ['**', ...ignored] : undefined;
}

function triggersOf(on: unknown): Trigger[] {
  const events = isRecord(on) ? entriesOf(on) : stringsOf(on).map((event): [string, unknown] => [event, null]);
  return events.flatMap(([name, filters]) => {
    if (name === 'workflow_call') return [{ event: 'push' }, { event: 'pull_request' }];
    const event = name.replace(/^(pull_request_target|merge_group)$/, 'pull_request');
    const types = stringsOf(at(filters, 'types'));
    const branches = filterOf(filters, 'branches');
    const onCommits = types.length === 0 || types.some((type) => /opened|synchronize|checks_requested/.test(type));
    if (!/^(push|pull_request)$/.test(event) || !onCommits || (at(filters, 'tags') && !branches)) return [];
    return [{ event, branches, paths: filterOf(filters, 'paths') }];
  });
}

function systemsOf(job: unknown): string[] {
  const legs = entriesOf(at(job, 'strategy', 'matrix')).filter(([key]) => key !== 'exclude');
  return [
    ...new Set(
      JSON.stringify([at(job, 'runs-on'), legs])
        .toLowerCase()
        .match(/windows|macos/g),
    ),
  ];
}

function awaited(name: string, workflow: unknown, found = new Set<string>()): Set<string> {
  const job = at(workflow, 'jobs', name);
  const regardless =
    /always\(\)|!\s*cancelled\(\)/.test(bare(at(job, 'if'))) && !/\.result|failure\(|needs\)/.test(JSON.stringify(job));
  for (const need of regardless ? [] : stringsOf(at(job, 'needs'))) {
    if (!found.has(need)) awaited(need, workflow, found.add(need));
  }
  return found;
}

export const github: CiFormat = {
  files: /^\.(github|gitea|forgejo)\/(workflows\/[^/]+|actions\/.+\/action)\.ya?ml$/,
  jobs(workflow) {
    const composite = at(workflow, 'runs');
    const jobs = composite ? [['action', composite] as const] : entriesOf(at(workflow, 'jobs'));
    const deliveries = jobs.flatMap(([name]) => (DELIVERY.test(name) ? { name, needs: awaited(name, workflow) } : []));
    return jobs.map(([name, job]) => ({
      name,
      deliveries: Object.fromEntries(deliveries.map((one) => [one.name, one.name === name || one.needs.has(name)])),
      systems: systemsOf(job),
      triggers: composite ? undefined : triggersOf(at(workflow, 'on')),
      steps: listOf(at(job, 'steps') ?? job)
        .flatMap((step) => legsOf(step, job))
        .map((step) => stepOf(step, job, workflow)),
    }));
  },
};
