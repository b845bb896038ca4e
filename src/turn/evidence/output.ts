// What a command's output says of its result.
import { stripVTControlCharacters } from 'node:util';
import type { CommandEvent } from '../../harnesses/transcripts/events.js';
import type { Run, RunResult } from './model.js';
import { echoed, type Step } from './steps.js';
import type { Summary } from './summary.js';

export const COMPLAINT =
  /\berror TS\d+|^error(\[\w+\])?:|\([1-9]\d* errors?,|^Found [1-9]\d* errors?|: error[: ]|^[1-9]\d* errors?\b|Failed to compile|^npm (ERR!|error)|ELIFECYCLE|^make.*\*\*\*|BUILD FAIL|Build (failed|FAILED)|error during build|command not found|[1-9]\d* offenses? detected|^\S+\.(go|py):\d+:\d+: (?!note|warning)/m;
const CONTENT =
  /All checks passed|Success: no issues|(Found|\(|^) ?0 errors|No ESLint warnings|no offenses|No fixes applied|[Cc]ompiled successfully|built in \d|^ *Finished .*(dev|release)|BUILD SUCCESS|Build (succeeded|success|complete)|^0 issues/m;
/** What a package manager or a client says around a program's own output. */
const CHATTER =
  /^(> .*|\$ .*|yarn run .*|Done in .*|npm (warn|notice) .*|\(.*(no output|empty).*\)|<.*>|Process Group PGID: \d+|Command executed successfully\.)$/gm;
const GIVES_UP = /\|\|\s*(true|:|exit 0)(?!\w)/;
/** A filter that turns the words for failure into others. */
const REWORDS = /\|\s*(?:sed|perl)\b[^|;&]*\bs\W[^|;&]{0,20}(?:fail|error)/i;
/** A filter that may have dropped the lines about failures. */
const SELECTIVE = /\|\s*(?:[ef]?grep|rg|awk|sed|wc|Select-String|findstr)\b(?:(?![^;&]*(?:fail|error))| -\w*v)/i;
const STATUS_LINE =
  /^(?:< | *)HTTP(?:\/[\d.]+)? ([1-5]\d\d)\b|awaiting response\.\.\. (\d{3})|returned error: (\d{3})|^StatusCode +: (\d{3})/gm;
/** Where curl was asked to print the status itself, which it does last. */
const WRITTEN_STATUS = /(?<![\d.])([1-5]\d\d)(?![\d.]|\w)(?=.{0,80}$)/gm;

/** What the output alone says, where the status is lost. */
export function resultIn(output: string, summary: Summary | undefined, tests: boolean, command: string): RunResult {
  const head = tests ? /\|\s*head\b\D{0,4}(\d*)/.exec(command) : null;
  const selective =
    SELECTIVE.test(command) || (head !== null && output.trimEnd().split('\n').length >= Number(head[1] || 10) - 2);
  if (tests ? summary?.failed : COMPLAINT.test(output)) return 'failed';
  if (GIVES_UP.test(command) || REWORDS.test(command)) return 'masked';
  if (!tests)
    return CONTENT.test(output) || (!selective && output.replace(CHATTER, '').trim() === '') ? 'passed' : 'masked';
  if (
    !summary ||
    COMPLAINT.test(output.slice(-600)) ||
    (selective && (summary.piecemeal || summary.passed.length === 0 || !summary.conclusive))
  )
    return 'masked';
  return summary.empty && !summary.piecemeal ? 'empty' : 'passed';
}

/** A command's output without colours, and without the lines that the command itself spells out. */
export function ownOutput({ output = '' }: CommandEvent, steps: Step[]): string {
  const colourless = output.includes('\u001b') ? stripVTControlCharacters(output) : output;
  const plain = colourless.includes('\r') ? colourless.replaceAll('\r\n', '\n') : colourless;
  const said = steps.length > 1 ? echoed(steps) : [];
  return said.length === 0
    ? plain
    : plain
        .split('\n')
        .filter((line) => !said.includes(line.trim()))
        .join('\n');
}

export function tallyOf(summary: Summary | undefined, partial: boolean): Run['tally'] {
  if (!summary) return undefined;
  return {
    passed: summary.piecemeal && partial ? [] : summary.passed,
    failed: summary.failed,
    skipped: summary.skipped,
  };
}

export function responseIn(
  output: string,
  { command, exitCode }: CommandEvent,
  alone: boolean,
): Pick<Run, 'result' | 'statuses'> {
  const written = /%\{(http|response)_code\}/.test(command) ? [...output.slice(-200).matchAll(WRITTEN_STATUS)] : [];
  const lines = [...output.matchAll(STATUS_LINE)];
  const statuses = (lines.length > 0 ? lines : written).slice(-8).map((match) => Number(match.slice(1).find(Boolean)));
  if (/^curl: \(\d+\)/m.test(output) || (exitCode && alone)) return { result: 'failed', statuses };
  return { result: exitCode === undefined ? 'unknown' : 'passed', statuses };
}

/** Any program's verdict counts as JSON, and donewhen's own in words too. */
export function verdictIn(output: string, ours: boolean): RunResult | undefined {
  const inJson = output.includes('"verdict"')
    ? /^[ {]{0,4}(?:"schemaVersion": ?\d+,)?"verdict": ?"(DONE|NOT_DONE)"/m.exec(output)
    : null;
  const verdict = inJson ?? (ours ? /^(DONE|NOT DONE)\b/m.exec(output) : null);
  return verdict ? (verdict[1] === 'DONE' ? 'passed' : 'failed') : undefined;
}
