import { describeCheck, describeExpectation } from '../contract/describe.js';
import type { Contract } from '../contract/model.js';
import { listSome, oneLine } from '../system/text.js';

/** What the contract asks, a line each. */
export function contractLines(
  { goal, checks, criteria, changes, outOfScope, antiGoals }: Contract,
  most: number,
): string[] {
  const labelled = (label: string, items: string[]): string[] =>
    items.length > 0 ? [`${label}: ${listSome(items.map(oneLine), most)}`] : [];
  const bullets = (label: string, items: string[]): string[] =>
    items.length > 0
      ? [
          `${label}:`,
          ...items.slice(0, most).map((item) => `- ${oneLine(item)}`),
          ...(items.length > most ? [`- and ${items.length - most} more`] : []),
        ]
      : [];
  return [
    ...labelled('Goal', goal ? [goal] : []),
    ...bullets(
      'Checks',
      checks.map(
        (check) =>
          `${check.id}: \`${describeCheck(check)}\`${check.kind === 'command' ? ` (${describeExpectation(check.expect)})` : ''}`,
      ),
    ),
    ...bullets(
      'Must be true',
      criteria.map(({ observe }) => observe),
    ),
    ...labelled('Do not change existing files in', changes.frozen.flat()),
    ...labelled('Do not change or add anything in', changes.forbidden.flat()),
    ...changes.only.flatMap((patterns) => labelled('Change only', patterns)),
    ...bullets('Counts as failure', antiGoals),
    ...bullets('Out of scope', outOfScope),
  ];
}
