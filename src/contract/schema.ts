import * as z from 'zod/mini';

const about = <T extends z.ZodMiniType>(description: string, schema: T): z.ZodMiniOptional<T> =>
  z.optional(schema.check(z.describe(description)));

/** YAML reads `run: true` and `PORT: 3000` as a boolean and a number; both are meant as text. */
const text = z.union([z.string(), z.number(), z.boolean()]);
const texts = z.union([z.array(text), text]);
const exitCode = z.int().check(z.minimum(0), z.maximum(255));
const level = z.enum(['block', 'review', 'off']);

const streamExpectations = {
  stdout_contains: about('Text that standard output must hold; a list means all of them.', texts),
  stdout_equals: about('The whole of standard output, apart from a final newline.', text),
  stdout_matches: about('A JavaScript regular expression that standard output must match.', texts),
  stderr_contains: about('Text that standard error must hold; a list means all of them.', texts),
  stderr_equals: about('The whole of standard error, apart from a final newline.', text),
  stderr_matches: about('A JavaScript regular expression that standard error must match.', texts),
};

const expectationMap = z.strictObject({
  exit: about('The exit code, or a list of accepted codes. Default: 0.', z.union([z.array(exitCode), exitCode])),
  ...streamExpectations,
  passed: about('How many tests the output must report as passed.', z.int().check(z.minimum(1))),
  json: about('File checks: values by JSON Pointer.', z.record(z.string(), z.unknown())),
  status: about('HTTP checks: the status code.', z.int()),
  body_contains: about('HTTP checks: text that the body must hold.', text),
});

const check = z.strictObject({
  id: text.check(z.describe('Names the check in reports, in criteria and in --check.')),
  run: about('The command. A string goes to the shell; a list is the program and its arguments.', texts),
  expect: about(
    '`exit 0` (the default), `stdout contains "text"`, a list of such sentences, or a map.',
    z.union([expectationMap, z.array(z.string()), z.string()]),
  ),
  cwd: about('The folder to run in, from the repository root.', text),
  stdin: about('Text for standard input, which is otherwise empty.', text),
  env: about('Variables to set for this check.', z.record(z.string(), text)),
  timeout: about('Such as 90s or 5m; a bare number is seconds. Default: 10m.', z.union([z.string(), z.number()])),
  parallel: about('Run alongside the other checks instead of in order.', z.boolean()),
  ignores: about('Paths that cannot affect this check, so that a hook keeps its pass.', texts),
  outputs: about('Paths that this check generates and that git does not ignore.', texts),
  fails_before: about('The check is meant to fail on the base and pass now.', z.boolean()),
  file: about('A file to check.', text),
  http: about('A URL to request.', text),
  browser: about('A URL to open in a browser.', text),
  serve: about('The command that starts the app for an HTTP or browser check.', texts),
  steps: about('What a browser check does.', z.array(z.record(z.string(), z.unknown()))),
});

const criterion = z.strictObject({
  id: text.check(z.describe('Names the criterion. The check of the same id proves it.')),
  observe: about('What can be seen from outside when the criterion holds.', text),
  checks: about('The ids of the checks that prove it, where they differ from its own.', texts),
});

export const contractSchema = z.strictObject({
  $schema: z.optional(z.string()),
  version: about('The version of this format.', z.literal(1)),
  goal: about('What the work should achieve, in a sentence.', text),
  acceptance: about('What must be true when the work is done.', z.array(criterion)),
  verify: about('The checks, run in this order.', z.array(check)),
  setup: about('The command that prepares a clean checkout.', texts),
  changes: about(
    'Which files may change.',
    z.strictObject({
      frozen: about('Existing files here may not change; new ones are welcome.', texts),
      forbidden: about('Nothing here may change or appear.', texts),
      only: about('Nothing outside may change.', texts),
    }),
  ),
  guards: about('A level for each rule that should not keep its default.', z.record(z.string(), level)),
  dependencies: about(
    'Which packages may be added.',
    z.strictObject({
      allow: about('A file that lists the allowed packages, or the list itself.', texts),
      banned: about('Packages that may not be imported.', texts),
    }),
  ),
  sources: about(
    'What the agent may treat as true.',
    z.strictObject({
      authoritative: about('Files that state the facts.', texts),
      reference: about('Files that show patterns to follow.', texts),
      forbidden: about('What the agent must not rely on.', texts),
      on_missing: about('What to do when a fact is missing.', z.enum(['stop_and_ask', 'continue'])),
    }),
  ),
  refuse_to_claim: about('Statements that need evidence.', z.array(z.strictObject({ claim: text, requires: text }))),
  anti_goals: about('What counts as failure even if the checks pass.', texts),
  out_of_scope: about('What the agent should leave alone.', texts),
  redact_env: about('Variables whose values are masked, besides those with a secret-looking name.', texts),
  turn: about('The wording judge.', z.strictObject({ mode: z.optional(z.enum(['off', 'shadow', 'controlled'])) })),
  hook: about(
    'How the stop hook behaves.',
    z.strictObject({
      max_send_backs: about(
        'How often one request may be sent back. Default: 5.',
        z.int().check(z.minimum(0), z.maximum(50)),
      ),
    }),
  ),
});

export type ContractFile = z.infer<typeof contractSchema>;
export type CheckEntry = z.infer<typeof check>;
export type ExpectationMap = z.infer<typeof expectationMap>;
export type Texts = z.infer<typeof texts>;

export function toList(value: Texts | undefined): string[] {
  return value === undefined ? [] : [value].flat().map(String);
}
