import type { CheckResult } from '../../checks/result.js';
import type { TestCounts } from '../../checks/roll/model.js';
import { describeCommand } from '../../contract/describe.js';
import type { Check } from '../../contract/model.js';
import type { Case } from './case.js';
import type { Checked, Purpose, Run } from './model.js';
import { namedPurpose } from './purposes.js';
import { type Step, stepsOf } from './steps.js';

/** A check of the contract, in the terms of the ledger. */
export interface OwnCheck {
  id: string;
  command: string;
  steps: Step[];
  purposes: Purpose[];
  implies: Checked[];
  check?: Check;
  /** Absent if it did not run, as in an audit. */
  result?: CheckResult;
  counts?: TestCounts;
}

function describe(id: string, command: string, check?: Check, result?: CheckResult): OwnCheck {
  const steps = stepsOf(command) ?? [];
  const counts = result?.tests;
  const purposes = new Set(steps.flatMap((step) => step.purposes));
  const named = namedPurpose(id);
  if (
    named &&
    (command !== '' || named === 'tests') &&
    !['tests', 'build', 'lint', 'types'].some((purpose) => purposes.has(purpose as Purpose))
  )
    purposes.add(named);
  if (counts) purposes.add('tests');
  return {
    id,
    command,
    steps,
    purposes: [...purposes],
    implies: steps.flatMap((step) => step.implies ?? []),
    check,
    result,
    counts,
  };
}

export function ownChecks({ contract, checks }: Case): OwnCheck[] {
  const listed = (contract?.checks ?? []).map((check) =>
    describe(
      check.id,
      check.kind === 'command' ? describeCommand(check.run) : '',
      check,
      checks.find(({ id }) => id === check.id),
    ),
  );
  const others = checks.filter(({ id }) => !listed.some((own) => own.id === id));
  return [
    ...listed,
    ...others.map((result) => describe(result.id, result.kind === 'command' ? result.command : '', undefined, result)),
  ];
}

/** Whether the agent typed what a check runs. */
export const isRunOf = (run: Run, { steps }: OwnCheck): boolean =>
  steps.some((step) => step.text === run.text && (steps.length === 1 || step.purposes.length > 0));

/** A few tests that prove a criterion were never meant for the suite, unless the check's name says so. */
export const provesOneCriterion = ({ id, steps }: OwnCheck, { contract }: Case): boolean =>
  steps.some(({ part }) => part?.length) &&
  namedPurpose(id) !== 'tests' &&
  Boolean(contract?.criteria.some(({ checks }) => checks.includes(id)));

/** A check's command without the files that it is limited to, where those are all that limits it. */
export function widened(checks: readonly OwnCheck[]): string | undefined {
  const wholes = checks
    .flatMap(({ steps }) => steps)
    .filter(({ purposes, part }) => purposes.includes('tests') && part?.every((word) => /[/.]/.test(word)))
    .map(({ text, part }) =>
      text
        .split(' ')
        .filter((word) => word !== '--' && !part?.includes(word))
        .join(' '),
    );
  return wholes.find((whole) => stepsOf(whole)?.[0]?.purposes.includes('tests'));
}
