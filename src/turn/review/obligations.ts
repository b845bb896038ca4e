import type { Contract } from '../../contract/model.js';
import { readPlanLines } from '../../contract/plan-sections.js';
import { oneLine } from '../../system/text.js';
import { isStatusHeading, withoutStatus } from './status-notes.js';

/** Something that the change can violate. */
export interface Obligation {
  /** `step-1`, `anti-goal-2`, `criterion-1` */
  id: string;
  kind: 'step' | 'anti-goal' | 'criterion';
  text: string;
  /** Where it is written, which is where an omission is reported. */
  path: string;
  line: number;
}

export interface ContractFile {
  path: string;
  /** What a person is known to have written, if anything, and then the current text. */
  versions: string[];
}

interface Step {
  text: string;
  line: number;
}

function stepsIn(markdown: string): Step[] {
  const rows = markdown.split('\n');
  const headings = rows.flatMap((row, index) => (/^\s*#/.test(row) ? [index + 1] : []));
  const steps: Step[] = [];
  for (const { section, fence, starts, text, line } of readPlanLines(markdown).lines) {
    if (section !== 'steps' || fence) continue;
    if (isStatusHeading(rows[(headings.findLast((heading) => heading < line) ?? 0) - 1] ?? '')) continue;
    const open = starts || text.startsWith('|') ? undefined : steps.at(-1);
    // A remark on a line of its own runs to the end of the step.
    if (open) open.text += withoutStatus(text) ? ` ${text}` : ' <!--';
    else if (!/^(>|[\s|:-]*$)/.test(text)) steps.push({ text, line });
  }
  return steps;
}

/** The first version of each text stands, so that words added to it later do not reach the reviewer. */
function firstVersions<T extends { text: string }>(versions: T[][]): T[] {
  const kept: T[] = [];
  for (const version of versions) {
    const earlier = kept.map(({ text }) => text);
    for (const item of version) {
      const text = withoutStatus(oneLine(item.text));
      const isKnown = earlier.some((other) => text.startsWith(other)) || kept.some((other) => other.text === text);
      if (text && !isKnown) kept.push({ ...item, text });
    }
  }
  return kept;
}

function placeOf(text: string, files: readonly ContractFile[]): { path: string; line: number } | undefined {
  for (const { path, versions } of files.toReversed()) {
    const rows = versions.at(-1)?.split('\n') ?? [];
    const index = rows.findIndex((row) => row.includes(text.slice(0, 40)));
    if (index >= 0) return { path, line: index + 1 };
  }
  return undefined;
}

const isPlan = ({ path }: ContractFile): boolean => /\.(md|markdown)$/i.test(path);

/** The goal as the task's plan first had it, without what was written under it since. */
export function goalOf({ goal }: Contract, files: readonly ContractFile[]): string | undefined {
  const task = files.at(-1);
  const { lines } = readPlanLines((task && isPlan(task) && task.versions[0]) || '');
  const first = lines.filter(({ section, fence }) => section === 'goal' && !fence).map(({ text }) => text);
  return withoutStatus(oneLine(first.join(' ') || goal || '')) || undefined;
}

/** The steps, anti-goals and criteria. A contract that has none is held to its goal. */
export function obligationsOf({ goal, antiGoals, criteria }: Contract, files: readonly ContractFile[]): Obligation[] {
  const steps = files
    .filter(isPlan)
    .flatMap(({ path, versions }) => firstVersions(versions.map(stepsIn)).map((step) => ({ ...step, path })));
  const original = files.map(({ versions }) => oneLine(versions[0] ?? '')).join('\n');
  const isOriginal = ({ text }: { text: string }): boolean => original.includes(oneLine(text));
  const located = (items: { text: string; line?: number }[]): Omit<Obligation, 'id' | 'kind'>[] =>
    firstVersions([items.filter(isOriginal), items.filter((item) => !isOriginal(item))]).map((item) => ({
      path: files.at(-1)?.path ?? '',
      line: 1,
      ...item,
    }));
  const numbered = (kind: Obligation['kind'], items: Omit<Obligation, 'id' | 'kind'>[]): Obligation[] =>
    items.map((item, index) => ({ ...item, ...placeOf(item.text, files), id: `${kind}-${index + 1}`, kind }));
  const all = [
    ...numbered('step', steps),
    ...numbered('anti-goal', located(antiGoals.map((text) => ({ text })))),
    ...numbered('criterion', located(criteria.map(({ observe, line = 1 }) => ({ text: observe, line })))),
  ];
  return all.length > 0 || !goal ? all : numbered('criterion', located([{ text: goal }]));
}

/** Whether an obligation's words name a file, by its path or by its name alone. */
export function namesFile({ text }: Pick<Obligation, 'text'>, path: string): boolean {
  const words = text.split(/[\s,;`"']+/).map((word) => word.replaceAll(/^(\.\/|[(*])+|[).:*]+$/g, ''));
  return words.some((word) => /[./]/.test(word) && (word === path || path.endsWith(`/${word}`)));
}
