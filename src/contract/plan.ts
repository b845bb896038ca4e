import { DonewhenError } from '../system/errors.js';
import { describeCommand } from './describe.js';
import { type CommandCheck, type Contract, DEFAULT_TIMEOUT_MS, emptyContract } from './model.js';
import { expectationIn, finishCommands } from './plan-finish-line.js';
import { type PlanLine, readPlanLines, type Section } from './plan-sections.js';

const FIELD =
  /^(finish[\s-]*lines?(?:\s+command)?|expected(?:\s+(?:result|output))?|written\s+before\s+(?:the\s+)?code|new)(?:\s*#?\d+)?(?:\s*\([^)]*\))?\s*:\s*(.*)$/i;

/** A labelled line, with the lines under it up to the next label or heading. */
interface Field extends PlanLine {
  /** The label's first letter. */
  key: string;
  value: string;
  below: PlanLine[];
}

function fieldsIn(lines: PlanLine[]): Field[] {
  const fields: Field[] = [];
  for (const line of lines) {
    const [, label, value = ''] = (!line.fence && FIELD.exec(line.text)) || [];
    if (label) fields.push({ ...line, key: label.charAt(0).toLowerCase(), value, below: [] });
    else if (fields.at(-1)?.heading === line.heading) fields.at(-1)?.below.push(line);
  }
  return fields;
}

function pathsIn(step: string): string[] {
  const words = step.replaceAll(/`[^`]*`/g, ' ').split(/[\s,;]+/);
  const spans = [...step.matchAll(/`([^`]+)`/g)].map((span) => span[1] ?? '');
  const tidy = words.map((word) => word.replace(/^(\*\*(?=\w)|[("'[])+|((?<=\w)\*\*|[)"'\].:!?])+$/g, ''));
  return [...spans, ...tidy]
    .map((word) => word.replace(/:\d+(-\d+)?$/, '').replaceAll('\\', '/'))
    .filter(
      (word) =>
        /^[^<>:]*(\/|\.[a-z*]\w*$|^[A-Z]\w+file$)[^<>:]*$/i.test(word) && !/^(e\.g|i\.e|and\/or|\/)$/.test(word),
    )
    .map((path) => (path.includes('/') ? path : `**/${path}`));
}

function items(lines: PlanLine[], section: Section): string[] {
  const found: string[] = [];
  for (const { text, starts } of lines.filter((line) => line.section === section && !line.fence)) {
    found.push(starts || found.length === 0 ? text : `${found.pop()} ${text}`);
  }
  return found;
}

function additionsIn(value: string): string[] {
  if (/^(none|no|nothing|n\/a)\b/i.test(value.replace(/^\W+/, ''))) return [];
  const quoted = [...value.matchAll(/`([^`\s]+)`/g)].map((span) => span[1] ?? '');
  if (quoted.length > 0) return quoted;
  const parts = value.replaceAll(/\([^()]*\)/g, '').split(/[,;]|\band\b/);
  return parts.flatMap((part) => /^[@\w](?:[\w@/.:-]*\w)?/.exec(part.trim())?.[0] ?? []);
}

/** Reads a Markdown plan: a goal, finish lines, file-level steps, anti-goals and new dependencies. */
export function readPlan(markdown: string, file: string): Contract {
  const { title, lines } = readPlanLines(markdown);
  const contract = emptyContract();
  const fail = (line: number, message: string): never => {
    throw new DonewhenError([{ file, line, message }]);
  };
  const goal = items(lines, 'goal').join(' ') || title;
  /** The checks of the latest finish line, which the fields after it describe. */
  let latest: { checks: CommandCheck[]; heading?: number } = { checks: [] };

  for (const { key, value, below, line, section, heading } of fieldsIn(lines)) {
    if (key === 'f') {
      const checks = finishCommands(value, below).map((run, index): CommandCheck => {
        const number = contract.checks.length + index + 1;
        const defaults = {
          timeoutMs: DEFAULT_TIMEOUT_MS,
          parallel: false,
          ignores: [],
          outputs: [],
          failsBefore: false,
        };
        const id = number > 1 ? `finish-line-${number}` : 'finish-line';
        return { ...defaults, id, kind: 'command', run, env: {}, expect: { exit: [0], output: [] }, line };
      });
      const [first] = checks;
      if (!first) return fail(line, 'the finish line has no command. Put it in backticks: Finish line: `npm test`');
      const observe = `${checks.map(({ run }) => describeCommand(run)).join(' and ')} exits 0`;
      contract.checks.push(...checks);
      contract.criteria.push({ id: first.id, observe, checks: checks.map(({ id }) => id), line });
      latest = { checks, heading };
    } else if (key === 'n' && section === 'dependencies') {
      contract.dependencies.planned = (value ? [value] : items(below, section)).flatMap(additionsIn);
    } else if (key === 'w') {
      for (const check of latest.checks) check.failsBefore = /^\W*(yes|true)\b/i.test(value);
    } else if (key === 'e' && heading === latest.heading) {
      const prose = [value, ...below.filter((next) => !next.fence && (!value || !next.starts)).map(({ text }) => text)]
        .join('\n')
        .trim();
      // After several commands, it is about the last.
      Object.assign(latest.checks.at(-1) ?? {}, { expect: expectationIn(prose, (message) => fail(line, message)) });
      Object.assign(contract.criteria.at(-1) ?? {}, prose && { observe: prose });
    }
  }
  if (contract.checks.length === 0) {
    const line = lines.find(({ section }) => section === 'done')?.line ?? 1;
    fail(line, 'the plan has no finish line. Under "## Done when", add: Finish line: `the command that proves it`');
  }
  if (/^\W*none\b/i.test(items(lines, 'dependencies')[0] ?? '')) contract.dependencies.planned ??= [];

  const planned = [...new Set(items(lines, 'steps').flatMap(pathsIn))];
  if (planned.length > 0) contract.changes.planned = [planned];
  return { ...contract, goal, antiGoals: items(lines, 'antiGoals'), outOfScope: items(lines, 'outOfScope') };
}
