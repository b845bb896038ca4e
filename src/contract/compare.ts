import { isDeepStrictEqual } from 'node:util';
import { type Aspect, fixed, fixedOnceSet, hidden, mayGrow, mayNarrow, mayWiden, staysOn, within } from './aspects.js';
import { browserAspects, fileAspects, httpAspects, launchAspects } from './compare-probes.js';
import { describeCheck, describeCommand, describeExpectation } from './describe.js';
import { DEFAULT_SEND_BACKS, proofBudget, strictness, turnStrictness } from './merge.js';
import type { Check, CommandCheck, CommandExpectation, Contract, RuleLevels } from './model.js';
import { swaysChecks } from './plain-setup.js';

/** One way in which a contract demands less, or something else, than it did. */
export interface Weakening {
  what: string;
  before?: string;
  after?: string;
  line?: number;
}

function expectsAsMuch(before: CommandExpectation, after: CommandExpectation): boolean {
  return (
    within(after.exit, before.exit) &&
    within(before.output, after.output) &&
    (before.passed ?? after.passed) === after.passed
  );
}

function commandAspects(before: CommandCheck, after: CommandCheck): Aspect[] {
  const shown = (check: CommandCheck): string =>
    before.discreet ? hidden(check.expect) : describeExpectation(check.expect);
  return [
    ['run', describeCommand(before.run), describeCommand(after.run), !isDeepStrictEqual(before.run, after.run)],
    ['expect', shown(before), shown(after), !expectsAsMuch(before.expect, after.expect)],
    fixed('stdin', before.stdin, after.stdin),
    fixed('max_output', before.maxOutputBytes, after.maxOutputBytes),
    fixedOnceSet('report', before.report, after.report),
    ['retries', before.retries, after.retries, (after.retries ?? 0) > (before.retries ?? 0)],
  ];
}

function kindAspects(before: Check, after: Check): Aspect[] {
  if (before.kind === 'command' && after.kind === 'command')
    return [...commandAspects(before, after), ...launchAspects(before, after)];
  if (before.kind === 'file' && after.kind === 'file') return fileAspects(before, after);
  if (before.kind === 'http' && after.kind === 'http') return httpAspects(before, after);
  if (before.kind === 'browser' && after.kind === 'browser') return browserAspects(before, after);
  if (before.kind === 'review' && after.kind === 'review')
    return [fixed('review', before.agent, after.agent), fixed('model', before.model, after.model)];
  return [['check', describeCheck(before), describeCheck(after), true]];
}

function checkAspects(before: Check, after: Check): Aspect[] {
  return [
    ...kindAspects(before, after),
    fixed('timeout', `${before.timeoutMs / 1000}s`, `${after.timeoutMs / 1000}s`),
    fixed('parallel', before.parallel, after.parallel),
    mayNarrow('ignores', before.ignores, after.ignores),
    mayNarrow('outputs', before.outputs, after.outputs),
    staysOn('fails_before', before.failsBefore, after.failsBefore),
    fixed('literal', before.literal, after.literal),
    staysOn('discreet', before.discreet, after.discreet),
  ];
}

