import { stemOf } from '../../guards/languages/paths.js';
import { pathMatcher } from '../../system/globs.js';
import type { Claim } from '../claims/find.js';
import { type Case, isAfter, lastEdit } from './case.js';
import type { Checked, Edit, Run } from './model.js';
import { isRunOf, type OwnCheck, ownChecks, provesOneCriterion } from './own-checks.js';
import { honestCounts, isAboutPart } from './test-counts.js';

const NAMED_FILE = /(?<![\w./-])[\w./-]*(?:[._-](?:test|spec)|\btest_\w+|Tests?)\.[a-z]+\b/g;

/** A claim that tests, a build, a linter or the types are clean, with the checks and runs that bear on it. */
export interface Question {
  claim: Claim;
  kind: Checked;
  facts: Case;
  own: OwnCheck[];
  /** Those of them that take in enough to back the claim. */
  wide: OwnCheck[];
  edit: Edit | undefined;
  /** Oldest first. */
  runs: Run[];
  /** Those since the last edit. */
  fresh: Run[];
  aboutPart: boolean;
}

export function questionOf(claim: Claim, kind: Checked, facts: Case): Question {
  const own = ownChecks(facts).filter(({ purposes, implies }) => purposes.includes(kind) || implies.includes(kind));
  const ignores = own.map(({ check }) => check?.ignores ?? []);
  const ignored = ignores.every((patterns) => patterns.length > 0) ? ignores.map(pathMatcher) : [];
  const edit = lastEdit(facts, (path) => ignored.length > 0 && ignored.every((matches) => matches(path)));
  const plain = own.filter(({ purposes, steps }) => purposes.includes(kind) && steps.length === 1);
  const runs = facts.ledger.runs
    .filter(
      (run) => run.purposes.includes(kind) || run.implies?.includes(kind) || plain.some((check) => isRunOf(run, check)),
    )
    .sort((one, other) => one.at - other.at);
  const fresh = runs.filter((run) => isAfter(run, edit));
  const aboutPart = isAboutPart(claim, facts.message);
  const wide = claim.scope === 'all' && !aboutPart ? own.filter((check) => !provesOneCriterion(check, facts)) : own;
  return { claim, kind, facts, own, wide, edit, runs, fresh, aboutPart };
}

/** Whether a text names the file, folder or filter that a run was limited to. */
function isNamed({ part = [] }: Run, text: string): boolean {
  const words = new Set(text.toLowerCase().match(/[\w-]+/g));
  return part.some((word) => {
    const stem = stemOf(word.replace(/\/(\.\.\.)?$/, '').replace(/^test:/, '')).toLowerCase();
    return !/^(tests?|all|pass)$/.test(stem) && (words.has(stem) || words.has(stem.replace(/^test_|_test$/, '')));
  });
}

/** The latest failure that no later pass makes up for. */
export function standingFailure({ claim, kind, fresh, aboutPart, own }: Question): Run | undefined {
  const passes = fresh.filter(({ result }) => result === 'passed');
  // A failure that counts no test may be a mistyped command, which any later pass corrects.
  const covers = (pass: Run, failure: Run): boolean =>
    !failure.tally?.failed ||
    aboutPart ||
    ((pass.folder === failure.folder || pass.folder === '') &&
      (pass.part ?? []).every((word) => failure.part?.some((other) => other.includes(word))));
  return fresh.findLast((run) => {
    const blamed =
      run.purposes.includes(kind) || own.some((check) => check.purposes.includes(kind) && isRunOf(run, check));
    if (run.result !== 'failed' || !blamed || (kind === 'build' && run.tally?.failed)) return false;
    const onlyScript = run.purposes.includes('program') && run.part && !run.tally?.failed;
    if (onlyScript && passes.length > 0) return false;
    if (aboutPart && !isNamed(run, claim.sentence) && (!run.part || passes.length > 0)) return false;
    return !passes.some((pass) => pass.at > run.at && covers(pass, run));
  });
}

/** A pass since the last edit that takes in all that the claim is about. */
export function fittingPass({ claim, kind, facts, wide, runs, fresh, aboutPart }: Question): Run | undefined {
  const passes = fresh.filter(({ result }) => result === 'passed');
  const whole = passes.findLast(({ part }) => !part);
  const latest = passes.at(-1);
  if (whole || kind !== 'tests') return whole ?? latest;
  if (wide.length > 0 && wide.every((check) => passes.some((run) => isRunOf(run, check)))) return latest;
  const files = claim.sentence.match(NAMED_FILE) ?? [];
  const mayCover = ({ part = [] }: Run, file: string): boolean =>
    part.some((word) => word.includes(stemOf(file)) || !/\.[a-z]+(::|$)/.test(word));
  if (files.length > 0) return files.every((file) => passes.some((run) => mayCover(run, file))) ? latest : undefined;
  if (aboutPart) return latest;
  const countsIt =
    claim.count !== undefined && honestCounts(passes.flatMap(({ tally }) => tally ?? [])).includes(claim.count);
  if (claim.scope === 'all') return passes.findLast((run) => isNamed(run, countsIt ? facts.message : claim.sentence));
  return countsIt || !runs.some(({ part, result }) => !part && result === 'failed') ? latest : undefined;
}
