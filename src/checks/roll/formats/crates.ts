import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { HeardTest } from '../protocol.js';
import { filesUnder } from '../walk.js';

const DEEPEST_CRATE = 4;

const namesIn = (manifest: string): string[] =>
  [...readFileSync(manifest, 'utf8').matchAll(/^name *= *"(.+?)"/gm)].map(([, name = '']) => name.replaceAll('-', '_'));

/** Finds the files of a Cargo workspace by the paths that Cargo prints, which start at one package or another. */
export class Crates {
  readonly #folder: string;
  readonly #root: string;
  readonly #found = new Map<string, string | undefined>();
  #packages: string[] | undefined;
  #last: string | undefined;

  constructor(folder: string, root: string) {
    this.#folder = folder;
    this.#root = root;
  }

  /** Cargo runs one package's targets together, so where a path fits several, the last one found is the likeliest. */
  find(path: string, crate: string): string | undefined {
    const key = `${this.#last} ${crate} ${path}`;
    if (this.#found.has(key)) return this.#found.get(key);
    this.#packages ??= filesUnder(this.#root, DEEPEST_CRATE, 'target')
      .filter((file) => basename(file) === 'Cargo.toml')
      .map(dirname);
    const holders = this.#packages.filter((folder) => existsSync(join(folder, path)));
    const named = holders.filter((folder) => namesIn(join(folder, 'Cargo.toml')).includes(crate.replaceAll('-', '_')));
    const likely = named.length > 0 ? named : holders;
    const home = [this.#last, this.#folder].find((folder) => folder && likely.includes(folder)) ?? likely[0];
    this.#last = home ?? this.#last;
    const file = home && join(home, path);
    this.#found.set(`${this.#last} ${crate} ${path}`, file);
    return file;
  }

  /** Follows a test's module path from its target's file, for as long as the modules are files. */
  place(target: string | undefined, path: string[]): Pick<HeardTest, 'file' | 'name'> {
    if (!target) return { name: path };
    let [file, folder, name] = [target, dirname(target), path];
    while (name.length > 1) {
      folder = join(folder, name[0] ?? '');
      const next = [`${folder}.rs`, join(folder, 'mod.rs')].find((each) => each !== target && existsSync(each));
      if (!next) break;
      [file, name] = [next, name.slice(1)];
    }
    return { file, name };
  }
}
