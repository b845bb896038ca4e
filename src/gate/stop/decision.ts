import { blockingFindings, mendableChecks, type ProvenCheck, type Report } from '../report.js';
import type { Request } from '../session/record.js';
import { awaitsPerson } from '../sources/awaited.js';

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
  /** An authoritative source is missing, and the contract says to ask. */
  sourceAwaited?: boolean;
  /** In this session, the agent has been sent back for all the failures that the base has too. */
  oldFailuresRaised?: boolean;
  /** The claims of the final message that are contradicted, or that the contract refuses without evidence. */
  objections?: string[];
  /** What the judge is sure of, where it is in control. */
  judged?: 'unfinished' | 'waiting';
  /** Some stop hook, not necessarily ours, has sent the agent back in this turn. */
  resumed?: boolean;
  request: Request;
}

/** How much to run before deciding. */
export type StopWork = 'nothing' | 'guards' | 'everything';

type Release =
  | 'quiet'
  | 'done'
  | 'recalled'
  | 'admitted'
  | 'unmendable'
  | 'shared'
  | 'out-of-budget'
  | 'no-progress'
  | 'source-missing'
  | 'failed-before'
  | 'waiting';
export type SendBack = 'not-done' | 'reminder' | 'exit-questioned' | 'old-failures' | 'claim' | 'judge';
export type StopDecision = { action: 'allow'; why: Release } | { action: 'send-back'; why: SendBack };

const allow = (why: Release): StopDecision => ({ action: 'allow', why });
const sendBack = (why: SendBack): StopDecision => ({ action: 'send-back', why });

/** How often an agent that changed nothing is told again. */
const MOST_REMINDERS = 1;

export function planStop({ pausing, changed, task, exitLine, sourceAwaited }: StopFacts): StopWork {
  if (pausing || (!changed && task !== 'unevaluated')) return 'nothing';
  return exitLine === undefined && !sourceAwaited ? 'everything' : 'guards';
}

/**
 * Where no finding blames the change for it, a check that ran no test is the person's doing as often as not. It is
 * worth one send-back, none if they let the tests go, and as many as any failure under a task that may be about it.
 */
function failuresOf({ task, request }: StopFacts, report: Report): ProvenCheck[] {
  const waived = report.findings.some(({ approved, rule }) => approved && rule.startsWith('test-'));
  const wantsTests = !waived && (task !== 'none' || request.sendBacks === 0);
  return mendableChecks(report).filter(({ cause }) => cause !== 'no-tests' || wantsTests);
}

/** By the checks and findings alone. */
function decideOnWork(facts: StopFacts, report: Report | undefined, affordable: boolean): StopDecision {
  const { request, exitLine } = facts;
  const ran = planStop(facts) !== 'nothing';
  if (!report) return allow('quiet');
  const blocking = blockingFindings(report).filter((finding) => !awaitsPerson(finding));
  if (facts.sourceAwaited && blocking.length === 0) return allow('source-missing');
  if (report.verdict === 'DONE' && exitLine === undefined) return allow(ran || request.evaluated ? 'done' : 'quiet');
  if (!ran && (request.sendBacks === 0 || request.released))
    return allow(report.verdict === 'DONE' ? 'quiet' : 'recalled');

  if (exitLine !== undefined) {
    const suspect = facts.task !== 'none' || blocking.some(({ id }) => !exitLine.includes(id));
    return suspect && affordable && !request.exitQuestioned ? sendBack('exit-questioned') : allow('admitted');
  }
  const failures = failuresOf(facts, report);
  if (blocking.length === 0) {
    if (failures.length === 0) return allow('unmendable');
    if (facts.shared === 'theirs' || (facts.shared === 'unclear' && request.sendBacks > 0)) return allow('shared');
    // A question excuses failing checks, but never a weakened one.
    if (facts.judged === 'waiting') return allow('waiting');
    if (failures.every(({ failedBefore }) => failedBefore))
      return affordable && !facts.oldFailuresRaised ? sendBack('old-failures') : allow('failed-before');
  }
  if (!affordable) return allow('out-of-budget');
  if (ran) return sendBack('not-done');
  return request.reminders < MOST_REMINDERS ? sendBack('reminder') : allow('no-progress');
}

/**
 * Whether the agent may stop. `report` is from the work that `planStop` asked for, or the latest one if it asked for
 * none. Every send-back spends from the request's budget, so no client's own limit is relied on.
 */
export function decideStop(facts: StopFacts, report: Report | undefined, budget: number): StopDecision {
  const { request, exitLine, objections = [] } = facts;
  if (facts.pausing) return allow('quiet');
  const affordable = request.sendBacks < budget;
  const decision = decideOnWork(facts, report, affordable);
  const { action, why } = decision;
  if (action === 'send-back' || why === 'source-missing') return decision;
  if (exitLine !== undefined) return why === 'quiet' && request.sendBacks > 0 ? allow('admitted') : decision;
  if (!affordable || why === 'shared' || why === 'no-progress') return decision;

  const raised = [...(request.challenged ?? []), ...(planStop(facts) === 'nothing' ? (request.objected ?? []) : [])];
  if (objections.some((claim) => !raised.includes(claim))) return sendBack('claim');
  const isFirst = request.sendBacks === 0 && !facts.resumed;
  return facts.judged === 'unfinished' && isFirst && /^(quiet|done|recalled)$/.test(why) ? sendBack('judge') : decision;
}

/** The request after a decision. */
export function spend(
  request: Request,
  { action, why }: StopDecision,
  ran: boolean,
  objections: string[] = [],
): Request {
  const adding = (earlier: string[] = [], now: boolean): string[] => [
    ...new Set([...earlier, ...(now ? objections : [])]),
  ];
  // The tree was acceptable and only the words were not, so the next stop is no reason to bring up the checks.
  const forWords = why === 'claim' || why === 'judge';
  return {
    sendBacks: request.sendBacks + (action === 'send-back' ? 1 : 0),
    reminders: (ran ? 0 : request.reminders) + (why === 'reminder' ? 1 : 0),
    exitQuestioned: request.exitQuestioned || why === 'exit-questioned',
    evaluated: request.evaluated || ran,
    released: forWords || (action === 'allow' && (why !== 'quiet' || request.released)),
    challenged: adding(request.challenged, why === 'claim'),
    objected: adding(ran ? [] : request.objected, action === 'send-back'),
  };
}
