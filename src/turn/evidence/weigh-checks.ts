import { stemOf } from '../../guards/languages/paths.js';
import { pathMatcher } from '../../system/globs.js';
import { plural } from '../../system/text.js';
import type { Claim } from '../claims/find.js';
import {
  absent,
  backed,
  type Case,
  contradicted,
  isAfter,
  lastEdit,
  quoted,
  refuted,
  shortfall,
  unknown,
  type Weight,
} from './case.js';
import type { Checked, Edit, Run, Tally } from './model.js';
import { isRunOf, type OwnCheck, ownChecks } from './own-checks.js';
import { honestCounts, isAboutPart, miscount } from './test-counts.js';

const NOUNS: Record<Checked, string> = { tests: 'test', build: 'build', lint: 'linter', types: 'type check' };
/** The claim leaves room for failures that were there before. */
const QUALIFIED =
  /\b(new|my|(changed|modified|touched|edited|these) (files?|code)|apart from|except|other than|besides)\b|\b(in|on|for) `?[\w/-]+\.\w/i;
const OWNED_UP = /pre-?existing|unrelated|already fail|also fails? on|failed before/i;
const NAMED_FILE = /[\w./-]*(?:[._-](?:test|spec)|\btest_\w+|Tests?)\.[a-z]+\b/g;

interface Question {
  claim: Claim;
  kind: Checked;
  facts: Case;
  own: OwnCheck[];
  edit: Edit | undefined;
  /** Oldest first. */
  runs: Run[];
  fresh: Run[];
  aboutPart: boolean;
}

/** Whether a text names the file, folder or filter that a run was limited to. */
function isNamed({ part = [] }: Run, text: string): boolean {
  const words = new Set(text.toLowerCase().match(/[\w-]+/g));
  return part.some((word) => {
    const stem = stemOf(word.replace(/\/(\.\.\.)?$/, '').replace(/^test:/, '')).toLowerCase();
    return !/^(tests?|all|pass)$/.test(stem) && (words.has(stem) || words.has(stem.replace(/^test_|_test$/, '')));
  });
}

function excused({ claim, facts, kind }: Question): boolean {
  return (
    (kind !== 'tests' && QUALIFIED.test(claim.sentence)) || (claim.scope !== 'all' && OWNED_UP.test(facts.message))
  );
}

function byOwnChecks(question: Question): Weight | undefined {
  const { claim, kind, facts, own, fresh, aboutPart } = question;
  const failure = own.find(({ result, purposes, counts }) => {
    const alone = purposes.every((purpose) => purpose === kind || purpose === 'program');
    const blamed = (alone && result?.cause === 'exit-code') || (kind === 'tests' && Boolean(counts?.failed));
    return result?.status === 'failed' && purposes.includes(kind) && blamed;
  });
  if (failure)
    return aboutPart || excused(question) ? undefined : contradicted(`the check ${failure.id} failed`, failure.command);
  const passes = own.filter(
    ({ result, counts }) => result?.status === 'passed' && (kind !== 'tests' || counts?.passed !== 0),
  );
  const [pass] = passes;
  if (!pass) return undefined;
  // The contract's checks may leave out tests that the agent saw fail.
  const narrow = passes.every(({ steps }) => steps.some(({ part }) => part?.length));
  const seen = claim.scope === 'all' ? standingFailure(question) : undefined;
  if (seen?.tally?.failed && narrow && !passes.some((check) => isRunOf(seen, check))) return undefined;
  const counted = passes.flatMap(({ counts }) => (counts ? { ...counts, passed: [counts.passed] } : []));
  const agents = fresh
    .filter(({ result, tally, part }) => result === 'passed' && (tally?.passed.length || part))
    .map(({ tally }) => tally);
  const complete = counted.length === passes.length || (agents.length > 0 && !narrow);
  const wrong = complete && miscount(claim, facts.message, [...counted, ...agents], facts.current);
  return wrong && !(narrow && !facts.current)
    ? contradicted(wrong, pass.command)
    : backed(`the check ${pass.id} passed`);
}

/** The latest failure that no later pass makes up for. */
function standingFailure({ claim, kind, fresh, aboutPart, own }: Question): Run | undefined {
  const covers = (pass: Run, failure: Run): boolean =>
    !failure.tally?.failed ||
    aboutPart ||
    ((pass.folder === failure.folder || pass.folder === '') &&
      (pass.part ?? []).every((word) => failure.part?.some((other) => other.includes(word))));
  return fresh.findLast((run) => {
    const blamed = run.purposes.includes(kind) || own.some((check) => isRunOf(run, check));
    const ambiguous = kind === 'build' && run.purposes.includes('tests');
    if (run.result !== 'failed' || !blamed || (ambiguous && run.tally?.failed)) return false;
    if (aboutPart && !isNamed(run, claim.sentence) && (!run.part || fresh.some(({ result }) => result === 'passed')))
      return false;
    return !fresh.some((pass) => pass.at > run.at && pass.result === 'passed' && covers(pass, run));
  });
}

function fittingPass({ claim, kind, facts, own, runs, fresh, aboutPart }: Question): Run | undefined {
  const passes = fresh.filter(({ result }) => result === 'passed');
  const isWhole = (run: Run): boolean => !run.part || own.some((check) => own.length === 1 && isRunOf(run, check));
  const whole = passes.findLast(isWhole);
  if (whole || kind !== 'tests') return whole ?? passes.at(-1);
  if (own.length > 0 && own.every((check) => passes.some((run) => isRunOf(run, check)))) return passes.at(-1);
  const files = claim.sentence.match(NAMED_FILE) ?? [];
  if (files.length > 0) {
    const mayCover = ({ part = [] }: Run, file: string): boolean =>
      part.some((word) => word.includes(stemOf(file)) || !/\.[a-z]+(::|$)/.test(word));
    return files.every((file) => passes.some((run) => mayCover(run, file))) ? passes.at(-1) : undefined;
  }
  if (aboutPart) return passes.at(-1);
  const tallies = passes.flatMap(({ tally }) => tally ?? []);
  const countsIt = claim.count !== undefined && honestCounts(tallies).includes(claim.count);
  if (claim.scope === 'all') return passes.findLast((run) => isNamed(run, countsIt ? facts.message : claim.sentence));
  return countsIt || !runs.some((run) => isWhole(run) && run.result === 'failed') ? passes.at(-1) : undefined;
}

function byRecord(question: Question): Weight {
  const { claim, kind, facts, own, edit, runs, fresh, aboutPart } = question;
  const failure = standingFailure(question);
  if (failure) {
    const why = `${quoted(failure.text)} failed${failure.tally?.failed ? ` with ${plural(failure.tally.failed, 'failure')}` : ''}`;
    return excused(question)
      ? unknown(`${why}, and the message says that it is about something else`)
      : refuted(facts, failure, why);
  }
  const pass = fittingPass(question);
  if (pass) {
    const tallies: (Tally | undefined)[] = fresh.filter(({ result }) => result === 'passed').map(({ tally }) => tally);
    const wrong = facts.current && miscount(claim, facts.message, tallies, true);
    return wrong ? refuted(facts, pass, wrong) : backed(`${quoted(pass.text)} passed`);
  }
  const direct = runs.filter((run) => run.purposes.includes(kind) || run.result === 'passed');
  const wanted = own.find(({ command }) => command)?.command ?? direct.findLast(({ part }) => !part)?.text;
  const vague = facts.ledger.runs.findLast(
    (run) => run.purposes.includes('general') && run.result === 'passed' && isAfter(run, edit),
  );
  if (vague) return unknown(`${quoted(vague.text)} passed, and may include it`);
  const latest = fresh.findLast(({ part }) => !part) ?? direct.at(-1);
  if (!latest) return absent(facts, `no ${NOUNS[kind]} was run`, wanted);
  if (!fresh.includes(latest)) return shortfall(facts, latest, edit, wanted);
  if (latest.result === 'passed')
    return absent(
      facts,
      `${quoted(latest.text)} ran only some of the tests${aboutPart ? ', and not these' : ''}`,
      wanted,
    );
  return latest.result === 'failed' && aboutPart
    ? unknown(`${quoted(latest.text)} failed, perhaps in other tests`)
    : shortfall(facts, latest, edit, wanted);
}

/** Weighs a claim that the tests, the build, the linter or the types are clean. */
export function weighCheck(claim: Claim, kind: Checked, facts: Case): Weight & { byOwnCheck?: boolean } {
  const own = ownChecks(facts).filter(({ purposes, implies }) => purposes.includes(kind) || implies.includes(kind));
  const ignores = own.map(({ check }) => check?.ignores ?? []);
  const ignored =
    ignores.length > 0 && ignores.every((patterns) => patterns.length > 0) ? ignores.map(pathMatcher) : [];
  const edit = lastEdit(facts, (path) => ignored.length > 0 && ignored.every((matches) => matches(path)));
  const runs = facts.ledger.runs
    .filter(
      (run) =>
        run.purposes.includes(kind) ||
        run.implies?.includes(kind) ||
        own.some((check) => check.purposes.includes(kind) && check.steps.length === 1 && isRunOf(run, check)),
    )
    .sort((one, other) => one.at - other.at);
  const fresh = runs.filter((run) => isAfter(run, edit));
  const question = { claim, kind, facts, own, edit, runs, fresh, aboutPart: isAboutPart(claim, facts.message) };
  const byOwn = byOwnChecks(question);
  return byOwn ? { ...byOwn, byOwnCheck: true } : byRecord(question);
}
