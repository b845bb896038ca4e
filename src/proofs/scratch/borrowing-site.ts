import { basename, dirname, join, resolve } from 'node:path';
import { worktreeEnvironment } from '../../checks/environment.js';
import { describeCheck } from '../../contract/describe.js';
import type { Check } from '../../contract/model.js';
import { commitHolding } from '../../repo/borrow.js';
import { type Lease, leaseFolder } from '../../repo/checkout-lease.js';
import type { Listing } from '../../repo/checkout-listing.js';
import { SwitchingCheckout } from '../../repo/checkout-switch.js';
import { diffTrees } from '../../repo/diff.js';
import { removeAll } from '../../repo/file-copy.js';
import type { Git } from '../../repo/git.js';
import { shortId } from '../../system/hash.js';
import { Derivations, type Derived } from './derived.js';
import { namesIn } from './files.js';
import { isVirtualEnvironment } from './kinds.js';
import { findLoans, fitsInto, type Loans, packagesAbove, packagesOutside } from './loans.js';
import { Mirror } from './mirror.js';
import type { ScratchOptions, ScratchRequest, ScratchRun, Site } from './model.js';
import { managedEnvironment } from './python.js';
import { runOnOwnBuild, type Staged, type Treatments } from './rebuild.js';
import { redirectFiles } from './redirect.js';
import { type Move, Relocation } from './relocation.js';

const ABSENCE =
  /ENOENT|No such file|not found|cannot find|does not exist|could not (find|resolve)|failed to (load|resolve)/i;

/** Keeps installers away from what is not copied, and from replacing what is. */
const NO_INSTALLS = { PIP_REQUIRE_VIRTUALENV: '1', npm_config_verify_deps_before_run: 'false' };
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
    const wanted = this.#loans.left.find((path) => complaints.some((line) => line.includes(path)));
    return wanted ? { problem: `it needs ${wanted}, which git ignores and which is too large to copy` } : run;
  }

  close(): void {
    this.#lease.release(this.#size);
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

  #environmentFor(check: Check): NodeJS.ProcessEnv {
    const env = worktreeEnvironment();
    const isManaged = 'env' in check && !env.VIRTUAL_ENV;
    const managed = isManaged && managedEnvironment(resolve(this.#git.repository.root, check.cwd ?? '.'), env);
    return { ...env, ...NO_INSTALLS, ...(managed && { VIRTUAL_ENV: managed }) };
  }

  /** The stand-ins for folders of packages that lie outside the working tree. */
  #movesOutside(check: Check, env: NodeJS.ProcessEnv): Move[] {
    const project = this.#git.repository.root;
    const { PATH, VIRTUAL_ENV, UV_PROJECT_ENVIRONMENT } = { ...env, ...('env' in check && check.env) };
    const outside = packagesOutside(project, this.#loans, [
      PATH,
      VIRTUAL_ENV,
      UV_PROJECT_ENVIRONMENT,
      describeCheck(check),
    ]);
    const moves = outside.map(
      (from): Move => [from, join(this.#lease.folder, 'outside', shortId(from), basename(from))],
    );
    const above = packagesAbove(project);
    return above ? [...moves, [above, join(dirname(this.#checkout.root), 'node_modules')]] : moves;
  }

  async #stage({ tree, check, signal }: ScratchRequest): Promise<Staged> {
    const git = this.#git;
    const { snapshot, head, redact } = this.#options;
    const [project, { root }, { folder }] = [git.repository.root, this.#checkout, this.#lease];
    const listing = this.#listingOf(tree);
    const [packages = [], others = []] = [this.#loans.packages, this.#loans.others].map((paths) =>
      paths.filter((path) => fitsInto(listing, path)),
    );
    const environment = this.#environmentFor(check);
    const outside = this.#movesOutside(check, environment);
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
    const derivations = new Derivations({ project, root, listing, changed });
    const moved = listing.submodules.filter((path) => changed.includes(path));
    const derived: Derived[] = [
      ...others.flatMap((path) => derivations.ofLoan(path)),
      ...installed.flatMap((move) => derivations.ofPackages(...move)),
      ...moved.map((path) => ({ name: path, paths: [join(root, path)] })),
    ];
    return { setting, derived };
  }
}
