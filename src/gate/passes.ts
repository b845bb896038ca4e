import { environmentFacts } from '../checks/environment.js';
import type { Check, Contract } from '../contract/model.js';
import { diffTrees } from '../repo/diff.js';
import type { Git } from '../repo/git.js';
import { pathMatcher } from '../system/globs.js';
import { fingerprint } from '../system/hash.js';

type Stored = Record<string, { key: string; tree: string }>;

/** Which paths differ between two trees, other than those that the patterns cover. */
export function treeComparer(git: Git): (from: string, to: string, exempt: string[][]) => string[] {
  const known = new Map<string, string[]>();
  return (from, to, exempt) => {
    const paths = known.get(from + to) ?? diffTrees(git, from, to).map((file) => file.path);
    known.set(from + to, paths);
    const matchers = paths.length > 0 ? exempt.map(pathMatcher) : [];
    return paths.filter((path) => !matchers.some((matches) => matches(path)));
  };
}

/** The checks that passed in one session, each with the tree that it passed on. */
export class Passes {
  readonly #git: Git;
  readonly #record: string;
  readonly #contract: string;
  readonly #stored: Stored;
  readonly #differing: ReturnType<typeof treeComparer>;

  constructor(git: Git, record: string, contract: Contract) {
    this.#git = git;
    this.#record = record;
    this.#contract = fingerprint(contract);
    this.#stored = Object.assign(Object.create(null), git.store.readCache<Stored>(record));
    this.#differing = treeComparer(git);
  }

  holds(check: Check, tree: string): boolean {
    // A running app can change while the tree does not, and a file is read faster than a pass is looked up.
    const pass = check.kind === 'command' ? this.#stored[check.id] : undefined;
    if (!pass || (pass.tree !== tree && check.ignores.length === 0) || pass.key !== this.#key(check)) return false;
    return this.#differing(pass.tree, tree, [check.ignores]).length === 0;
  }

  /** A check that ran and did not pass loses its earlier pass. */
  note(check: Check, passedOn: string | undefined): void {
    if (passedOn) this.#stored[check.id] = { key: this.#key(check), tree: passedOn };
    else delete this.#stored[check.id];
  }

  save(): void {
    if (this.#git.store.writable) this.#git.store.write(this.#record, this.#stored);
  }

  #key(check: Check): string {
    return fingerprint([
      this.#contract,
      check.kind === 'command' && environmentFacts(check, this.#git.repository.root),
    ]);
  }
}
