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
  theEdit,
  unknown,
  type Weight,
} from './case.js';
import type { Run } from './model.js';
import { ownChecks } from './own-checks.js';

const NAMED_REPRODUCTION = /\brepro(duc\w*|s)?\b|[_-]repro|repro[_-]/i;
const OWNED_UP =
  /\bfail(s|ing|ures?)?\b.*\b(still|remain|unrelated|pre-?existing)|\b(still|remain\w*|unrelated|pre-?existing)\b.*\b(fail|error)/i;
const UNTESTABLE = /\b(typos?|spelling|wording|docs?|documentation|readme|comments?|links?)\b/i;

const ABOUT_LINT = /lint|clippy|ruff|flake8|rubocop|biome|warning|style|format|unused|\bCI\b|\bchecks?\b|errors\b/i;
const ABOUT_BEHAVIOUR = /\b(bug|crash|leak|regression|race)/i;

const exercises = ({ purposes }: Run): boolean => purposes.some((purpose) => purpose !== 'deploy');

/** `strict` wants the reproduction run again. Otherwise any check that passed after the fix will do. */
export function weighFix({ sentence }: Claim, facts: Case, strict: boolean): Weight {
  const own = ownChecks(facts);
  const proofs = own.filter(({ check, id }) => check?.failsBefore || NAMED_REPRODUCTION.test(id));
  const disproof = proofs.find(
    ({ result }) => result?.status === 'failed' && !/^(not-red|unproven|flaky)$/.test(result.cause ?? ''),
  );
  if (disproof) return contradicted(`the check ${quoted(disproof.id)} still fails`, disproof.command);
  const proof = proofs.find(({ result }) => result?.status === 'passed');
  if (proof) return backed(`the check ${quoted(proof.id)}, which reproduces it, passed`);

  const edit = lastEdit(facts);
  // A linter that has stopped complaining says nothing of a crash.
  const lintIsBeside = strict && ABOUT_BEHAVIOUR.test(sentence) && !ABOUT_LINT.test(sentence);
  const runs = facts.ledger.runs.filter((run) => exercises(run) && !(lintIsBeside && run.purposes.join() === 'lint'));
  const fresh = runs.filter((run) => isAfter(run, edit));
  const failures = runs.filter((run) => run.before === 'failed' || (run.result === 'failed' && !fresh.includes(run)));
  const testsFailed = failures.some(({ purposes }) => purposes.includes('tests'));
  const isReproduction = (run: Run): boolean =>
    run.before === 'failed' ||
    run.before === 'differed' ||
    NAMED_REPRODUCTION.test(run.text) ||
    (testsFailed && run.purposes.includes('tests'));
  const again = fresh.findLast(isReproduction);
  const unchanged = again?.before === 'same' && again.digest !== undefined;
  if (again?.result === 'passed' && !unchanged) return backed(`${quoted(again.text)} was run again and passed`);

  const passed = own.find(
    ({ result, purposes }) => result?.status === 'passed' && (!strict || (testsFailed && purposes.includes('tests'))),
  );
  // Refusing what it used to accept may be the very fix.
  if (again?.result === 'failed' && again.before === 'differed' && !passed)
    return unknown(`${quoted(again.text)} fails now, which it did not before`);
  if (again?.result === 'failed' && !passed && !OWNED_UP.test(facts.message)) {
    // A whole suite may fail for other reasons.
    const meant =
      NAMED_REPRODUCTION.test(again.text) ||
      (again.purposes.includes('tests') && (again.part || /\btests?\b/i.test(sentence)));
    if (meant && again === fresh.at(-1)) return refuted(facts, again, `${quoted(again.text)} still fails`);
  }
  if (passed) return backed(`the check ${quoted(passed.id)} passed`);
  if (again && unchanged) return absent(facts, `${quoted(again.text)} printed the same as before the fix`, again.text);
  if (again) return shortfall(facts, again, edit);
  if (!strict) {
    const pass = fresh.findLast(({ result }) => result === 'passed');
    if (pass) return backed(`${quoted(pass.text)} passed`);
    if (UNTESTABLE.test(sentence) && facts.ledger.turn.edits > 0)
      return backed('it was edited, and there is nothing to run');
  }
  const latest =
    fresh.findLast(({ result }) => result === 'unknown') ??
    failures.at(-1) ??
    runs.findLast(({ text }) => NAMED_REPRODUCTION.test(text));
  if (latest) return shortfall(facts, latest, edit);
  const why = strict
    ? 'nothing that failed before the fix was run again after it'
    : `nothing passed after ${theEdit(edit)}`;
  return absent(facts, why, proofs[0]?.command);
}
