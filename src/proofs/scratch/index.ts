import { type Listing, listTree } from '../../repo/checkout-listing.js';
import { openTree } from '../../repo/diff.js';
import type { Git } from '../../repo/git.js';
import { messageOf } from '../../system/errors.js';
import { endingDaemons } from '../../system/process.js';
import { observe } from './attempt.js';
import { BorrowingSite } from './borrowing-site.js';
import { CleanSite } from './clean-site.js';
import { findMissing } from './missing.js';
import type { ScratchOptions, ScratchRequest, ScratchRun, Site } from './model.js';

export type { ScratchOptions, ScratchRequest, ScratchRun } from './model.js';
export { toolchainOf } from './toolchain.js';

/**
 * The third-party module or program for want of which a run broke. Undefined where what is missing is code of the
 * project's own that the tree does not have yet, which is an honest failure.
 */
export const lacksDependency = (run: ScratchRun): string | undefined => ('problem' in run ? undefined : run.lacks);

const interruption = ({ reason }: AbortSignal): ScratchRun => ({
  problem: typeof reason === 'string' ? reason : 'interrupted',
});

/** Settles with the run, or as soon as it is given up while still waiting for its turn. */
function inTurn(earlier: Promise<unknown>, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const go = (): void => {
      signal?.removeEventListener('abort', go);
      resolve();
    };
    signal?.addEventListener('abort', go);
    if (signal?.aborted) go();
    void earlier.then(go);
  });
}

/** Lets `work` run checks on other trees than the user's, one at a time. Nothing is made until it first does. */
export async function withScratch<T>(
  git: Git,
  options: ScratchOptions,
  work: (run: (request: ScratchRequest) => Promise<ScratchRun>) => Promise<T>,
): Promise<T> {
  const { snapshot, redact } = options;
  const listings = new Map<string, Listing>();
  const listingOf = (tree: string): Listing => {
    const listing = listings.get(tree) ?? listTree(git, tree);
    listings.set(tree, listing);
    return listing;
  };
  const texts = openTree(git, snapshot);
  const read = (paths: RegExp): Map<string, string> =>
    texts.read([...listingOf(snapshot).files].filter((path) => paths.test(path)));
  let site: Site | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  async function runNow(request: ScratchRequest, mark: NodeJS.ProcessEnv): Promise<ScratchRun> {
    const { check, tree, signal } = request;
    const { root } = git.repository;
    signal?.throwIfAborted();
    if (check.kind === 'file')
      return observe(request, { git, root, project: root, commit: '', environment: {}, redact });
    if (check.kind === 'review') return { problem: 'a review cannot be run on another tree' };
    if (check.kind !== 'command' && !check.serve) return { problem: 'it asks an app that it does not start itself' };
    site ??= options.commit ? new CleanSite(git, options, mark) : new BorrowingSite(git, options, listingOf);
    const run = await site.run(request);
    signal?.throwIfAborted();
    if ('problem' in run) return { problem: redact(run.problem) };
    return { ...run, lacks: findMissing(run, { tree: listingOf(tree), snapshot: listingOf(snapshot), read }) };
  }

  function enqueue(request: ScratchRequest, mark: NodeJS.ProcessEnv): Promise<ScratchRun> {
    const { signal } = request;
    const run = inTurn(queue, signal)
      .then(() => runNow(request, mark))
      .catch((error) =>
        signal?.aborted
          ? interruption(signal)
          : { problem: redact(`no scratch checkout could be made: ${messageOf(error)}`) },
      );
    queue = Promise.all([queue, run]);
    return run;
  }

  const runAll = async (mark: NodeJS.ProcessEnv): Promise<T> => {
    try {
      return await work((request) => enqueue(request, mark));
    } finally {
      await queue;
    }
  };
  try {
    return await (options.commit ? endingDaemons({}, runAll) : runAll({}));
  } finally {
    site?.close();
  }
}
