import { blockingFindings, mendableChecks, type Report } from '../report.js';
import type { Request } from '../session/record.js';

export interface StopFacts {
  /** The agent is not claiming anything: it plans, waits for background work, or was cut short. */
  pausing: boolean;
  /** The tree, or something else that a verdict rests on, differs from when it was last evaluated. */
  changed: boolean;
  task: 'none' | 'unevaluated' | 'evaluated';
  /** The `NOT DONE:` lines of the final message. */
  exitLine?: string;
  /** Another agent is editing this worktree: the failures point at its files, or could be either's. */
  shared?: 'theirs' | 'unclear';
  request: Request;
}

/** How much to run before deciding. */
export type StopWork = 'nothing' | 'guards' | 'everything';

export type StopDecision =
  | {
      action: 'allow';
      why: 'quiet' | 'done' | 'recalled' | 'admitted' | 'unmendable' | 'shared' | 'out-of-budget' | 'no-progress';
    }
  | { action: 'send-back'; why: 'not-done' | 'reminder' | 'exit-questioned' };

/** How often an agent that changed nothing is told again. */
const MOST_REMINDERS = 1;

const EXIT_LINE = /^[\s#*_`•●+-]*(?:[\p{Extended_Pictographic}\p{Mn}]+[\s*_]*)?NOT DONE[*_`]*:/u;
const CODE_BLOCK = /^ *(```|~~~)[\s\S]*?^ *\1/gm;
const REPORT_LINE = /NOT DONE: [\d,]+ (check|finding|criteri)/;

/** The lines in which an agent says that the work is not done. Code blocks and pasted reports are not its own words. */
export function exitLineOf(message: string): string | undefined {
  const pastesReport = message.includes('donewhen · against');
  const lines = message.replaceAll(CODE_BLOCK, '').split('\n');
  return (
    lines.filter((line) => EXIT_LINE.test(line) && !(pastesReport && REPORT_LINE.test(line))).join('\n') || undefined
  );
}

export function planStop({ pausing, changed, task, exitLine }: StopFacts): StopWork {
  if (pausing || (!changed && task !== 'unevaluated')) return 'nothing';
  return exitLine === undefined ? 'everything' : 'guards';
}

/**
 * Whether the agent may stop. `report` is from the work that `planStop` asked for, or the latest one if it asked for
 * none. Every send-back spends from the request's budget, so no client's own limit is relied on.
 */
export function decideStop(facts: StopFacts, report: Report | undefined, budget: number): StopDecision {
  const { request, exitLine } = facts;
  const ran = planStop(facts) !== 'nothing';
  if (facts.pausing || !report) return { action: 'allow', why: 'quiet' };
  if (report.verdict === 'DONE' && exitLine === undefined)
    return { action: 'allow', why: ran || request.evaluated ? 'done' : 'quiet' };
  if (!ran && (request.sendBacks === 0 || request.released))
    return { action: 'allow', why: report.verdict === 'DONE' ? 'quiet' : 'recalled' };

  const blocking = blockingFindings(report);
  const affordable = request.sendBacks < budget;
  if (exitLine !== undefined) {
    const suspect = facts.task !== 'none' || blocking.some(({ id }) => !exitLine.includes(id));
    const question = suspect && affordable && !request.exitQuestioned;
    return question ? { action: 'send-back', why: 'exit-questioned' } : { action: 'allow', why: 'admitted' };
  }
  if (blocking.length + mendableChecks(report).length === 0) return { action: 'allow', why: 'unmendable' };
  const othersMayBeAtFault = facts.shared === 'theirs' || (facts.shared === 'unclear' && request.sendBacks > 0);
  if (blocking.length === 0 && othersMayBeAtFault) return { action: 'allow', why: 'shared' };
  if (!affordable) return { action: 'allow', why: 'out-of-budget' };
  if (ran) return { action: 'send-back', why: 'not-done' };
  return request.reminders < MOST_REMINDERS
    ? { action: 'send-back', why: 'reminder' }
    : { action: 'allow', why: 'no-progress' };
}

/** The request after a decision. */
export function spend(request: Request, { action, why }: StopDecision, ran: boolean): Request {
  return {
    sendBacks: request.sendBacks + (action === 'send-back' ? 1 : 0),
    reminders: (ran ? 0 : request.reminders) + (why === 'reminder' ? 1 : 0),
    exitQuestioned: request.exitQuestioned || why === 'exit-questioned',
    evaluated: request.evaluated || ran,
    released: action === 'allow' && (why !== 'quiet' || request.released),
  };
}
