import { blockingFindings, openChecks, type ProvenCheck, type Report, reviewFindings, wishes } from '../gate/report.js';
import { awaitsPerson } from '../gate/sources/awaited.js';
import type { HeardClaim } from '../gate/stop/claims.js';
import type { StopOutcome } from '../gate/stop/conclude.js';
import type { Finding } from '../guards/rule.js';
import { clip, listSome, oneLine, plural } from '../system/text.js';
import { countOpen, placeOf } from './summary.js';
import { testSummary } from './test-facts.js';

const brief = (finding: Finding): string => `${finding.rule} at ${placeOf(finding)} [${finding.id}]`;

function whatIsOpen(report: Report): string {
  const skipped = openChecks(report).filter(({ cause }) => cause === 'not-run');
  const findings = blockingFindings(report);
  const items = [
    ...openChecks(report).flatMap(({ id, status, cause, message }) =>
      cause === 'not-run' ? [] : [`${id} ${status} (${message})`],
    ),
    ...findings.map(brief),
    ...wishes(report).map(({ id }) => `no check proves ${id}`),
    ...(skipped.length > 0 ? [`${listSome(skipped.map(({ id }) => id))} not run`] : []),
  ];
  const approval = findings[0] ? ` To accept a finding, reply: approve ${findings[0].id}` : '';
  return items.length > 0 ? ` Open: ${oneLine(listSome(items, 6))}.${approval}` : '';
}

function passed({ checks }: Report, fresh: boolean): string {
  const reused = checks.filter((check) => check.reused || !fresh).length;
  const names = listSome(checks.map(({ id }) => oneLine(id)));
  return `${plural(checks.length, 'check')} passed${names && ` (${names})`}${reused > 0 ? `, ${reused} reused` : ''}`;
}

export const sourceQuestion = (paths: string[]): string =>
  `the task cannot go on without ${oneLine(listSome(paths))}, which the contract names as authoritative. Can you supply it, or say where it is?`;

/** The tests that fail on the base too, or the check where its runner names none. */
const oldFailuresOf = (checks: ProvenCheck[]): string[] =>
  checks.flatMap(({ id, failedBefore, oldFailures = [] }) =>
    failedBefore && oldFailures.length === 0 ? id : oldFailures,
  );

const sentence = (opening: string, items: string[], most = 3): string =>
  items.length > 0 ? ` ${opening}: ${clip(oneLine(listSome(items, most)), 500)}.` : '';

function verdictText({ decision, report, fresh, inCompany, sendBacks }: StopOutcome): string | undefined {
  if (decision.action === 'send-back' || decision.why === 'quiet') return undefined;
  if (decision.why === 'admitted') return 'NOT DONE, and the agent says so.';
  if (!report) return undefined;
  const awaited = blockingFindings(report).filter(awaitsPerson);
  return {
    done: `DONE. ${passed(report, fresh)}.${inCompany ? " Another session's edits here were not scanned; donewhen scan does that." : ''}`,
    recalled: 'still NOT DONE as of the last run.',
    unmendable: 'NOT DONE, and it needs you.',
    shared: 'NOT DONE, but another session is editing this worktree and the failure may be its own.',
    'out-of-budget': `NOT DONE after ${plural(sendBacks, 'send-back')}.`,
    'no-progress': 'NOT DONE, and the agent has stopped changing anything.',
    'source-missing': `NOT DONE: ${sourceQuestion(awaited.map(({ path }) => path))}`,
    'failed-before': 'NOT DONE, but what fails now failed before this work too.',
    waiting: 'NOT DONE, and the agent is waiting for an answer or an event.',
  }[decision.why];
}

function details({ report, unshown, fresh, sendBacks }: StopOutcome): string {
  if (!report) return '';
  const reviews = reviewFindings(report).filter(({ id }) => unshown.includes(id));
  const flaky = fresh || sendBacks > 0 ? report.checks.flatMap((check) => check.flaky ?? []) : [];
  const counted = report.checks.filter(({ tests }) => tests);
  const counts = counted.map((check) => `${counted.length > 1 ? `${check.id} ` : ''}${testSummary(check)}`);
  return [
    sentence('Tests', counts.length > 0 ? [counts.join('; ')] : []),
    sentence('For your review', reviews.map(brief), 4),
    sentence(
      'New failures',
      report.checks.flatMap(({ newFailures = [] }) => newFailures),
    ),
    sentence('Failed before', oldFailuresOf(report.checks)),
    sentence('Flaky, failing once and then passing', flaky),
    whatIsOpen(report),
  ].join('');
}

function claimText({ sentence, standing, why }: HeardClaim): string {
  const label = standing === 'contradicted' ? 'Contradicted' : standing === 'unknown' ? 'Not checked' : 'Not backed';
  return ` ${label}: "${clip(sentence, 100)}" (${why}).`;
}

const claimsText = (claims: HeardClaim[]): string =>
  claims.slice(0, 2).map(claimText).join('') +
  (claims.length > 2 ? ` And ${plural(claims.length - 2, 'more claim')}.` : '');

function sendBackReceipt({ decision: { why }, report, claims, sendBacks, budget }: StopOutcome): string {
  const sent = `Sent the agent back, ${sendBacks} of at most ${budget}.`;
  if (why === 'claim') return `${claimsText(claims).trim()} ${sent}`;
  if (why === 'judge') return `the judge takes the work for unfinished or unchecked. ${sent}`;
  // A check that was left out after a failure is no second problem, and the agent is not told of it.
  const checks = report?.checks.filter(({ cause }) => cause !== 'not-run') ?? [];
  const open = why === 'exit-questioned' || !report ? 'the agent gave up' : countOpen({ ...report, checks });
  const flaky = sentence(
    'Flaky, failing once and then passing',
    report?.checks.flatMap((check) => check.flaky ?? []) ?? [],
  );
  return `NOT DONE (${open}${why === 'old-failures' ? ', as before this work' : ''}). ${sent}${flaky}`;
}

/** One line for the person, or nothing where there is no news. */
export function receiptOf(outcome: StopOutcome): string | undefined {
  if (outcome.decision.action === 'send-back') return `donewhen: ${sendBackReceipt(outcome)}`;
  const verdict = verdictText(outcome);
  const unchecked = 'the latest changes are not checked yet. They will be when the agent next finishes.';
  const text = [
    outcome.unevaluated ? unchecked : verdict && verdict + details(outcome),
    sentence('The agent read a forbidden source', outcome.trespassed),
    claimsText(outcome.claims),
    sentence('The final message was not judged', outcome.outage ? [outcome.outage] : []),
  ].join('');
  return text ? `donewhen: ${text.trim()}` : undefined;
}
