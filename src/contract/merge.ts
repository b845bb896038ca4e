import { isDeepStrictEqual } from 'node:util';
import {
  type Check,
  type Contract,
  DEFAULT_PROOF_BUDGET_MS,
  type GuardSetting,
  type RuleLevels,
  type TurnMode,
} from './model.js';
import { swaysChecks } from './plain-setup.js';

export const DEFAULT_SEND_BACKS = 5;
const TURN_MODES: TurnMode[] = ['off', 'shadow', 'controlled'];

/** A blocking rule's default stands between review and block, since it lowers the cases that are often legitimate. */
export function strictness(rule: string, setting: GuardSetting | undefined, rules: RuleLevels): number {
  if (setting) return { off: 0, review: 1, block: 3 }[setting];
  return rules[rule] === 'review' ? 1 : 2;
}

export const turnStrictness = (mode: TurnMode = 'shadow'): number => TURN_MODES.indexOf(mode);

export const proofBudget = ({ proofs }: Contract): number => proofs.budgetMs ?? DEFAULT_PROOF_BUDGET_MS;

function withoutLine<T extends { line?: number }>({ line: _, ...rest }: T): Omit<T, 'line'> {
  return rest;
}

function union<T>(first: readonly T[], second: readonly T[]): T[] {
  return [...new Map([...first, ...second].map((item) => [JSON.stringify(item), item])).values()];
}

/** Entries of `added` that differ from their namesake get an id of their own, so that both apply. */
function renameClashes<T extends { id: string; line?: number }>(
  kept: T[],
  added: T[],
): { entries: T[]; ids: Map<string, string> } {
  const byId = new Map(kept.map((entry) => [entry.id, entry]));
  const taken = new Set([...kept, ...added].map((entry) => entry.id));
  const ids = new Map<string, string>();
  const entries = added.flatMap((entry) => {
    const namesake = byId.get(entry.id);
    if (!namesake) return [entry];
    if (isDeepStrictEqual(withoutLine(namesake), withoutLine(entry))) return [];
    let id = entry.id;
    while (taken.has(id)) id = `task.${id}`;
    taken.add(id);
    ids.set(entry.id, id);
    return [{ ...entry, id }];
  });
  return { entries: [...kept, ...entries], ids };
}

/** Everything that either contract demands. Where they disagree, the stricter stands. */
export function mergeContracts(standing: Contract, task: Contract, rules: RuleLevels): Contract {
  const checks = renameClashes<Check>(standing.checks, task.checks);
  const checkIds = new Set(checks.entries.map((check) => check.id));
  const taskCriteria = task.criteria.map((criterion) => ({
    ...criterion,
    checks: criterion.checks.map((id) => checks.ids.get(id) ?? id),
  }));
  const tighter = Object.entries(task.guards).filter(
    ([rule, setting]) => strictness(rule, setting, rules) > strictness(rule, standing.guards[rule], rules),
  );
  const both = <T>(pick: (contract: Contract) => readonly T[]): T[] => union(pick(standing), pick(task));
  const [planned, alsoPlanned] = [standing, task].flatMap(({ dependencies }) =>
    dependencies.planned ? [dependencies.planned] : [],
  );
  const stricterTurn = turnStrictness(task.turn.mode ?? 'off') > turnStrictness(standing.turn.mode) ? task : standing;
  return {
    goal: task.goal ?? standing.goal,
    criteria: renameClashes(standing.criteria, taskCriteria).entries.map((criterion) =>
      criterion.checks.length === 0 && checkIds.has(criterion.id)
        ? { ...criterion, checks: [criterion.id] }
        : criterion,
    ),
    checks: checks.entries,
    setup: standing.setup ?? (swaysChecks(standing, task.setup) ? undefined : task.setup),
    env: standing.setup ? standing.env : task.env,
    inheritEnv: standing.inheritEnv,
    changes: {
      frozen: both(({ changes }) => changes.frozen),
      forbidden: both(({ changes }) => changes.forbidden),
      only: both(({ changes }) => changes.only),
      planned: both(({ changes }) => changes.planned),
      behaviour: standing.changes.behaviour ?? task.changes.behaviour,
    },
    guards: { ...standing.guards, ...Object.fromEntries(tighter) },
    dependencies: {
      allow: both(({ dependencies }) => dependencies.allow),
      planned: planned?.filter((name) => alsoPlanned?.includes(name) ?? true),
      banned: both(({ dependencies }) => dependencies.banned),
    },
    sources: {
      authoritative: both(({ sources }) => sources.authoritative),
      reference: both(({ sources }) => sources.reference),
      // The task's exceptions must not open what the standing contract forbids.
      forbidden: union(
        standing.sources.forbidden,
        task.sources.forbidden.filter((entry) => !entry.startsWith('!') || standing.sources.forbidden.length === 0),
      ),
      onMissing: task.sources.onMissing === 'stop_and_ask' ? 'stop_and_ask' : standing.sources.onMissing,
    },
    refusedClaims: both(({ refusedClaims }) => refusedClaims),
    antiGoals: both(({ antiGoals }) => antiGoals),
    outOfScope: both(({ outOfScope }) => outOfScope),
    redactEnv: both(({ redactEnv }) => redactEnv),
    // Where text is sent is the standing contract's to say.
    turn: { ...standing.turn, mode: stricterTurn.turn.mode },
    proofs: { budgetMs: Math.max(proofBudget(standing), task.proofs.budgetMs ?? 0) },
    hook: { maxSendBacks: Math.max(standing.hook.maxSendBacks ?? DEFAULT_SEND_BACKS, task.hook.maxSendBacks ?? 0) },
  };
}
