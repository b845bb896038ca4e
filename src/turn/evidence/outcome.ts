import { stripVTControlCharacters } from 'node:util';
import type { CommandEvent } from '../../harnesses/transcripts/events.js';
import type { Checked, Purpose, Run, RunResult } from './model.js';
import { echoed, type Step, stepsOf, VIEWER } from './steps.js';
import { type Summary, summaryOf } from './summary.js';

export type Outcome = Pick<Run, 'purposes' | 'implies' | 'result' | 'tally' | 'statuses'>;

const COMPLAINT =
  /\berror TS\d+|^error(\[\w+\])?:|\([1-9]\d* errors?,|^Found [1-9]\d* errors?|: error[: ]|^[1-9]\d* errors?\b|Failed to compile|^npm (ERR!|error)|ELIFECYCLE|^make.*\*\*\*|BUILD FAIL|Build (failed|FAILED)|error during build|command not found|[1-9]\d* offenses? detected|^\S+\.(go|py):\d+:\d+: (?!note|warning)/m;
const CONTENT =
  /All checks passed|Success: no issues|(Found|\(|^) ?0 errors|No ESLint warnings|no offenses|No fixes applied|[Cc]ompiled successfully|built in \d|^\s*Finished .*(dev|release)|BUILD SUCCESS|Build (succeeded|success|complete)|^0 issues/m;
/** What a package manager or a client says around a program's own output. */
const CHATTER =
  /^(> .*|\$ .*|yarn run .*|Done in .*|npm (warn|notice) .*|\(.*(no output|empty).*\)|<.*>|Process Group PGID: \d+|Command executed successfully\.)$/gm;
const STATUS =
  /^(?:< |\s*)HTTP(?:\/[\d.]+)? (\d{3})\b|^(\d{3})$|\b(?:status|code|http)\w*["']?[:= ]+(\d{3})\b|response\.\.\. (\d{3})|[\s}>]([2-5]\d\d)\s*$(?![\s\S])/gim;
const GIVES_UP = /\|\|\s*(true|:|exit 0)(?!\w)/;
/** A filter that may have dropped the lines about failures. */
const SELECTIVE = /\|\s*(?:[ef]?grep|rg|awk|sed|wc|Select-String|findstr)\b(?:(?![^;&]*(?:fail|error))| -\w*v)/i;

const isChecked = (purpose: Purpose): purpose is Checked => /^(tests|build|lint|types)$/.test(purpose);

/** A package manager prints the script that it runs, which says more than the script's name. */
function scriptOf(step: Step, output: string): Step[] {
  if (!/^(npm|pnpm|yarn|bun)$/.test(step.words[0] ?? '')) return [];
  const lines = output.slice(0, 1500).matchAll(/^(?:> (?:\S+@\S* )?(\S+).*\n>|\$) (.+)/gm);
  const own = [...lines].filter(([, name]) => name === undefined || step.words.includes(name) || step.words[1] === 't');
  return own.flatMap(([, , script = '']) => stepsOf(script) ?? []);
}

function told({ tells }: Step, output: string): RunResult | undefined {
  if (!tells || tells.passed.length + tells.failed.length === 0) return undefined;
  const lines = new Set(output.split('\n').map((line) => line.trim()));
  if (tells.passed.some((line) => lines.has(line))) return 'passed';
  // On paper a failure is status 1.
  const failures = new Set([...lines].map((line) => line.replace(/\b[1-9]\d{0,2}\b/, '1')));
  return tells.failed.some((line) => lines.has(line) || failures.has(line)) ? 'failed' : undefined;
}

/** What the output alone says, where the status is lost. */
export function resultIn(output: string, summary: Summary | undefined, tests: boolean, command: string): RunResult {
  const selective = SELECTIVE.test(command) || (tests && /\|\s*head\b/.test(command));
  if (tests ? summary?.failed : COMPLAINT.test(output)) return 'failed';
  if (GIVES_UP.test(command)) return 'masked';
  if (!tests)
    return CONTENT.test(output) || (!selective && output.replace(CHATTER, '').trim() === '') ? 'passed' : 'masked';
  if (
    !summary ||
    COMPLAINT.test(output) ||
    (selective && (summary.piecemeal || summary.passed.length === 0 || !summary.conclusive))
  )
    return 'masked';
  return summary.empty && !summary.piecemeal ? 'empty' : 'passed';
}

function resultOf(
  step: Step,
  steps: Step[],
  event: CommandEvent,
  output: string,
  summary: Summary | undefined,
  tests: boolean,
): RunResult {
  const { exitCode, command } = event;
  const others = steps.filter((other) => other !== step && other.enforced && !VIEWER.test(other.words[0] ?? ''));
  const later = steps.slice(steps.indexOf(step) + 1);
  const said = step.enforced && exitCode === 0 ? 'passed' : told(step, event.output ?? '');
  // A script can lose a status too.
  if (said === 'passed' && tests) return summary?.endsBadly ? 'failed' : summary?.empty ? 'empty' : said;
  if (said) return said;
  if (step.enforced && exitCode && others.length === 0) return 'failed';
  if (event.output === undefined) return exitCode === undefined && step.enforced ? 'unknown' : 'masked';
  const [log] = step.writes;
  if (log && !later.some(({ words }) => words.includes(log))) return 'masked';
  if (step.enforced && exitCode && !tests) {
    // Any part of a chain may be the one that failed, unless the tests at its end were reached.
    const reached = later.some(({ purposes }) => purposes.includes('tests')) && summaryOf(output);
    const alone = others.every(
      ({ purposes }) => !purposes.some((purpose) => purpose !== 'tests' && isChecked(purpose)),
    );
    return reached ? 'passed' : alone && COMPLAINT.test(output) ? 'failed' : 'masked';
  }
  const result = resultIn(output, summary, tests, command);
  const shared = steps.some(
    (other) =>
      other !== step && other.purposes.some((purpose) => isChecked(purpose) && (purpose === 'tests') === tests),
  );
  if (result === 'failed' && shared && !tests) return 'masked';
  return result === 'masked' && exitCode === undefined && step.enforced ? 'unknown' : result;
}

/** A command's output without colours, and without the lines that the command itself spells out. */
export function ownOutput({ output = '' }: CommandEvent, steps: Step[]): string {
  const plain = (output.includes('\u001b') ? stripVTControlCharacters(output) : output).replaceAll('\r\n', '\n');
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

/** How one program of a command line went. */
export function outcomeOf(step: Step, steps: Step[], event: CommandEvent, output: string): Outcome {
  const { purposes, implies } = step;
  if (event.running) return { purposes, implies, result: 'running' };
  if (purposes.includes('request')) {
    const statuses = [...output.matchAll(STATUS)].slice(0, 8).map((match) => Number(match.slice(1).find(Boolean)));
    const result =
      /^curl: \(\d+\)/m.test(output) || (event.exitCode && steps.length === 1)
        ? 'failed'
        : event.exitCode === undefined
          ? 'unknown'
          : 'passed';
    return { purposes, result, statuses: statuses.filter((status) => status < 600) };
  }
  const verdict =
    /^\s*"verdict": ?"(DONE|NOT_DONE)"/m.exec(output) ??
    (purposes[0] === 'verdict' ? /^(DONE|NOT DONE)\b/m.exec(output) : null);
  if (verdict && purposes.length > 0)
    return { purposes: ['verdict'], result: verdict[1] === 'DONE' ? 'passed' : 'failed' };

  const script = scriptOf(step, output);
  const named = purposes.includes('tests');
  const mayTest =
    (purposes.includes('general') || purposes[0] === 'program') &&
    !steps.some((other) => other.purposes.includes('tests'));
  const summary = named || mayTest ? summaryOf(output) : undefined;
  const tests = named || Boolean(summary?.passed.length);
  const hollow = script.length > 0 && script.every(({ words }) => VIEWER.test(words[0] ?? ''));
  const result = resultOf(step, steps, event, output, summary, tests);
  const inner = script
    .filter(({ enforced }) => enforced)
    .flatMap((part) => [...part.purposes, ...(part.implies ?? [])]);
  return {
    purposes: tests && !named ? [...purposes, 'tests'] : purposes,
    implies: inner.length > 0 ? [...new Set([...(implies ?? []), ...inner.filter(isChecked)])] : implies,
    result: hollow && result === 'passed' ? 'empty' : result,
    tally: tests ? tallyOf(summary, Boolean(event.cut) || !step.enforced) : undefined,
  };
}
