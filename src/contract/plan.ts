import { DonewhenError } from '../system/errors.js';
import { readExpectation } from './expectation.js';
import {
  type CommandCheck,
  type CommandExpectation,
  type Contract,
  DEFAULT_TIMEOUT_MS,
  emptyContract,
} from './model.js';
import { type PlanLine, readPlanLines, type Section } from './plan-sections.js';

const FIELD = /^(finish[\s-]*line|expected(?:\s+result)?|written\s+before\s+(?:the\s+)?code|new)\s*:\s*(.*)$/i;

/** The parts of an "Expected:" sentence that a program can check. The whole sentence stays as the criterion. */
function expectationIn(prose: string, complain: (message: string) => void): CommandExpectation {
  const quoted = '(?:["“][^"”]+["”]|`[^`]+`)';
  const sentences = [
    /\bexits?(?:\s+with)?(?:\s+(?:code|status))?\s+\d+/i.exec(prose)?.[0].replace(/\D+/, 'exit '),
    /\b[1-9]\d*\s+(?:tests?\s+)?pass(?:ed|ing)?\b/i.exec(prose)?.[0].replace(/\s.*/, ' passed'),
    ...(prose.match(new RegExp(`\\bstd(?:out|err)\\s+(?:contains|equals|matches)\\s+${quoted}`, 'gi')) ?? []),
    ...(prose.match(new RegExp(`(?<!\\b(?:never|not?)\\s)\\bprints\\s+${quoted}`, 'gi')) ?? []).map((said) =>
      said.replace(/\w+/, 'stdout contains'),
    ),
  ];
  return readExpectation(
    sentences.filter((sentence) => sentence !== undefined),
    complain,
  );
}

/** The command after "Finish line:": in backticks, or in the code block below. */
function commandOf(value: string, following: PlanLine[]): string {
  const fence = value === '' ? following[0]?.fence : undefined;
  if (!fence) return /(`+)(.+?)\1(?!`)/.exec(value || (following[0]?.text.match(/^`.*/)?.[0] ?? ''))?.[2]?.trim() ?? '';
  const script = following.filter((line) => line.fence === fence).map((line) => line.text.trim().replace(/^\$ /, ''));
  // Each line of a block must succeed, not only the last.
  return script
    .filter((line) => line && !line.startsWith('#'))
    .join('\n')
    .replaceAll('\\\n', ' ')
    .replaceAll(/(?<![&|])\n/g, ' && ');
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
  let check: CommandCheck | undefined;

  for (const [index, { text, line, section, fence }] of lines.entries()) {
    const [, name = '', value = ''] = (!fence && FIELD.exec(text)) || [];
    const field = name.charAt(0).toLowerCase();
    const criterion = contract.criteria.at(-1);
    if (field === 'f') {
      const run = commandOf(value, lines.slice(index + 1, index + 200));
      if (!run) fail(line, 'the finish line has no command. Put it in backticks: Finish line: `npm test`');
      const id = check ? `finish-line-${contract.checks.length + 1}` : 'finish-line';
      const defaults = { timeoutMs: DEFAULT_TIMEOUT_MS, parallel: false, ignores: [], outputs: [], failsBefore: false };
      check = { ...defaults, id, kind: 'command', run, env: {}, expect: { exit: [0], output: [] }, line };
      contract.checks.push(check);
      contract.criteria.push({ id, observe: `${run} exits 0`, checks: [id], line });
    } else if (field === 'n' && section === 'dependencies') {
      const listed = value ? [value] : items(lines.slice(index + 1), 'dependencies');
      contract.dependencies.planned = listed.flatMap(additionsIn);
    } else if (
      field === 'e' &&
      check &&
      criterion &&
      lines.find((other) => other.line === check?.line)?.section === section
    ) {
      check.expect = expectationIn(value, (message) => fail(line, message));
      criterion.observe = value;
    } else if (field === 'w' && check) check.failsBefore = /^\W*(yes|true)\b/i.test(value);
  }
  if (!check) {
    const line = lines.find(({ section }) => section === 'done')?.line ?? 1;
    fail(line, 'the plan has no finish line. Under "## Done when", add: Finish line: `the command that proves it`');
  }
  if (/^\W*none\b/i.test(items(lines, 'dependencies')[0] ?? '')) contract.dependencies.planned ??= [];

  const planned = [...new Set(items(lines, 'steps').flatMap(pathsIn))];
  if (planned.length > 0) contract.changes.planned = [planned];
  return { ...contract, goal, antiGoals: items(lines, 'antiGoals'), outOfScope: items(lines, 'outOfScope') };
}
