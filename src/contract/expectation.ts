import { messageOf } from '../system/errors.js';
import { type CheckEntry, type ExpectationMap, toList } from './check-schema.js';
import type { CommandExpectation, OutputExpectation } from './model.js';

const STREAMS = ['stdout', 'stderr'] as const;
const TESTS = ['contains', 'equals', 'matches'] as const;

const EXIT = /^exits?(?:\s+(?:code|with))?\s+(\d+(?:\s*(?:,|or)\s*\d+)*)/i;
const OUTPUT =
  /^(stdout|stderr)\s+(contains|equals|matches)\s+(?:["“]((?:\\.|[^"”\\])*)["”]|'([^']*)'|`([^`]*)`|\/((?:\\.|[^/\\])*)\/)/i;
const PASSED = /^(\d+)\s+passed/i;

function readSentence(sentence: string, into: CommandExpectation): boolean {
  let rest = sentence.trim();
  do {
    const exit = EXIT.exec(rest);
    const output = OUTPUT.exec(rest);
    const passed = PASSED.exec(rest);
    if (exit) into.exit.push(...(exit[1]?.match(/\d+/g) ?? []).map(Number));
    if (passed) into.passed = Number(passed[1]);
    if (output) {
      const [, stream = '', test = '', quoted, ...raw] = output;
      const value = quoted?.replaceAll('\\"', '"') ?? raw.find((text) => text !== undefined);
      into.output.push({ stream: stream.toLowerCase(), test: test.toLowerCase(), value } as OutputExpectation);
    }
    const read = exit ?? output ?? passed;
    if (!read) return false;
    rest = rest.slice(read[0].length).replace(/^[\s,;.]*(and\s+)?/i, '');
  } while (rest !== '');
  return true;
}

function readMap(map: ExpectationMap, into: CommandExpectation): void {
  into.exit.push(...[map.exit ?? []].flat());
  into.passed = map.passed;
  for (const stream of STREAMS) {
    for (const test of TESTS) {
      into.output.push(...toList(map[`${stream}_${test}`]).map((value) => ({ stream, test, value })));
    }
  }
}

function mistakeIn({ stream, test, value }: OutputExpectation): string | undefined {
  if (value === '' && test !== 'equals') return `"${stream} ${test}" with empty text is always true.`;
  try {
    if (test === 'matches') new RegExp(value, 'm');
    return undefined;
  } catch (error) {
    return `${messageOf(error)}.`;
  }
}

export function readExpectation(
  written: CheckEntry['expect'],
  complain: (message: string) => void,
): CommandExpectation {
  const expectation: CommandExpectation = { exit: [], output: [] };
  if (typeof written === 'object' && !Array.isArray(written)) {
    readMap(written, expectation);
    const foreign = Object.keys(written).find((key) => !/^(exit|passed|std(out|err)_\w+)$/.test(key));
    if (foreign) complain(`"${foreign}" does not apply to a command. Use exit, stdout_contains and the like.`);
  } else {
    for (const sentence of toList(written)) {
      if (readSentence(sentence, expectation)) continue;
      complain(
        `cannot read the expectation "${sentence}". Write exit 0, or stdout or stderr with contains, equals or matches and text in quotes: stdout contains "ok".`,
      );
    }
  }
  for (const mistake of expectation.output.map(mistakeIn)) if (mistake) complain(mistake);
  if (expectation.exit.some((code) => code > 255)) complain('an exit code must be at most 255.');
  return { ...expectation, exit: expectation.exit.length > 0 ? expectation.exit : [0] };
}
