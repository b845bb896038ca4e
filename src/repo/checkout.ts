import { copyFileSync, mkdirSync, readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { Store } from '../state/store.js';
import { borrowRepository } from './borrow.js';
import { diskPath, type RawPath, readablePath, statOf } from './disk.js';
import { copyEntry, removeAll } from './file-copy.js';
import { Git, splitNul } from './git.js';
import { type Drift, Inventory } from './inventory.js';

/** How a checkout has come to differ from its commit, as git sees it. */
export interface Alteration {
  movedHead: boolean;
  changed: string[];
  /** New files that no rule ignores. */
  created: string[];
}

/** Copies of the files that git cannot give back: those of the git folder, and those that setup made. */
interface Spares {
  folder: string;
  paths: Set<RawPath>;
}

const UNALTERED: Alteration = { movedHead: false, changed: [], created: [] };
/** Also for a repository that git can no longer read. */
const HEADLESS: Alteration = { ...UNALTERED, movedHead: true };

/** File times advance in ticks. A change made in the tick in which the checkout was noted would not show. */
export const CLOCK_TICK_MS = 12;

export const checkoutSettings = (): string[] => [`checkout.workers=${Math.ceil(availableParallelism() / 2)}`];

const isInGitFolder = (path: RawPath): boolean => path === '.git' || path.startsWith('.git/');

/** The files of one commit, which can be put back as they were after each check. */
export class Checkout {
  readonly root: string;
  readonly #git: Git;
  readonly #commit: string;
  /** Out of a check's reach, so that `git update-index --assume-unchanged` hides nothing. */
  readonly #index: string;
  #inventory: Inventory;
  #spares: Spares;
  #drift: Drift = { damaged: [], added: [] };
  /** What belongs in the folder above the tree, where tools look for packages and settings too. */
  #above: string[];

  /** `folder` is new. The tree goes inside it, under the name of the user's own. */
  constructor(source: Git, commit: string, folder: string, name: string) {
    this.root = join(folder, 'tree', name);
    this.#commit = commit;
    this.#above = [name];
    this.#index = join(folder, 'index');
    const gitDir = join(this.root, '.git');
    this.#git = new Git({ root: this.root, gitDir, commonDir: gitDir }, new Store(folder));
    borrowRepository(source, commit, gitDir);
    this.#git.bytes(['read-tree', '--reset', '-u', commit], {
      index: this.#index,
      config: checkoutSettings(),
    });
    copyFileSync(this.#index, join(gitDir, 'index'));
    this.#inventory = new Inventory(this.root);
    this.#spares = { folder: join(folder, 'spares'), paths: new Set() };
    this.#keep([...this.#inventory.entries.keys()].filter(isInGitFolder));
  }

  get size(): number {
    return this.#inventory.entries.size;
  }

  /** Says what has been done to the checkout, and notes it for `restore`. */
  inspect(): Alteration {
    this.#drift = this.#inventory.drift();
    const { damaged, added } = this.#drift;
    // A check may have broken the repository, which is its failure and no error of ours.
    const atCommit = (): boolean => this.#git.run(['rev-parse', 'HEAD']).stdout.toString().trim() === this.#commit;
    if (damaged.includes('.git') || ([...damaged, ...added].some(isInGitFolder) && !atCommit())) return HEADLESS;
    const touched = [...damaged, ...added].filter((path) => !isInGitFolder(path));
    return touched.length > 0 ? this.#status(touched) : UNALTERED;
  }

  /** Undoes what the last `inspect` saw. */
  restore(): void {
    const { damaged, added } = this.#drift;
    const parent = dirname(this.root);
    mkdirSync(parent, { recursive: true });
    for (const name of readdirSync(parent)) if (!this.#above.includes(name)) removeAll(join(parent, name));
    for (const path of [...added, ...damaged]) removeAll(path ? diskPath(this.root, path) : this.root);
    const committed: RawPath[] = [];
    for (const path of damaged) {
      const file = diskPath(this.root, path);
      if (this.#inventory.entries.get(path)?.isFolder) mkdirSync(file);
      else if (this.#spares.paths.has(path)) copyEntry(diskPath(this.#spares.folder, path), file);
      else committed.push(path);
    }
    const input = Buffer.from(committed.join('\0'), 'latin1');
    if (input.length > 0) this.#git.bytes(['checkout-index', '-fuz', '--stdin'], { index: this.#index, input });
    for (const path of damaged) this.#inventory.record(path);
    this.#drift = { damaged: [], added: [] };
  }

  /** Makes the present state the one that `restore` returns to. Without `spare`, that can no longer be called. */
  adopt(spare: boolean): void {
    const before = this.#inventory.entries;
    this.#inventory = new Inventory(this.root);
    this.#above = readdirSync(dirname(this.root));
    this.#drift = { damaged: [], added: [] };
    if (!spare) return;
    const made = [...this.#inventory.entries].filter(
      ([path, { ctimeMs, isFolder }]) => !before.has(path) || (!isFolder && before.get(path)?.ctimeMs !== ctimeMs),
    );
    this.#keep(made.map(([path]) => path));
  }

  /** Takes over what another checkout of the commit has adopted. */
  imitate(other: Checkout): void {
    this.#spares = other.#spares;
    for (const path of this.#inventory.entries.keys()) {
      if (!other.#inventory.entries.has(path)) removeAll(diskPath(this.root, path));
    }
    for (const path of this.#spares.paths) this.#copy(this.#spares.folder, this.root, path);
    this.adopt(false);
  }

  #copy(from: string, to: string, path: RawPath): void {
    const isFolder = statOf(diskPath(from, path))?.isDirectory();
    if (!isFolder && statOf(diskPath(to, path))) removeAll(diskPath(to, path));
    copyEntry(diskPath(from, path), diskPath(to, path));
  }

  #keep(paths: RawPath[]): void {
    const { folder } = this.#spares;
    for (const parent of new Set(paths.map(dirname))) mkdirSync(diskPath(folder, parent), { recursive: true });
    for (const path of paths) {
      this.#copy(this.root, folder, path);
      if (statOf(diskPath(folder, path))) this.#spares.paths.add(path);
      else {
        // A socket or a pipe cannot be copied, and whatever listened on it has been ended.
        removeAll(diskPath(this.root, path));
        this.#inventory.entries.delete(path);
      }
    }
  }

  /** Only what was touched counts: git also calls a file changed that was committed with the wrong line ends. */
  #status(touched: RawPath[]): Alteration {
    const args = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all'];
    const { status, stdout } = this.#git.run([...args, '--ignore-submodules=untracked'], { index: this.#index });
    if (status !== 0) return HEADLESS;
    const entries = splitNul(stdout.toString('latin1'));
    // The second column compares the files with the index. The first, about HEAD, has been judged already.
    const pathsOf = (marks: RegExp): RawPath[] =>
      entries.filter((entry) => marks.test(entry)).map((entry) => entry.slice(3));
    const known = this.#inventory.entries;
    const exact = new Set(touched);
    const wasTouched = (path: RawPath): boolean =>
      exact.has(path) || (Boolean(known.get(path)?.isFolder) && touched.some((inner) => inner.startsWith(`${path}/`)));
    const changed = pathsOf(/^.[^ ?]/).filter(wasTouched);
    const created = pathsOf(/^\?/).filter((path) => !known.has(path.replace(/\/$/, '')));
    return { movedHead: false, changed: changed.map(readablePath), created: created.map(readablePath) };
  }
}
