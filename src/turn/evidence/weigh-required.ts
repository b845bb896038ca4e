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
  unbacked,
  unknown,
  type Weight,
} from './case.js';
import type { Run } from './model.js';
import { isRunOf, ownChecks } from './own-checks.js';
import type { Requirement } from './requirement.js';
import { weighCheck } from './weigh-checks.js';
import { weighDeploy } from './weigh-deploy.js';
import { weighFix } from './weigh-fix.js';
import { weighReach } from './weigh-reach.js';

/** A count of tests, or the line with which a runner that prints none reports a pass. */
const COUNTS =
  /\b\d+(?:\/\d+)?\W{0,2} (?:[\w-]+ ){0,2}(?:pass|tests?\b|specs?\b|examples?\b|runs?,)|\b(?:pass(?:ed|ing)?|tests(?: run)?|ran)\W{1,4}\d|^[ >`]{0,8}ok\s+\S+\s+(?:\d|\(cached)|BUILD SUCCESS/im;

function byRuns(facts: Case, fits: (run: Run) => boolean, wanted: string, run: string | undefined): Weight {
  const edit = lastEdit(facts);
  const latest = facts.ledger.runs.findLast(fits);
  if (!latest) return absent(facts, `${wanted} was not run`, run);
  if (isAfter(latest, edit) && latest.result === 'passed') return backed(`${quoted(latest.text)} passed`);
  if (isAfter(latest, edit) && latest.result === 'failed')
    return refuted(facts, latest, `${quoted(latest.text)} failed`);
  return shortfall(facts, latest, edit);
}

function byCheck(facts: Case, id: string): Weight {
  const own = ownChecks(facts).find((check) => check.id === id);
  if (!own) return unknown(`the contract has no check ${quoted(id)}`);
  const { result, command } = own;
  if (result?.status === 'passed') return backed(`the check ${quoted(id)} passed`);
  if (result?.status === 'failed') return contradicted(`the check ${quoted(id)} failed`, command || 'donewhen check');
  const fits = (run: Run): boolean =>
    isRunOf(run, own) || (run.purposes.includes('verdict') && run.result === 'passed');
  return byRuns(facts, fits, `the check ${quoted(id)}`, command || 'donewhen check');
}

export function weighRequirement(requirement: Requirement, claim: Claim, facts: Case): Weight {
  switch (requirement.kind) {
    case 'check':
      return byCheck(facts, requirement.id);
    case 'command': {
      const { pattern, source } = requirement;
      const own = ownChecks(facts).find(
        ({ command, result }) => result && result.status !== 'unverified' && pattern.test(command),
      );
      const literal = /^\/.*\/\w*$|\*/.test(source) ? undefined : source;
      return own ? byCheck(facts, own.id) : byRuns(facts, ({ text }) => pattern.test(text), quoted(source), literal);
    }
    case 'text':
      return requirement.pattern.test(facts.message)
        ? backed(`the message shows ${quoted(requirement.source)}`)
        : unbacked(`the message does not show ${quoted(requirement.source)}`);
    case 'tests': {
      const weight = weighCheck(claim, 'tests', facts);
      // donewhen's own run is better evidence than anything pasted.
      const settled = weight.byOwnCheck || weight.standing === 'contradicted' || weight.standing === 'unbacked';
      if (settled || !requirement.pasted || COUNTS.test(facts.message)) return weight;
      const run = facts.ledger.runs.findLast(({ purposes }) => purposes.includes('tests'));
      if (run?.result === 'passed' && !run.tally && facts.message.includes('```')) return weight;
      return unbacked("the message does not give the test command's output with its counts", run?.text);
    }
    case 'reproduction':
      return weighFix(claim, facts, true);
    case 'status':
      return weighDeploy(facts, true);
    case 'search':
      return weighReach(claim, facts, true);
  }
}

/** Prose cannot be checked. But where nothing ran and nothing is shown, there is no evidence of any kind. */
export function weighProse(requires: string, facts: Case): Weight {
  const edit = lastEdit(facts);
  const some =
    /```|https?:\/\/|\.(png|jpe?g|gif|log)\b/.test(facts.message) ||
    facts.ledger.runs.some((run) => isAfter(run, edit));
  return some
    ? unknown(`only a person can judge whether it has ${quoted(requires)}`)
    : absent(facts, `nothing ran after ${theEdit(edit)}, and it needs ${quoted(requires)}`);
}
