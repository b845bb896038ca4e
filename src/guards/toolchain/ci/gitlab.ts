import { at, entriesOf, isRecord, listOf, stringsOf, textAt } from '../formats/data.js';
import { REACH } from '../shell/dry-run.js';
import { type CiFormat, environmentOf } from './job.js';

const MAX_NESTING = 10;

function withTemplates(job: unknown, pipeline: unknown, depth = 0): Record<string, unknown> {
  const parents = depth < MAX_NESTING ? stringsOf(at(job, 'extends')).slice(0, 4) : [];
  return Object.assign({}, ...parents.map((name) => withTemplates(at(pipeline, name), pipeline, depth + 1)), job);
}

/** `!reference [.setup, script]` is read as a list that starts with a template's name. */
function scriptLines(script: unknown, pipeline: unknown): string[] {
  const referenced = (item: unknown): unknown => (Array.isArray(item) && at(pipeline, ...stringsOf(item))) || item;
  return stringsOf([referenced(script)].flat().map(referenced));
}

function whenReach(owner: unknown): number {
  const when = textAt(owner, 'when');
  return when === 'never' || when === 'on_failure' ? REACH.never : when === 'manual' ? REACH.rarely : REACH.always;
}

function ruleReach(rule: unknown): number {
  const condition = textAt(rule, 'if') ?? '';
  if (/merge_request|"push"|CI_MERGE_REQUEST|^\$CI_COMMIT_BRANCH$|^$/.test(condition)) {
    return at(rule, 'changes') ? REACH.usually : REACH.always;
  }
  return /BRANCH|REF_NAME/.test(condition) ? REACH.usually : REACH.rarely;
}

function reachOf(owner: unknown): number {
  const rules = listOf(at(owner, 'rules'));
  // The first rule that matches decides, so nothing after an unconditional one counts.
  const last = rules.findIndex((rule) => isRecord(rule) && !rule.if && !rule.changes && !rule.exists);
  const reaches = rules
    .slice(0, last < 0 ? undefined : last + 1)
    .map((rule) => Math.min(whenReach(rule), ruleReach(rule)));
  const only = stringsOf(at(owner, 'only', 'refs') ?? at(owner, 'only'));
  const excepted = stringsOf(at(owner, 'except', 'refs') ?? at(owner, 'except'));
  const onlyReach = only.map((ref) =>
    /^(merge_requests|branches|pushes)$/.test(ref)
      ? REACH.always
      : /^(main|master|develop)$/.test(ref)
        ? REACH.usually
        : REACH.rarely,
  );
  return Math.min(
    whenReach(owner),
    excepted.includes('branches') ? REACH.rarely : excepted.includes('merge_requests') ? REACH.usually : REACH.always,
    ...[reaches, onlyReach].flatMap((some) => (some.length > 0 ? Math.max(...some) : [])),
  );
}

export const gitlab: CiFormat = {
  files: /^(\.gitlab-ci|\.gitlab\/ci\/.+)\.ya?ml$/,
  jobs: (pipeline) =>
    entriesOf(pipeline)
      .filter(([name, job]) => !name.startsWith('.') && name !== 'default' && isRecord(job))
      .map(([name, own]) => {
        const job = withTemplates(own, pipeline);
        const allowed = [job, ...listOf(job.rules)].map((owner) => at(owner, 'allow_failure'));
        const step = {
          script: [...scriptLines(job.before_script, pipeline), ...scriptLines(job.script, pipeline)].join('\n'),
          errexit: true,
          pipefail: true,
          tolerated: allowed.some((one) => one === true || listOf(at(one, 'exit_codes')).includes(1)),
          reach: Math.min(reachOf(job), reachOf(at(pipeline, 'workflow'))),
          env: environmentOf(at(pipeline, 'variables'), job.variables),
        };
        const afterwards = { script: scriptLines(job.after_script, pipeline).join('\n'), tolerated: true };
        const elsewhere = { script: !job.script && (job.extends || job.trigger) ? `uses ${name}` : '' };
        return { name, steps: [step, afterwards, elsewhere] };
      }),
};
