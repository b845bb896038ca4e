// Bandwise's spec format, version 1. Keys that have no bearing on a decision, such as `meta` and `savings`, are ignored.
import * as z from 'zod/mini';
import { parseJson } from '../../contract/json-document.js';
import { readContractText } from '../../contract/read.js';
import { type Complain, explainIssues, type KeyPath } from '../../contract/schema-errors.js';
import { DonewhenError, type Problem } from '../../system/errors.js';
import { suggest } from '../../system/nearest.js';
import { ACTIONS, BANDS, BUILT_IN_SPEC, type Condition, type Question, type Spec } from './spec.js';

const optional = z.optional;
const share = z.number().check(z.minimum(0), z.maximum(1));
const thresholds = z
  .object({ high: share, medium: share })
  .check(z.refine(({ high, medium }) => high >= medium, 'must not have "medium" above "high"'));
const action = z.object({ kind: z.enum(ACTIONS) });
const band = z.enum(BANDS);
const condition: z.ZodMiniType<Condition> = z.lazy(() =>
  z.strictObject({
    all: optional(z.array(condition)),
    any: optional(z.array(condition)),
    not: optional(condition),
    q: optional(z.string()),
    eq: optional(z.string()),
    neq: optional(z.string()),
    in: optional(z.array(z.string())),
    band: optional(z.union([band, z.array(band)])),
  }),
);
const question = z.object({
  type: z.enum(['choice']),
  instructions: z.json(),
  criteria: z
    .record(z.string(), z.json())
    .check(z.refine((options) => Object.keys(options).length >= 2, 'must have at least two options')),
});
const policy = z.object({
  gating: optional(z.boolean()),
  thresholds,
  perOption: optional(z.record(z.string(), thresholds)),
  actions: z.object({ high: action, medium: action, low: action }),
});
const input = z.object({
  required: optional(z.array(z.enum(['request', 'last_reply']))),
  properties: optional(z.record(z.string(), z.object({ maxLength: optional(z.int().check(z.minimum(1))) }))),
});
const schema = z.object({
  schemaVersion: z.literal(1),
  model: optional(z.string()),
  input: optional(z.object({ schema: input })),
  stages: z.array(z.object({ questions: z.record(z.string(), question) })),
  policies: z.record(z.string(), policy),
  routes: optional(z.array(z.object({ when: condition, output: z.string() }))),
  defaultRoute: optional(z.nullable(z.string())),
  onUnavailable: optional(z.enum(['review', 'fallback', 'escalate_to_llm'])),
});

function checkNames(names: (string | undefined)[], known: object, path: KeyPath, complain: Complain): void {
  for (const name of names)
    if (name !== undefined && !Object.hasOwn(known, name))
      complain(path, `"${name}" is not defined in this spec. ${suggest(name, Object.keys(known))}`);
}

function checkCondition(when: Condition, questions: Spec['questions'], path: KeyPath, complain: Complain): void {
  const { all = [], any = [], not, q, eq, neq, in: among = [] } = when;
  for (const part of [...all, ...any, ...(not ? [not] : [])]) checkCondition(part, questions, path, complain);
  if (q === undefined && (eq ?? neq ?? when.in ?? when.band)) complain(path, '"q" is missing.');
  checkNames([q], questions, path, complain);
  const criteria = questions[q ?? '']?.criteria;
  if (criteria) checkNames([eq, neq, ...among], criteria, path, complain);
}

function toSpec(file: z.infer<typeof schema>, complain: Complain): Spec {
  const questions: Record<string, Question> = {};
  for (const [id, { instructions, criteria }] of file.stages.flatMap((stage) => Object.entries(stage.questions))) {
    const rules = file.policies[id];
    if (!rules?.actions) {
      complain(['policies'], `the question "${id}" has no policy.`);
      continue;
    }
    const { gating = true, perOption = {} } = rules;
    const { high, medium, low } = rules.actions;
    checkNames(Object.keys(perOption), criteria, ['policies', id, 'perOption'], complain);
    const actions = { high: high.kind, medium: medium.kind, low: low.kind };
    questions[id] = { instructions, criteria, gating, thresholds: rules.thresholds, perOption, actions };
  }
  const main = BUILT_IN_SPEC.main in questions ? BUILT_IN_SPEC.main : Object.keys(questions)[0];
  if (main === undefined) complain(['stages'], 'there is no question to ask.');
  const { model, routes = [], defaultRoute = null, onUnavailable = 'review' } = file;
  for (const [at, { when }] of routes.entries()) checkCondition(when, questions, ['routes', at, 'when'], complain);
  const fields = file.input?.schema.properties ?? {};
  const limit = (field: keyof Spec['limits']): number => fields[field]?.maxLength ?? BUILT_IN_SPEC.limits[field];
  const limits = { request: limit('request'), last_reply: limit('last_reply') };
  const showsActivity = 'activity' in fields;
  return { model, limits, showsActivity, questions, main: main ?? '', routes, defaultRoute, onUnavailable };
}

/** Reads the spec at `path`, or throws its mistakes with their lines. `file` is its name in messages. */
export function readSpec(path: string, file: string): Spec {
  const text = readContractText(path, file);
  if (text === undefined) throw new DonewhenError([{ file, message: 'there is no such spec file.' }]);
  const { data, lineOf } = parseJson(text, file);
  const problems: Problem[] = [];
  const complain: Complain = (at, message) =>
    problems.push({ file, line: lineOf(at), message: message.replace(/^the contract/, 'a spec').trim() });
  const parsed = schema.safeParse(data, { reportInput: true });
  if (!parsed.success) explainIssues(schema, parsed.error.issues, complain);
  const spec = parsed.success ? toSpec(parsed.data, complain) : undefined;
  if (!spec || problems.length > 0) throw new DonewhenError(problems.slice(0, 20));
  return spec;
}
