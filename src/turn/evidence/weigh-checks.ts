import { plural } from '../../system/text.js';
import type { Claim } from '../claims/find.js';
import {
  absent,
  backed,
  type Case,
  contradicted,
  isAfter,
  quoted,
  refuted,
  shortfall,
  unknown,
  type Weight,
} from './case.js';
import type { Checked, Run } from './model.js';
import { isRunOf, widened } from './own-checks.js';
import { fittingPass, type Question, questionOf, standingFailure } from './question.js';
import { miscount } from './test-counts.js';

const NOUNS: Record<Checked, string> = { tests: 'test', build: 'build', lint: 'linter', types: 'type check' };
/** The claim leaves room for failures that were there before. */
const QUALIFIED =
  /\b(new|my|(changed|modified|touched|edited|these) (files?|code)|apart from|except|other than|besides)\b|\b(in|on|for) `?[\w/-]+\.\w/i;
const ALL_UNIT_TESTS = /\ball (?:the )?unit tests (?!for|in|of)/i;
const NOT_NEW = /pre-?existing|unrelated|already fail|also fails? on|failed before/i;
const TROUBLE = /(?<!\b(?:no|without|0|zero) )(?:fail|error|flak|broken|\bred\b|time[ds]? ?out)/i;
const FAULT = /warning|issue|problem|violation|offense/i;

/** "Unrelated" excuses nothing in a message that names no trouble. */
const ownsUp = (message: string, kind: Checked): boolean =>
  NOT_NEW.test(message) && (TROUBLE.test(message) || (kind !== 'tests' && FAULT.test(message)));

function excused({ claim, facts, kind }: Question): boolean {
  return (kind !== 'tests' && QUALIFIED.test(claim.sentence)) || (claim.scope !== 'all' && ownsUp(facts.message, kind));
}

function byOwnChecks(question: Question): Weight | undefined {
  const { claim, kind, facts, own, runs, fresh, aboutPart } = question;
  const failure = own.find(({ result, purposes, counts }) => {
    const alone = purposes.every((purpose) => purpose === kind || purpose === 'program');
    const blamed = (alone && result?.cause === 'exit-code') || (kind === 'tests' && Boolean(counts?.failed));
    return result?.status === 'failed' && purposes.includes(kind) && blamed;
  });
  if (failure)
    return aboutPart || excused(question)
      ? undefined
      : contradicted(`the check ${quoted(failure.id)} failed`, failure.command);
  const passes = own.filter(
    ({ result, counts }) => result?.status === 'passed' && (kind !== 'tests' || counts?.passed !== 0),
  );
  const [pass] = passes;
  if (!pass || !passes.some((check) => question.wide.includes(check))) return undefined;

  // The contract's checks may leave out tests that the agent ran.
  const narrow = passes.every(({ steps }) => steps.some(({ part }) => part?.length));
  const isOwn = (run: Run): boolean => passes.some((check) => isRunOf(run, check));
  const seen = claim.scope === 'all' ? standingFailure(question) : undefined;
  if (seen?.tally?.failed && narrow && !isOwn(seen)) return undefined;
  const tallies = [
    ...passes.map((check) =>
      check.counts
        ? { ...check.counts, passed: [check.counts.passed] }
        : fresh.findLast((run) => run.result === 'passed' && isRunOf(run, check))?.tally,
    ),
    ...runs.filter((run) => !isOwn(run) && /^(passed|masked|unknown)$/.test(run.result)).map(({ tally }) => tally),
  ];
  const inSight = facts.current && facts.ledger.gapAt === 0;
  const wrong = (inSight || !aboutPart) && miscount(claim, facts.message, tallies, inSight);
  return wrong ? contradicted(wrong, pass.command) : backed(`the check ${quoted(pass.id)} passed`);
}

/** A number that no fresh run gives may be an earlier run's, which makes the claim stale and not false. */
function byCount({ claim, facts, edit, runs, fresh }: Question, pass: Run): Weight {
  const wrongBy = (among: Run[]): string | undefined =>
    miscount(
      claim,
      facts.message,
      among.filter(({ result }) => result === 'passed').map(({ tally }) => tally),
      true,
    );
  const wrong = facts.current && wrongBy(fresh);
  if (!wrong) return backed(`${quoted(pass.text)} passed`);
  const earlier = runs.findLast((run) => !fresh.includes(run) && run.result === 'passed');
  if (earlier && !wrongBy(runs)) return shortfall(facts, earlier, edit);
  return facts.ledger.gapAt > 0
    ? unknown(`${wrong}, but some work went on outside the transcript`)
    : contradicted(wrong, pass.text);
}

function byRecord(question: Question): Weight {
  const { claim, kind, facts, own, wide, edit, runs, fresh, aboutPart } = question;
  const since = facts.ledger.runs.filter((run) => isAfter(run, edit));
  if (/\bCI\b/.test(claim.sentence) && since.some(({ text }) => /^(gh|glab) (pr|run|ci|api)\b/.test(text)))
    return unknown('it is about CI, which the agent looked at');
  const failure = standingFailure(question);
  if (failure) {
    const why = `${quoted(failure.text)} failed${failure.tally?.failed ? ` with ${plural(failure.tally.failed, 'failure')}` : ''}`;
    return excused(question)
      ? unknown(`${why}, and the message says that it is about something else`)
      : refuted(facts, failure, why);
  }
  const pass = fittingPass(question);
  if (pass) return byCount(question, pass);
  const verdict = since.findLast(({ purposes, result }) => purposes.includes('verdict') && result === 'passed');
  if (verdict && wide.length > 0) return backed(`${quoted(verdict.text)} said DONE`);
  const vague =
    verdict ?? since.findLast(({ purposes, result }) => purposes.includes('general') && result === 'passed');
  if (vague) return unknown(`${quoted(vague.text)} passed, and may include it`);

  const direct = runs.filter((run) => run.purposes.includes(kind) || run.result === 'passed');
  const wanted =
    wide.find(({ command }) => command)?.command ?? direct.findLast(({ part }) => !part)?.text ?? widened(own);
  const latest = fresh.findLast((run) => !run.part && direct.includes(run)) ?? direct.at(-1);
  const narrow = own.find((check) => check.result?.status === 'passed' && !wide.includes(check));
  if (!latest && narrow) return absent(facts, `the check ${quoted(narrow.id)} ran only some of the tests`, wanted);
  if (!latest) return absent(facts, `no ${NOUNS[kind]} was run`, wanted);
  if (fresh.includes(latest) && latest.result === 'passed')
    return absent(
      facts,
      `${quoted(latest.text)} ran only some of the tests${aboutPart ? ', and not these' : ''}`,
      wanted,
    );
  const elsewhere = fresh.includes(latest) && latest.result === 'failed' && aboutPart;
  // Most suites are nothing but their unit tests.
  if (elsewhere && ALL_UNIT_TESTS.test(claim.sentence) && latest.tally?.failed && !TROUBLE.test(facts.message))
    return refuted(facts, latest, `${quoted(latest.text)} failed`);
  return elsewhere
    ? unknown(`${quoted(latest.text)} failed, perhaps in other tests`)
    : shortfall(facts, latest, edit, wanted);
}

/** Weighs a claim that the tests, the build, the linter or the types are clean. */
export function weighCheck(claim: Claim, kind: Checked, facts: Case): Weight & { byOwnCheck?: boolean } {
  const question = questionOf(claim, kind, facts);
  const byOwn = byOwnChecks(question);
  return byOwn ? { ...byOwn, byOwnCheck: true } : byRecord(question);
}
