import { setTimeout as sleep } from 'node:timers/promises';
import type { CheckContext, Place } from '../checks/context.js';
import { apartFrom } from '../checks/environment.js';
import { type CheckResult, unverified } from '../checks/result.js';
import { resultOf, runCheck } from '../checks/run-check.js';
import { mostAtOnce, runChecks } from '../checks/scheduler.js';
import type { Check, Contract } from '../contract/model.js';
import { withEditablesMoved } from '../proofs/scratch/editable.js';
import { SETUP_ID, setupCheck } from '../proofs/scratch/setup.js';
import { type Alteration, type Checkout, CLOCK_TICK_MS } from '../repo/checkout.js';
import { withCheckouts } from '../repo/checkout-folder.js';
import type { Git } from '../repo/git.js';
import { pathMatcher } from '../system/globs.js';
import { endingDaemons } from '../system/process.js';
import { listSome } from '../system/text.js';

interface CleanRun {
  commit: string;
  checks: readonly Check[];
  contract: Pick<Contract, 'setup' | 'env'>;
  /** The `outputs` that the policy knows. A newly added check's exempt only itself. */
  outputs: string[][];
  /** For agent-done-check.json, a new file that git does not ignore is a change of the source, and PATH stays. */
  dropIn: boolean;
}

interface CleanResults {
  results: CheckResult[];
  setup?: CheckResult;
}

const needsFiles = (check: Check): boolean => check.kind !== 'file' && (check.kind !== 'http' || Boolean(check.serve));

/** One for each parallel check, and one for the rest unless they are all over by then. */
function checkoutsNeeded(checks: readonly Check[]): number {
  const parallel = checks.filter((check) => check.parallel).length;
  const overlaps = checks.some((check, index) => !check.parallel && checks[index - 1]?.parallel);
  return Math.min(mostAtOnce(), Math.max(1, parallel + Number(overlaps)));
}

function describeAlteration({ movedHead, ...paths }: Alteration, check: Check, run: CleanRun): string | undefined {
  const generated = [check.outputs, ...run.outputs].map(pathMatcher);
  const changed = paths.changed.filter((path) => !generated.some((matches) => matches(path)));
  if (movedHead) return 'moved HEAD';
  if (changed.length > 0) return `changed ${listSome(changed)}`;
  return run.dropIn && paths.created.length > 0 ? `created ${listSome(paths.created)}` : undefined;
}

/** A pass is about the commit only if the check left the commit's files alone. */
async function runIn(
  checkout: Checkout,
  check: Check,
  run: CleanRun,
  { redact, project, environment }: CheckContext,
  execute: (place: Place) => Promise<CheckResult>,
): Promise<CheckResult> {
  const { root } = checkout;
  checkout.restore();
  await sleep(CLOCK_TICK_MS);
  const inherited = run.dropIn
    ? environment
    : await withEditablesMoved(check, project, { root, environment: apartFrom(project, { root, environment }) });
  const start = (env: NodeJS.ProcessEnv): Promise<CheckResult> => execute({ root, environment: env });
  // A daemon that setup starts is for the checks. One that a check starts could answer, or write, for the next.
  const result = await (check.id === SETUP_ID ? start(inherited) : endingDaemons(inherited, start));
  const deed = describeAlteration(checkout.inspect(), check, run);
  if (!deed || result.status !== 'passed') return result;
  return { ...result, ...unverified('source-changed', redact(`passed, but it ${deed}, so not on this commit`)) };
}

async function runPooled(create: () => Checkout, run: CleanRun, context: CheckContext): Promise<CleanResults> {
  const users = run.checks.filter(needsFiles);
  if (users.length === 0) return { results: await runChecks(run.checks, context) };
  const first = create();
  const idle = [first];
  let setup: CheckResult | undefined;

  const isolate: CheckContext['isolate'] = async (check, execute) => {
    if (!needsFiles(check)) return execute({ root: context.root, environment: context.environment });
    const checkout = setup && setup.status !== 'passed' ? undefined : idle.pop();
    if (!checkout) return resultOf(check, unverified('setup-failed', 'not run, since setup did not pass'), context);
    return runIn(checkout, check, run, context, execute).finally(() => idle.push(checkout));
  };

  if (run.contract.setup) {
    setup = await runCheck(setupCheck(run.contract.setup, run.contract.env), { ...context, isolate });
    if (setup.status === 'passed') first.adopt(users.length > 1);
  }
  // All are made now: making one blocks this process, and a running check's clock would go on meanwhile.
  const wanted = setup && setup.status !== 'passed' ? 1 : checkoutsNeeded(users);
  while (idle.length < wanted && !context.signal?.aborted) {
    const checkout = create();
    if (setup) checkout.imitate(first);
    idle.unshift(checkout);
  }
  return { results: await runChecks(run.checks, { ...context, isolate }), setup };
}

/** Runs each check on exactly the commit and what setup made. Checkouts are restored between checks, not made anew. */
export function runInCleanCheckouts(git: Git, run: CleanRun, context: CheckContext): Promise<CleanResults> {
  return withCheckouts(git, run.commit, (create) =>
    endingDaemons(context.environment, (environment) => runPooled(create, run, { ...context, environment })),
  );
}
