import { readExpectation } from './expectation.js';
import type { Command, CommandExpectation } from './model.js';
import type { PlanLine } from './plan-sections.js';

const CODE_SPAN = /(`+)(.+?)\1(?!`)/y;
const CONNECTOR = /[\s,;&+]*(?:(?:and|then)\b[\s,]*)*(?=`)/iy;

/** The first command in backticks, and those joined to it by "and", "then" or a comma. */
function spannedCommands(text: string): string[] {
  const commands: string[] = [];
  CODE_SPAN.lastIndex = Math.max(0, text.indexOf('`'));
  for (let span = CODE_SPAN.exec(text); span; span = CODE_SPAN.exec(text)) {
    commands.push(span[2]?.trim() ?? '');
    CONNECTOR.lastIndex = CODE_SPAN.lastIndex;
    if (!CONNECTOR.test(text)) break;
    CODE_SPAN.lastIndex = CONNECTOR.lastIndex;
  }
  return commands.filter(Boolean);
}

/** Every line of a script must succeed, not only the last. */
function scriptOf(written: string[]): Command[] {
  const joined = written
    .map((line) => line.replace(/^\s*\$ /, ''))
    .join('\n')
    .replaceAll(/\\\n|(?<=&&|\|) *\n/g, ' ');
  const lines = joined.split('\n');
  const [first, second] = lines.filter((line) => !/^\s*(#|$)/.test(line));
  if (!second) return first ? [first.trim()] : [];
  // `sh -e` lets the left side of && fail.
  const isChain = (line: string): boolean =>
    /^[^#]*&&/.test(line) && !/^\s|\b(if|elif|while|until|for|do|then|case)\b|<</.test(line);
  return [['sh', '-ec', lines.map((line) => (isChain(line) ? `{ ${line}\n} || exit` : line)).join('\n')]];
}

/** The commands of a "Finish line:": on its line, in a list below it, or in a code block below it. */
export function finishCommands(value: string, below: PlanLine[]): Command[] {
  const fence = value.includes('`') ? undefined : below[0]?.fence;
  if (fence) return scriptOf(below.filter((line) => line.fence === fence).map((line) => line.text));
  const listed = below.slice(
    0,
    Math.max(
      0,
      [...below, undefined].findIndex((line) => !line?.text.startsWith('`') || line.fence),
    ),
  );
  return [value, ...listed.map((line) => line.text)].flatMap(spannedCommands);
}

const QUOTED = /["“][^"”]+["”]|`[^`]+`|'[^']+'/.source;
const OUTPUT = new RegExp(
  `\\bstd(?:out|err)\\s+(?:contains|equals|matches)\\s+(?:${QUOTED}|/(?:\\\\.|[^/\\\\])+/)|(?<!\\b(?:never|not?)\\s)\\bprints\\s+(?:${QUOTED})`,
  'gi',
);
const EXIT = /\bexit(?:s|ing)?(?:\s+with)?(?:\s+(?:code|status))?:?\s+`?(\d+(?:\s+or\s+\d+)*)/gi;
const PASSED = /\b([1-9]\d*)\s+(?:tests?\s+)?pass(?:ed|ing)?\b/gi;
/** A clause about how things stand before the work. */
const BEFOREHAND =
  /\b(today|currently|before|until|without|initially|on main|on the base|for now|right now|at present|otherwise|if|when)\b/i;

/** The parts of an "Expected:" sentence that a program can check. */
export function expectationIn(prose: string, complain: (message: string) => void): CommandExpectation {
  const output = prose.match(OUTPUT) ?? [];
  const clauses = prose.replaceAll(OUTPUT, '').split(/[,;.()\n]|\b(?:and|but|then)\b/i);
  const stated = (pattern: RegExp, what: string): string[] => {
    const valuesIn = (parts: string[]): string[] => [
      ...new Set(parts.flatMap((part) => [...part.matchAll(pattern)].map((match) => match[1] ?? ''))),
    ];
    const values = valuesIn(clauses.filter((clause) => !BEFOREHAND.test(clause)));
    if (values.length > 1)
      complain(`"Expected:" gives more than one ${what} (${values.join(', ')}). Keep only the one that means done.`);
    return values;
  };
  const sentences = [
    ...stated(EXIT, 'exit code').map((codes) => `exit ${codes}`),
    ...stated(PASSED, 'count').map((count) => `${count} passed`),
    ...output.map((said) => said.replace(/^prints/i, 'stdout contains')),
  ];
  return readExpectation(sentences, complain);
}
