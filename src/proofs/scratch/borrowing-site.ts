import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { commitHolding } from '../../repo/borrow.js';
import { type Lease, leaseFolder } from '../../repo/checkout-lease.js';
import type { Listing } from '../../repo/checkout-listing.js';
import { SwitchingCheckout } from '../../repo/checkout-switch.js';
import { diffTrees } from '../../repo/diff.js';
import { removeAll } from '../../repo/file-copy.js';
import type { Git } from '../../repo/git.js';
import { isWithin, namesIn, realFolder } from '../../system/paths.js';
import { derivedLoan, derivedPackages } from './derived.js';
import { type Derived, Differences } from './differences.js';
import { isVirtualEnvironment } from './kinds.js';
import { findLoans, fitsInto, type Loans } from './loans.js';
import { Mirror } from './mirror.js';
import type { ScratchOptions, ScratchRequest, ScratchRun, Site } from './model.js';
import { borrowedEnvironment, movesOutside } from './outside.js';
import { runOnOwnBuild, type Staged, type Treatments } from './rebuild.js';
import { redirectFiles } from './redirect.js';
import { type Move, Relocation } from './relocation.js';

const ABSENCE =
  /ENOENT|No such file|not found|cannot find|does not exist|could not (find|resolve)|failed to (load|resolve)/i;

const MOST_CRATE_FILES_TO_REDO = 30;
const PIP_REFUSAL = 'Could not find an activated virtualenv';

/** Runs trees with copies of what is installed in the working tree. */
export class BorrowingSite implements Site {
  readonly #git: Git;
  readonly #options: ScratchOptions;
  readonly #loans: Loans;
  readonly #lease: Lease;
  readonly #checkout: SwitchingCheckout;
  readonly #listingOf: (tree: string) => Listing;
  /** By check, so that a later run does not have to find out again. */
  readonly #treatments = new Map<string, Treatments>();
  #size = 0;

  constructor(git: Git, options: ScratchOptions, listingOf: (tree: string) => Listing) {
    this.#git = git;
    this.#options = options;
    this.#listingOf = listingOf;
    this.#loans = findLoans(git, options.snapshot, listingOf(options.snapshot));
    this.#lease = leaseFolder(git.repository.root);
    this.#checkout = new SwitchingCheckout(git, this.#lease.folder);
  }

  async run(request: ScratchRequest): Promise<ScratchRun> {
    const treatments = this.#treatments.get(request.check.id) ?? new Map();
    this.#treatments.set(request.check.id, treatments);
    const run = await runOnOwnBuild(request, () => this.#stageAnyhow(request), treatments);
    if ('problem' in run || run.result.status === 'passed') return run;
    if (run.output.includes(PIP_REFUSAL))
      return { problem: "it would install into a Python that is not the project's own" };
    const complaints = run.output.split('\n').filter((line) => ABSENCE.test(line));
    const absent = this.#loans.left.filter((path) => !existsSync(join(this.#checkout.root, path)));
    const wanted = absent.find((path) =>
      complaints.some((line) => `/${line.replaceAll(/[\s'":]/g, '/')}/`.includes(`/${path}/`)),
    );
    return wanted ? { problem: `it needs ${wanted}, which git ignores and which is too large to copy` } : run;
  }

  close(): void {
    // Compiled dependencies are worth keeping, however few their files.
    const hasCompiled = namesIn(join(this.#lease.folder, 'cargo/debug/deps')).length > MOST_CRATE_FILES_TO_REDO;
    this.#lease.release(hasCompiled ? Number.POSITIVE_INFINITY : this.#size);
  }

  /** A kept checkout may have been damaged in any way since, by a cleaner of temporary files for one. */
  async #stageAnyhow(request: ScratchRequest): Promise<Staged> {
    try {
      return await this.#stage(request);
    } catch (error) {
      if (request.signal?.aborted) throw error;
      for (const name of ['tree', 'index', 'index.lock', 'outside']) removeAll(join(this.#lease.folder, name));
      return this.#stage(request);
    }
  }

  async #stage({ tree, check, signal }: ScratchRequest): Promise<Staged> {
    const git = this.#git;
    const { snapshot, head, redact } = this.#options;
    const [project, { root }, { folder }] = [git.repository.root, this.#checkout, this.#lease];
    const listing = this.#listingOf(tree);
    const [packages = [], others = []] = [this.#loans.packages, this.#loans.others].map((paths) =>
      paths.filter((path) => fitsInto(listing, path)),
    );
    const environment = borrowedEnvironment(project, check);
    const outside = movesOutside({ project, root, folder }, this.#loans, check, environment);
    const relocation = new Relocation([[project, root], ...outside], folder);
    const twins = (paths: string[]): Move[] => paths.map((path) => [join(project, path), join(root, path)]);
    const commit = commitHolding(git, tree, head);
    const setting = { git, commit, project, root, folder, relocation, environment, redact };

    this.#size = Math.max(this.#size, listing.files.size);
    await this.#checkout.switchTo(commit, new Set([...packages, ...others]), signal);
    const standIns = [root, ...outside.map(([, to]) => to)];
    for (const parent of [dirname(root), join(folder, 'outside')]) {
      for (const path of namesIn(parent).map((name) => join(parent, name)))
        if (!standIns.some((each) => each === path || dirname(each) === path)) removeAll(path);
    }
    redirectFiles(setting, listing);
    const mirror = new Mirror(relocation, signal);
    try {
      for (const move of [...twins([...packages, ...others, ...listing.submodules]), ...outside])
        await mirror.update(...move);
    } finally {
      this.#size = Math.max(this.#size, listing.files.size + mirror.size);
    }

    const installed = [...twins(packages), ...outside];
    if (installed.some(([from]) => isVirtualEnvironment(from))) environment.UV_NO_SYNC = '1';
    const changed = diffTrees(git, tree, snapshot).map(({ path }) => path);
    if (changed.length === 0) return { setting, derived: [] };
    const differences = new Differences(setting, listing, changed);
    const derived: Derived[] = [
      ...others.flatMap((path) => derivedLoan(path, differences)),
      ...installed.flatMap((move) => derivedPackages(move, differences)),
      ...listing.submodules
        .filter((path) => changed.includes(path))
        .map((name) => ({ name, paths: [join(root, name)] })),
    ];
    // These get touched and removed, so none may lie behind a link to the user's files.
    return {
      setting,
      derived: derived.filter(({ paths }) => paths.every((path) => isWithin(realFolder(dirname(path)), folder))),
    };
  }
}
