import * as z from 'zod/mini';
import { about, checkSchema, duration, text, texts, variables } from './check-schema.js';
import { inheritedName } from './fields.js';

const level = z.enum(['block', 'review', 'off']);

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
  verify: about('The checks, run in this order.', z.array(checkSchema)),
  setup: about('The command that prepares a clean checkout.', texts),
  timeout: about('The time-out of the checks in this file that name none.', duration),
  env: about('Variables for setup and for every check in this file.', variables),
  inherit_env: about(
    'Variables that verify passes on from outside, besides a small baseline.',
    z.union([z.array(inheritedName), inheritedName]),
  ),
  changes: about(
    'Which files may change.',
    z.strictObject({
      frozen: about('Existing files here may not change; new ones are welcome.', texts),
      forbidden: about('Nothing here may change or appear.', texts),
      only: about('Nothing outside may change.', texts),
      behaviour: about("For a refactor: what the base's tests passed, they must still pass.", z.literal('unchanged')),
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
  turn: about(
    'The wording judge.',
    z.strictObject({
      mode: about('Shadow, the default, only logs.', z.enum(['off', 'shadow', 'controlled'])),
      backend: about('What judges. Default: offline.', z.enum(['offline', 'system-one', 'agent'])),
      agent: about('For the agent back end: a client, or a command. Default: the first one installed.', z.string()),
      spec: about('A spec file to use in place of the built-in one.', z.string()),
      model: about("The back end's model.", z.string()),
      base_url: about(
        'For System One: the server, without /v1.',
        z.string().check(z.regex(/^https?:\/\/\S+$/i, 'must be an http or https URL')),
      ),
      timeout: about('How long one call to a model may take.', duration),
    }),
  ),
  proofs: about(
    'Running the tests on other versions of the code.',
    z.strictObject({ budget: about('How long the proofs of one stop may take. Default: 60s.', duration) }),
  ),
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
