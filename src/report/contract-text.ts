import { describeCheck, describeExpectation } from '../contract/describe.js';
import type { Check, Contract } from '../contract/model.js';
import { listSome, oneLine } from '../system/text.js';

const labelledList = (label: string, items: string[], most: number): string[] =>
  items.length > 0 ? [`${label}: ${listSome(items.map(oneLine), most)}`] : [];

/** Paths and prose alike are passed on as they are written. */
export function sourceLines(sources: Contract['sources'] | undefined, most: number): string[] {
  if (!sources) return [];
  return [
    ...labelledList('Authoritative sources, to read first and take as the truth', sources.authoritative, most),
    ...labelledList('Reference sources, patterns to follow and not rules', sources.reference, most),
    ...labelledList('Forbidden sources, not to be read or relied on', sources.forbidden, most),
    ...(sources.onMissing === 'stop_and_ask'
      ? ['If a source is missing or lacks a fact that you need, stop and ask. Do not guess.']
      : []),
  ];
}

function checkLine(check: Check): string {
  const terms = [
    ...(check.kind === 'command' ? [describeExpectation(check.expect)] : []),
    ...(check.failsBefore ? ['must fail on the code as it was'] : []),
  ];
  return `${check.id}: \`${describeCheck(check)}\`${terms.length > 0 ? ` (${terms.join('; ')})` : ''}`;
}

/** What the contract asks, a line each. */
export function contractLines(
  { goal, checks, criteria, changes, sources, refusedClaims, outOfScope, antiGoals }: Contract,
  most: number,
): string[] {
  const labelled = (label: string, items: string[]): string[] => labelledList(label, items, most);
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
    ...bullets('Checks', checks.map(checkLine)),
    ...bullets(
      'Must be true',
      criteria.map(({ observe }) => observe),
    ),
    ...labelled('Do not change existing files in', changes.frozen.flat()),
    ...labelled('Do not change or add anything in', changes.forbidden.flat()),
    ...changes.only.flatMap((patterns) => labelled('Change only', patterns)),
    ...sourceLines(sources, most),
    ...bullets(
      'Do not claim without evidence',
      refusedClaims.map(({ claim, requires }) => `"${claim}" needs ${requires}`),
    ),
    ...bullets('Counts as failure', antiGoals),
    ...bullets('Out of scope', outOfScope),
  ];
}
