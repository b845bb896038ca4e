import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { commitEnvironment } from '../../checks/environment.js';
import { commitHolding } from '../../repo/borrow.js';
import { Checkout, CLOCK_TICK_MS } from '../../repo/checkout.js';
import { dispose, makeRunFolder } from '../../repo/checkout-folder.js';
import { listTree } from '../../repo/checkout-listing.js';
import type { Git } from '../../repo/git.js';
import { attempt, type Setting } from './attempt.js';
import type { ScratchOptions, ScratchRequest, ScratchRun, Site } from './model.js';
import { redirectFiles } from './redirect.js';
import { Relocation } from './relocation.js';
import { setupCheck } from './setup.js';

interface Prepared {
  tree: string;
  checkout: Checkout;
  setting: Setting;
  problem?: string;
}

/** Borrows nothing. Setup runs once for each tree, since what it builds is of that tree. */
export class CleanSite implements Site {
  readonly #git: Git;
  readonly #options: ScratchOptions;
  /** Ends, in the end, the daemons that setup starts. */
  readonly #mark: NodeJS.ProcessEnv;
  #folder: string | undefined;
  #prepared: Prepared | undefined;

  constructor(git: Git, options: ScratchOptions, mark: NodeJS.ProcessEnv) {
    this.#git = git;
    this.#options = options;
    this.#mark = mark;
  }

  async run(request: ScratchRequest): Promise<ScratchRun> {
    const { checkout, setting, problem } =
      this.#prepared?.tree === request.tree ? this.#prepared : await this.#prepare(request);
    if (problem) {
      if (request.signal?.aborted) this.close();
      return { problem };
    }
    checkout.inspect();
    checkout.restore();
    await sleep(CLOCK_TICK_MS);
    return attempt(request, setting);
  }

  close(): void {
    if (this.#folder) dispose(this.#folder, this.#prepared?.checkout.size ?? 0);
    this.#folder = undefined;
    this.#prepared = undefined;
  }

  async #prepare({ tree, signal }: ScratchRequest): Promise<Prepared> {
    this.close();
    const git = this.#git;
    const { contract, redact } = this.#options;
    const project = git.repository.root;
    const commit = commitHolding(git, tree, this.#options.commit);
    const folder = makeRunFolder(project);
    this.#folder = folder;
    const checkout = new Checkout(git, commit, folder, basename(project));
    const { root } = checkout;
    const environment = { ...commitEnvironment(commit, contract.inheritEnv), ...this.#mark };
    const relocation = new Relocation([[project, root]], folder);
    const setting = { git, commit, project, root, folder, relocation, environment, redact };
    const prepared: Prepared = { tree, checkout, setting, problem: 'the checkout could not be prepared' };
    this.#prepared = prepared;

    redirectFiles(setting, listTree(git, tree));
    const check = contract.setup && setupCheck(contract.setup, contract.env);
    const setup = check && (await attempt({ tree, check, signal }, setting));
    if (setup && 'problem' in setup) prepared.problem = `setup could not be trusted: ${setup.problem}`;
    else if (setup && setup.result.status !== 'passed')
      prepared.problem = `setup did not pass: ${setup.result.message}`;
    else {
      checkout.adopt(true);
      prepared.problem = undefined;
    }
    return prepared;
  }
}
