import { environmentFacts } from '../checks/environment.js';
import type { RerunResult } from '../checks/second-run.js';
import type { Check, Contract } from '../contract/model.js';
import { diffTrees } from '../repo/diff.js';
import type { Git } from '../repo/git.js';
import { pathMatcher } from '../system/globs.js';
import { fingerprint } from '../system/hash.js';

/** What a report says of a pass, also when it is reused. */
type Facts = Pick<RerunResult, 'tests' | 'uncounted' | 'flaky'>;

/** `tree` is the latest that the pass stands for, and `ranOn` the one that it was earned on. */
type Stored = Record<string, { key: string; tree: string; ranOn?: string; facts?: Facts }>;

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
  note(check: Check, { status, reused, tests, uncounted, flaky }: RerunResult, tree: string): void {
    const ranOn = reused ? this.ranOn(check) : tree;
    if (status === 'passed')
      this.#stored[check.id] = { key: this.#key(check), tree, ranOn, facts: { tests, uncounted, flaky } };
    else delete this.#stored[check.id];
  }

  recall(check: Check): Facts | undefined {
    return this.#stored[check.id]?.facts;
  }

  ranOn(check: Check): string | undefined {
    return this.#stored[check.id]?.ranOn;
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
