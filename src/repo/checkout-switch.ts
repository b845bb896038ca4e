import { copyFileSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { Store } from '../state/store.js';
import { borrowRepository } from './borrow.js';
import { checkoutSettings } from './checkout.js';
import { diskPath, type RawPath, readablePath, statOf } from './disk.js';
import { removeAll } from './file-copy.js';
import { Git, splitNul } from './git.js';
import { IndexFile } from './index-file.js';

/** Between so many files, an abort is heard. */
const BATCH = 4000;

/** A checkout that goes from commit to commit, and from one process to the next, writing only what differs. */
export class SwitchingCheckout {
  readonly root: string;
  readonly #source: Git;
  readonly #index: IndexFile;

  /** `folder` may hold what an earlier one left. The tree goes inside it, under the name of the user's own. */
  constructor(source: Git, folder: string) {
    this.root = join(folder, 'tree', basename(source.repository.root));
    this.#source = source;
    const gitDir = join(this.root, '.git');
    const git = new Git({ root: this.root, gitDir, commonDir: gitDir }, new Store(folder));
    this.#index = new IndexFile(git, [...checkoutSettings(), 'core.sparseCheckout=false'], join(folder, 'index'));
  }

  /**
   * Leaves exactly the commit's files, and the `spared` paths as they are. A file that is written gets the present
   * time, so that a build tool sees it as newer than anything built before.
   */
  async switchTo(commit: string, spared: ReadonlySet<string>, signal?: AbortSignal): Promise<void> {
    const gitDir = join(this.root, '.git');
    for (const folder of [dirname(this.root), this.root]) if (!statOf(folder)?.isDirectory()) removeAll(folder);
    mkdirSync(this.root, { recursive: true });
    removeAll(gitDir);
    borrowRepository(this.#source, commit, gitDir);
    this.#index.run(['read-tree', '--reset', commit]);
    for (const path of this.#paths(['ls-files', '--others', '--directory']))
      this.#sweep(path.replace(/\/$/, ''), spared);

    let stale = this.#paths(['diff-files', '--name-only', '--ignore-submodules=dirty']);
    if (stale.some((path) => basename(path) === '.gitattributes')) {
      stale = this.#paths(['ls-files']);
      // git would leave a file that it takes for current, though its line ends may now be others.
      removeAll(this.#index.path);
      this.#index.run(['read-tree', commit]);
    }
    for (let start = 0; start < stale.length; start += BATCH) {
      await breathe();
      signal?.throwIfAborted();
      const input = Buffer.from(stale.slice(start, start + BATCH).join('\0'), 'latin1');
      this.#index.run(['checkout-index', '-fuz', '--stdin'], input);
    }
    copyFileSync(this.#index.path, join(gitDir, 'index'));
  }

  #paths(args: string[]): RawPath[] {
    return splitNul(this.#index.run([...args, '-z']));
  }

  #sweep(path: RawPath, spared: ReadonlySet<string>): void {
    const name = readablePath(path);
    if (spared.has(name)) return;
    const file = diskPath(this.root, path);
    const isHolder = statOf(file)?.isDirectory() && [...spared].some((inner) => inner.startsWith(`${name}/`));
    if (isHolder) for (const child of readdirSync(file, 'latin1')) this.#sweep(`${path}/${child}`, spared);
    else removeAll(file);
  }
}
