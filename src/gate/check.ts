import { resolve } from 'node:path';
import type { Progress } from '../checks/scheduler.js';
import { fallbackContract } from '../contract/drop-in-file.js';
import type { Git } from '../repo/git.js';
import { type Repository, requireRepository } from '../repo/repository.js';
import { resolveRevision } from '../repo/revisions.js';
import { withLock } from '../state/lock.js';
import { DonewhenError } from '../system/errors.js';
import { pathFrom } from '../system/paths.js';
import { isInsideCheck } from '../system/recursion.js';
import { baseOfCommit } from './base.js';
import { evaluate } from './evaluate.js';
import { recordVerdict } from './history/verdicts.js';
import { readPin } from './pin.js';
import type { Report } from './report.js';
import type { Run } from './run-record.js';
import { recordOf, writeSession } from './session/record.js';
import { missingSourceFindings } from './sources/findings.js';
import { withWorkspace } from './workspace.js';
import { callingSession, observeWorktree } from './worktree-base.js';

export interface ContractOptions {
  /** Any folder in the repository. Relative paths start here. Default: the process's own. */
  cwd?: string;
  /** A contract to use in place of `done.yaml`. */
  config?: string;
  /** A task contract, YAML or a Markdown plan, that adds to the standing one. */
  task?: string;
}

interface CommonOptions extends ContractOptions {
  /** The revision to compare with. */
  base?: string;
  /** Finding ids to accept, for this run alone. */
  approve?: readonly string[];
}

export interface CheckOptions extends CommonOptions {
  /** Run only the checks with these ids. The others are unverified. */
  checks?: readonly string[];
  /** Ends the running checks with all that they started. They and the rest are unverified. */
  signal?: AbortSignal;
  onProgress?(event: Progress): void;
  /** Another run in this worktree has to finish first. */
  onWait?(): void;
  /** Is given the report with its evidence, which `writeBundle` takes. */
  onRun?(run: Run): void;
}

export interface ScanOptions extends CommonOptions {
  /** Scan this commit, from git's objects alone, in place of the working tree. */
  commit?: string;
}

export function contractPaths(
  root: string,
  { cwd = '.', config, task }: ContractOptions,
): { config?: string; task?: string } {
  const locate = (file?: string): string | undefined => file && pathFrom(root, resolve(cwd, file));
  return { config: locate(config), task: locate(task) };
}

export function fallbackPath(root: string, { cwd = '.' }: ContractOptions): string | undefined {
  const file = fallbackContract(root, cwd);
  return file && pathFrom(root, file);
}

export function repositoryToCheck({ cwd = '.' }: ContractOptions): Repository {
  const repository = requireRepository(resolve(cwd));
  if (!isInsideCheck(repository.root)) return repository;
  throw new DonewhenError(
    'a check of this repository calls donewhen check or verify, which would never end. Use donewhen scan there.',
  );
}

export function commitSnapshot(git: Git, revision: string): { head: string; tree: string } {
  const head = resolveRevision(git, revision, 'commit');
  const tree = head && resolveRevision(git, head, 'tree');
  if (head && tree) return { head, tree };
  if (revision === 'HEAD') throw new DonewhenError('this repository has no commit yet. Commit, or run donewhen check.');
  throw new DonewhenError(`--commit names "${revision}", which is no commit in this repository.`);
}

/** The verdict on the working tree. Every check runs for real. */
export async function check(options: CheckOptions = {}): Promise<Report> {
  const repository = repositoryToCheck(options);
  const recorder = options.onRun && (await import('./run-record.js')).startRecording();
  return withWorkspace(repository, (git) =>
    withLock(git.store, options, async () => {
      const pin = readPin(git.store);
      const session = callingSession(git);
      const evaluated = await evaluate(git, {
        ...observeWorktree(git, { option: options.base, pin, session }),
        contracts: {
          ...contractPaths(repository.root, options),
          fallback: fallbackPath(repository.root, options),
          pin,
        },
        approve: options.approve,
        checks: options.checks?.length ? options.checks : 'all',
        passes: session && { record: recordOf('passes', session.id), reuse: false },
        observed: ({ policy }, change) => missingSourceFindings(repository.root, policy, change),
        signal: options.signal,
        onProgress: options.onProgress,
        onEvidence: recorder?.onEvidence,
      });
      const { report } = evaluated;
      if (recorder) options.onRun?.(recorder.finish(git, evaluated, options));
      if (!options.checks?.length) recordVerdict(git.store, report);
      // Something outside the tree has changed, an install for instance. The hook finds out for itself what.
      const differs = session?.last && session.last.verdict !== report.verdict && !options.checks?.length;
      if (differs && git.store.writable) writeSession(git.store, { ...session, stale: true });
      return report;
    }),
  );
}

/** The guards alone. Needs no contract and runs no project code. */
export async function scan(options: ScanOptions = {}): Promise<Report> {
  const repository = requireRepository(resolve(options.cwd ?? '.'));
  return withWorkspace(repository, async (git) => {
    const shared = { approve: options.approve, checks: 'none' } as const;
    const paths = contractPaths(repository.root, options);
    if (options.commit === undefined) {
      const pin = readPin(git.store);
      const worktree = observeWorktree(git, { option: options.base, pin, session: callingSession(git) });
      return (await evaluate(git, { ...shared, ...worktree, contracts: { ...paths, pin } })).report;
    }
    const snapshot = commitSnapshot(git, options.commit);
    const base = baseOfCommit(git, snapshot.head, options.base);
    return (await evaluate(git, { ...shared, base, snapshot, contracts: { ...paths, committed: true } })).report;
  });
}