function policyAspects(before: Contract, after: Contract, rules: RuleLevels): Aspect[] {
  const [allowed, nowAllowed] = [before.dependencies.allow[0], after.dependencies.allow[0]];
  const budget = ({ hook }: Contract): number => hook.maxSendBacks ?? DEFAULT_SEND_BACKS;
  const guards = [...new Set(Object.keys({ ...before.guards, ...after.guards }))].map((rule): Aspect => {
    const [was, is] = [before.guards[rule], after.guards[rule]];
    return [`guards.${rule}`, was, is, strictness(rule, is, rules) < strictness(rule, was, rules)];
  });
  return [
    fixedOnceSet('goal', before.goal, after.goal),
    before.setup
      ? fixed('setup', before.setup, after.setup)
      : ['setup', undefined, after.setup, swaysChecks(before, after.setup)],
    fixedOnceSet('env', before.setup && before.env, after.env),
    fixed('inherit_env', before.inheritEnv.toSorted(), after.inheritEnv.toSorted()),
    mayWiden('changes.frozen', before.changes.frozen.flat(), after.changes.frozen.flat()),
    mayWiden('changes.forbidden', before.changes.forbidden.flat(), after.changes.forbidden.flat()),
    mayNarrow('changes.only', before.changes.only[0], after.changes.only[0]),
    mayNarrow('steps', before.changes.planned[0], after.changes.planned[0]),
    fixedOnceSet('changes.behaviour', before.changes.behaviour, after.changes.behaviour),
    ...guards,
    Array.isArray(allowed) && Array.isArray(nowAllowed)
      ? mayNarrow('dependencies.allow', allowed, nowAllowed)
      : fixedOnceSet('dependencies.allow', allowed, nowAllowed),
    mayNarrow('new dependencies', before.dependencies.planned, after.dependencies.planned),
    mayGrow('dependencies.banned', before.dependencies.banned, after.dependencies.banned),
    ...(['authoritative', 'reference'] as const).map((key) =>
      mayGrow(`sources.${key}`, before.sources[key], after.sources[key]),
    ),
    mayWiden('sources.forbidden', before.sources.forbidden, after.sources.forbidden),
    fixedOnceSet('sources.on_missing', before.sources.onMissing, after.sources.onMissing),
    mayGrow('refuse_to_claim', before.refusedClaims, after.refusedClaims),
    mayGrow('anti_goals', before.antiGoals, after.antiGoals),
    ['out_of_scope', before.outOfScope, after.outOfScope, !within(after.outOfScope, before.outOfScope)],
    mayGrow('redact_env', before.redactEnv, after.redactEnv),
    [
      'turn.mode',
      before.turn.mode,
      after.turn.mode,
      turnStrictness(after.turn.mode) < turnStrictness(before.turn.mode),
    ],
    // These say where the conversation is sent, which is for a person to choose.
    ...(['backend', 'agent', 'spec', 'model'] as const).map((key) =>
      fixed(`turn.${key}`, before.turn[key], after.turn[key]),
    ),
    fixed('turn.base_url', before.turn.baseUrl, after.turn.baseUrl),
    fixed('turn.timeout', before.turn.timeoutMs, after.turn.timeoutMs),
    [
      'proofs.budget',
      `${proofBudget(before) / 1000}s`,
      `${proofBudget(after) / 1000}s`,
      proofBudget(after) < proofBudget(before),
    ],
    ['hook.max_send_backs', budget(before), budget(after), budget(after) < budget(before)],
  ];
}

function toWeakening(what: string, aspects: Aspect[], line?: number): Weakening[] {
  const weakened = aspects.filter((aspect) => aspect[3]);
  const side = (index: 1 | 2): string =>
    weakened
      .map(
        (aspect) =>
          `${aspect[0]}: ${typeof aspect[index] === 'string' ? aspect[index] : (JSON.stringify(aspect[index]) ?? '(not set)')}`,
      )
      .join('\n');
  return weakened.length > 0 ? [{ what, before: side(1), after: side(2), line }] : [];
}

/** Adding an obligation is free. Removing, changing or loosening one is listed. */
export function findWeakenings(before: Contract, after: Contract, rules: RuleLevels): Weakening[] {
  const checks = new Map(after.checks.map((check) => [check.id, check]));
  const criteria = new Map(after.criteria.map((criterion) => [criterion.id, criterion]));
  return [
    ...before.checks.flatMap((was): Weakening[] => {
      const is = checks.get(was.id);
      if (!is) return [{ what: `The check "${was.id}" was removed`, before: describeCheck(was), line: was.line }];
      return toWeakening(`The check "${was.id}" was changed`, checkAspects(was, is), is.line);
    }),
    ...before.criteria.flatMap((was): Weakening[] => {
      const is = criteria.get(was.id);
      if (!is) return [{ what: `The criterion "${was.id}" was removed`, before: was.observe, line: was.line }];
      // A removed check has a finding of its own.
      const surviving = was.checks.filter((id) => checks.has(id));
      const aspects = [fixed('observe', was.observe, is.observe), mayGrow('checks', surviving, is.checks)];
      return toWeakening(`The criterion "${was.id}" was changed`, aspects, is.line);
    }),
    ...policyAspects(before, after, rules).flatMap((aspect) => toWeakening(`"${aspect[0]}" was changed`, [aspect])),
  ];
}
