import { resolve } from 'node:path';
import type { Contract } from '../contract/model.js';
import { readContractText } from '../contract/read.js';
import { callingAgent } from '../harnesses/index.js';
import type { Git } from '../repo/git.js';
import { requireRepository } from '../repo/repository.js';
import { takeSnapshot } from '../repo/snapshot.js';
import { DonewhenError } from '../system/errors.js';
import { interruptible } from '../system/interrupt.js';
import { pathFrom } from '../system/paths.js';
import { type Base, namedBase } from './base.js';
import { baselineAt } from './baseline.js';
import { refuseAgent } from './person.js';
import { type Pin, readPin, removePin, writePin } from './pin.js';
import type { Opening } from './red-at-start.js';
import { othersAtWork } from './session/handover.js';
import { readContracts } from './validate.js';
import { withWorkspace } from './workspace.js';
import { callingSession, observeWorktree } from './worktree-base.js';

function requireWritable(git: Git): void {
  if (!git.store.writable) throw new DonewhenError(`cannot write to ${git.repository.gitDir}, where the pin is kept.`);
}

/** Pins a task and the tree as it is now. An agent may add a task, but that moves no base and replaces no other. */
export function startTask(
  task: string,
  { cwd = '.', base: option }: { cwd?: string; base?: string },
): Promise<{ pin: Pin; contract: Contract }> {
  const repository = requireRepository(resolve(cwd));
  return withWorkspace(repository, (git) => {
    const { current: contract } = readContracts({ cwd, task });
    const path = pathFrom(repository.root, resolve(cwd, task));
    const text = readContractText(resolve(cwd, task), path) ?? '';
    const existing = readPin(git.store);
    const byAgent = callingAgent() !== undefined;
    if (byAgent && existing?.path === path && existing.text === text) return { pin: existing, contract };
    if (existing) refuseAgent(`replace the pinned task (${existing.path})`);
    if (option !== undefined || process.env.DONE_BASE) refuseAgent("choose a task's base");
    requireWritable(git);

    const base: Base | undefined = byAgent
      ? observeWorktree(git, { session: callingSession(git) }).base
      : namedBase(git, option);
    const snapshot = takeSnapshot(git, base?.tree);
    const baseline = { ...baselineAt(git, snapshot), ...(base && { tree: base.tree, origin: base.commit }) };
    const idle = byAgent || othersAtWork(git, '').length > 0 ? undefined : { tree: snapshot.tree, intact: true };
    const pin: Pin = { path, text, baseline, evaluated: false, idle };
    writePin(git.store, pin);
    return { pin, contract };
  });
}

/** Runs the `fails_before` checks on the task's base, so that one which already passes is known before the work begins. */
export function tryTask({ baseline }: Pin, contract: Contract, cwd = '.'): Promise<Opening[]> {
  return withWorkspace(requireRepository(resolve(cwd)), async (git) => {
    if (!contract.checks.some(({ failsBefore }) => failsBefore)) return [];
    const { tryOnBase } = await import('./red-at-start.js');
    const snapshot = takeSnapshot(git, baseline.tree);
    return interruptible(({ signal }) => tryOnBase(git, contract, baseline.tree, snapshot, signal));
  });
}

/** The path of the task that was pinned, if any. */
export function clearTask(cwd = '.'): Promise<string | undefined> {
  return withWorkspace(requireRepository(resolve(cwd)), (git) => {
    refuseAgent('clear a task');
    requireWritable(git);
    const path = git.store.readCache<Pin>('task')?.path;
    removePin(git.store);
    return path;
  });
}
