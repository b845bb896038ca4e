import type { CommandEvent } from '../../harnesses/transcripts/events.js';
import type { Checked, Purpose, Run, RunResult } from './model.js';
import { COMPLAINT, responseIn, resultIn, tallyOf, verdictIn } from './output.js';
import { type Step, stepsOf, VIEWER } from './steps.js';
import { type Summary, summaryOf } from './summary.js';

export type Outcome = Pick<Run, 'purposes' | 'implies' | 'result' | 'tally' | 'statuses'>;

const KILLED = [124, 130, 137, 143];

/** Inline code that holds the very summary that it prints. */
const SPELLS_SUMMARY = /\d (?:tests? )?pass|\bpass \d/;
const IDLE = /^(true|exit)$/;

const isChecked = (purpose: Purpose): purpose is Checked => /^(tests|build|lint|types)$/.test(purpose);

/** A package manager prints the script that it runs, which says more than the script's name. */
function scriptOf(step: Step, output: string): Step[] {
  if (!/^(npm|pnpm|yarn|bun)$/.test(step.words[0] ?? '') || !/^[>$] /m.test(output.slice(0, 1500))) return [];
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
  // A runner in watch mode is ended from outside after it has had its say.
  if (tests && summary && KILLED.includes(exitCode ?? 0))
    return summary.failed
      ? 'failed'
      : summary.conclusive && !summary.piecemeal && summary.passed.at(-1)
        ? 'passed'
        : 'masked';
  if (step.enforced && exitCode && others.length === 0) return summary?.empty ? 'empty' : 'failed';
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
  // A push that is refused after the tests is no failure of theirs.
  const own = later.some(({ words }) => words[0] === 'git') ? output.replaceAll(/^error: .*/gm, '') : output;
  const result = resultIn(own, summary, tests, command);
  const shared = steps.some(
    (other) =>
      other !== step && other.purposes.some((purpose) => isChecked(purpose) && (purpose === 'tests') === tests),
  );
  if (result === 'failed' && shared && !tests) return 'masked';
  return result === 'masked' && exitCode === undefined && step.enforced ? 'unknown' : result;
}

/** How one program of a command line went. */
export function outcomeOf(step: Step, steps: Step[], event: CommandEvent, output: string): Outcome {
  const { purposes, implies } = step;
  if (event.running) return { purposes, implies, result: 'running' };
  if (purposes.length === 0 && !event.exitCode && step.enforced)
    return { purposes, result: event.exitCode === 0 ? 'passed' : 'unknown' };
  if (purposes[0] === 'request') return { purposes, ...responseIn(output, event, steps.length === 1) };
  const verdict = purposes.length > 0 ? verdictIn(output, purposes[0] === 'verdict') : undefined;
  if (verdict) return { purposes: ['verdict'], result: verdict };

  const script = scriptOf(step, output);
  const named = purposes.includes('tests');
  const mayTest =
    (purposes.includes('general') || purposes[0] === 'program') &&
    !SPELLS_SUMMARY.test(step.text) &&
    !steps.some((other) => other.purposes.includes('tests'));
  const summary = named || mayTest ? summaryOf(output) : undefined;
  const tests = named || Boolean(summary?.passed.length);
  const hollow =
    script.length > 0
      ? script.every(({ words: [program = ''] }) => VIEWER.test(program) || IDLE.test(program))
      : step.words.includes('--if-present') && event.output?.trim() === '' && event.command === step.text;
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
