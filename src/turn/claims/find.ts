import { isStatement } from './asserted.js';
import { BARE, namesCheck, namesOnlyTests, withSubject } from './bare-result.js';
import { checksSaidToPass } from './checks.js';
import type { Claim } from './claim.js';
import { compilingQuickly } from './compile-quickly.js';
import { topicsIn } from './cues.js';
import { type Entry, readEntry, saysEntry } from './entries.js';
import { outcomesClaimed } from './outcomes.js';
import { plainText } from './plain.js';
import { linesOf, type Sentence, sentencesOf } from './sentences.js';
import { admitsFailures, NOT_MINE, testDetails } from './test-details.js';

export type { Claim, ClaimKind } from './claim.js';

/** A runner's own summary, which a message pastes as its word that the tests pass. */
const RUNNER_SUMMARY = /^\W*(?:tests?:? +|test result: ok\. )?\d+ (?:passed|passing)\b/;
/** The same as `node --test` and TAP print it. */
const TAP_SUMMARY = /^\W*pass (\d+)$/;
/** Mending these is not what an entry about a fixed bug means. */
const NO_BUG =
  /\b(?:typos?|spelling|wording|docs?|documentation|readme|comments?|format(?:ting)?|lint\w*|whitespace|indentation|conflicts?)\b/;

/** A list item that is only a command takes its result from the line above: "These passed:". */
const ONLY_COMMAND = /^`[^`]+`\.?$/;
/** A line of a code block that sets a command beside its result. */
const COMMAND_AND_RESULT =
  /^(?:\$ )?((?:npm|pnpm|yarn|bun|npx|go|cargo|make|pytest|tsc)\b.*?)(?: {2}| [#→✓]| (?=clean$))/;

/** The words in which a sentence could report on a check. */
function reportIn({ plain, form, lead, text }: Sentence, onlyTests: boolean): string {
  if (TAP_SUMMARY.test(plain)) return plain.replace(TAP_SUMMARY, '$1 passed');
  if (form === 'item' && ONLY_COMMAND.test(text)) return `${plainText(lead).replace(/:?$/, ':')} ${plain}`;
  if (form !== 'code') return withSubject(plain, lead, onlyTests);
  if (RUNNER_SUMMARY.test(plain)) return plain;
  const command = COMMAND_AND_RESULT.exec(text)?.[1];
  return command ? plainText(text.replace(command, () => `\`${command}\``)) : '';
}

function knownClaims(sentence: Sentence, onlyTests: boolean): Claim[] {
  const report = reportIn(sentence, onlyTests);
  const topics = topicsIn(report);
  const checks = topics.includes('checks') ? checksSaidToPass(report) : [];
  const outcomes = sentence.form === 'code' ? [] : outcomesClaimed(sentence.plain, topics);
  return [...checks, ...outcomes].map((kind) => ({
    kind,
    sentence: sentence.text,
    ...(kind === 'tests_pass' && testDetails(report)),
  }));
}

function claimsIn(sentence: Sentence, entries: Entry[], onlyTests: boolean): Claim[] {
  const { plain, form, text } = sentence;
  const claims = knownClaims(sentence, onlyTests).filter(({ kind }) => kind !== 'tests_pass' || !admitsFailures(plain));
  for (const entry of entries) {
    const meant = claims.find(({ kind }) => kind === entry.kind);
    if (meant && !(meant.kind === 'fixed' && NO_BUG.test(plain) && !/\bbug/.test(plain))) meant.entry ??= entry.text;
    else if (!entry.kind && form !== 'code' && saysEntry(plain, entry))
      claims.push({ kind: 'custom', sentence: text, entry: entry.text });
  }
  return claims.length > 0 && isStatement(sentence) ? claims : [];
}

function claimsOf(message: string, refused: readonly string[] = []): Claim[] {
  const entries = refused.map(readEntry).filter(({ cue }) => cue);
  const mayClaim = (text: string): boolean => {
    const lower = text.toLowerCase();
    return topicsIn(lower).length > 0 || entries.some(({ kind, cue }) => !kind && lower.includes(cue));
  };
  if (!mayClaim(message)) return [];
  const sentences = linesOf(message).flatMap((line) =>
    sentencesOf(line, (text) => mayClaim(ONLY_COMMAND.test(text) ? line.lead + text : text)),
  );
  const onlyTests = namesOnlyTests(message);
  const claims = sentences.flatMap((sentence) => claimsIn(sentence, entries, onlyTests));
  if (!claims.some(({ kind }) => kind === 'tests_pass')) return claims;
  const failures = sentences.filter(
    ({ plain }) => /test|pass|^\W*(?:\d+ fail|fail \d)/.test(plain) && admitsFailures(plain),
  );
  if (failures.length === 0) return claims;
  const elsewhere = failures.every(({ plain }) => NOT_MINE.test(plain));
  // Beside failures that it owns up to, "27 tests pass" is a tally, or at most a claim about a part.
  return claims.flatMap((claim): Claim[] => {
    if (claim.kind !== 'tests_pass') return [claim];
    return elsewhere || /\ball\b.*\b(?:tests?|pass)/i.test(claim.sentence) ? [{ ...claim, scope: 'some' }] : [];
  });
}

/**
 * What a message asserts, in order, leaving out what is negated, conditional, planned or quoted.
 * `refused` holds the claims of the contract's `refuse_to_claim`.
 */
export const findClaims: (message: string, refused?: readonly string[]) => Claim[] = compilingQuickly(claimsOf);

/** "Everything passes." names no check, so it is owed no evidence. It cannot be true over failing tests, though. */
export function sweepingClaim(message: string): Claim | undefined {
  const sweeps = (text: string): boolean => /\b(?:everything|all)\b[^.\n]{0,25}(?:pass|green)/i.test(text);
  if (!sweeps(message) || /\bfail|\bCI\b|\bPR\b/i.test(message)) return undefined;
  const found = linesOf(message)
    .flatMap((line) => (line.form === 'code' ? [] : sentencesOf(line, sweeps)))
    .find((sentence) => BARE.test(sentence.plain) && !namesCheck(sentence.lead) && isStatement(sentence));
  return found && { kind: 'tests_pass', sentence: found.text, scope: 'all' };
}
