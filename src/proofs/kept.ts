import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Roll } from '../checks/roll/model.js';
import type { Store } from '../state/store.js';
import type { Sight } from './sight.js';

/** What is known of one check on one tree. */
export interface Knowledge {
  whole?: Sight;
  /** Runs of some test files, as one. */
  part?: { files: string[]; roll: Roll };
  /** The files whose failures were run a second time. */
  repeated?: string[];
  /** The files, as a digest, whose failures here were shown not to be the scratch checkout's doing. */
  controlled?: string;
  /** Runs that a hook gave up, with the reason, so that no later stop pays for them again. */
  givenUp?: Record<string, string>;
}

const FOLDER = 'proofs';
const MOST_KEPT = 32;

/** Results by tree, check and toolchain. Without a store they last for one evaluation. */
export class Kept {
  readonly #store: Store | undefined;
  readonly #known = new Map<string, Knowledge>();

  constructor(store: Store | undefined) {
    this.#store = store;
  }

  get(tree: string, key: string): Knowledge {
    const name = `${FOLDER}/${tree}-${key}`;
    const known = this.#known.get(name) ?? this.#store?.readCache<Knowledge>(name) ?? {};
    this.#known.set(name, known);
    return known;
  }

  add(tree: string, key: string, news: Knowledge): void {
    const name = `${FOLDER}/${tree}-${key}`;
    const known = { ...this.get(tree, key), ...news };
    this.#known.set(name, known);
    if (this.#store?.writable) this.#store.write(name, known);
  }

  /** Drops the oldest, but never the base's nor those that this evaluation used. */
  prune(base: string): void {
    const store = this.#store;
    const spare = store?.list(FOLDER).filter((name) => !name.includes(base) && !this.#known.has(name)) ?? [];
    if (!store?.writable || spare.length <= MOST_KEPT) return;
    const age = (name: string): number =>
      statSync(join(store.dir, `${name}.json`), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const dated = spare.map((name) => ({ name, at: age(name) })).sort((one, other) => other.at - one.at);
    for (const { name } of dated.slice(MOST_KEPT)) store.remove(name);
  }
}
