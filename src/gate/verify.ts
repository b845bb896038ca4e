import { dropInOnDisk } from '../contract/drop-in-file.js';
import type { Git } from '../repo/git.js';
import { hasUncommittedWork } from '../repo/uncommitted.js';
import { DonewhenError } from '../system/errors.js';
import { type Base, baseOfCommit } from './base.js';
import { type CheckOptions, commitSnapshot, contractPaths, fallbackPath, repositoryToCheck } from './check.js';
import { evaluate, type Shard } from './evaluate.js';
import type { Report } from './report.js';
import { startRecording } from './run-record.js';
import { withWorkspace } from './workspace.js';

export interface VerifyOptions extends Omit<CheckOptions, 'onWait'> {
  /** Default: HEAD. */
  commit?: string;
  /** Run one part of the checks. The others are unverified until the parts' bundles are merged. */
  shard?: Shard;
}

/** A contract without guards needs no base, so a shallow clone will do for it. */
function baseAndConfig(
  git: Git,
  { head, tree }: { head: string; tree: string },
  options: VerifyOptions,
): { base: Base; config?: string } {
  try {
    return { base: baseOfCommit(git, head, options.base), config: options.config };
  } catch (error) {
    const config = dropInOnDisk(git.repository.root, options.cwd ?? '.', options.config);
    if (!(error instanceof DonewhenError) || !config || options.base || options.task) throw error;
    return { base: { tree, commit: head, reason: 'itself, as this clone has no base' }, config };
  }
}

const BUILDS = /\b(build|compile|tsc)\b/;
const NOT_FOUND = /not.found|(cannot|could not|failed to) (find|resolve)|no such file/i;

function adviceOn(git: Git, { checks, setup }: Report, { commit }: VerifyOptions): string[] {
  const lacksTools = !setup && checks.some(({ cause }) => cause === 'missing-program');
  const built = checks.findIndex(({ status, command }) => status === 'passed' && BUILDS.test(command));
  const lostBuild =
    built >= 0 &&
    !BUILDS.test(setup?.command ?? '') &&
    checks.slice(built + 1).some(({ status, excerpt = [] }) => status === 'failed' && NOT_FOUND.test(excerpt.join()));
  return [
    ...(commit === undefined && hasUncommittedWork(git) ? ['Uncommitted work is not part of this verdict.'] : []),
    ...(lacksTools
      ? ['A clean checkout holds no installed packages. Install them under "setup", such as npm ci.']
      : []),
    ...(lostBuild ? ['What one check builds is gone before the next. If another needs it, build under "setup".'] : []),
  ];
}

/** The verdict on a commit, from clean checkouts. No session, pin, approval or earlier result has a say. */
export async function verify(options: VerifyOptions = {}): Promise<Report> {
  const repository = repositoryToCheck(options);
  const { root } = repository;
  const { approve, shard, signal, onProgress } = options;
  if (shard && options.checks?.length) throw new DonewhenError('--shard and --check cannot be combined.');
  const recorder = options.onRun && startRecording();
  return withWorkspace(repository, async (git) => {
    const snapshot = commitSnapshot(git, options.commit ?? 'HEAD');
    const { base, config } = baseAndConfig(git, snapshot, options);
    const evaluated = await evaluate(git, {
      ...{ base, snapshot, commit: snapshot.head, approve, shard, signal, onProgress },
      contracts: {
        ...contractPaths(root, { ...options, config }),
        fallback: fallbackPath(root, options),
        committed: true,
      },
      checks: options.checks?.length ? options.checks : 'all',
      onEvidence: recorder?.onEvidence,
    });
    const { report } = evaluated;
    report.notes.push(...adviceOn(git, report, options));
    if (recorder) options.onRun?.(recorder.finish(git, evaluated, options));
    return report;
  });
}
