import { blockingFindings, openChecks, type Report, reviewFindings, wishes } from '../gate/report.js';
import type { StopOutcome } from '../gate/stop/handle.js';
import type { Finding } from '../guards/rule.js';
import { listSome, oneLine, plural } from '../system/text.js';
import { countOpen, placeOf } from './summary.js';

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

/** One line for the person, or nothing where there is no news. */
export function receiptOf({
  decision,
  report,
  fresh,
  unevaluated,
  unshown,
  inCompany,
  sendBacks,
  budget,
}: StopOutcome): string | undefined {
  if (unevaluated)
    return 'donewhen: the latest changes are not checked yet. They will be when the agent next finishes.';
  if (!report || decision.why === 'quiet') return undefined;
  if (decision.action === 'send-back') {
    const open = decision.why === 'exit-questioned' ? 'the agent gave up' : countOpen(report);
    return `donewhen: NOT DONE (${open}). Sent the agent back, ${sendBacks} of at most ${budget}.`;
  }
  const verdict = {
    done: `DONE. ${passed(report, fresh)}.${inCompany ? " Another session's edits here were not scanned; donewhen scan does that." : ''}`,
    recalled: 'still NOT DONE as of the last run.',
    admitted: 'NOT DONE, and the agent says so.',
    unmendable: 'NOT DONE, and it needs you.',
    shared: 'NOT DONE, but another session is editing this worktree and the failure may be its own.',
    'out-of-budget': `NOT DONE after ${plural(sendBacks, 'send-back')}.`,
    'no-progress': 'NOT DONE, and the agent has stopped changing anything.',
  }[decision.why];
  const news = new Set(unshown);
  const reviews = reviewFindings(report).filter(({ id }) => news.has(id));
  return `donewhen: ${verdict}${reviews.length > 0 ? ` For your review: ${listSome(reviews.map(brief), 4)}.` : ''}${whatIsOpen(report)}`;
}
