import { join, posix } from 'node:path';
import { isProse, isTestArea } from '../../guards/languages/paths.js';
import { foldersAbove, type Listing } from '../../repo/checkout-listing.js';
import { dependenciesOf, type PackageJson, parsePackage, textOf } from './files.js';
import { PYTHON } from './python.js';
import type { Stage } from './redirect.js';

/** Something borrowed that was made from files which the tree has otherwise. */
export interface Derived {
  /** For a person. */
  name: string;
  /** Where its copy is. */
  paths: string[];
  /** How the tree can make its own. Those of lower `order` go first. */
  recipe?: { run: string[]; cwd: string; order: number };
}

const MANIFESTS = ['package.json', 'pyproject.toml', 'setup.py', 'Cargo.toml', 'go.mod'];
const NO_INPUT = /(^|\/)(done\.yaml|package-lock\.json|pnpm-lock\.yaml|\w+\.lock|\.git\w+)$|^\.(done|github)\//;

export const isSource = (path: string): boolean => !isTestArea(path) && !isProse(path) && !NO_INPUT.test(path);

/** How a checked-out tree differs from the snapshot, and which of its packages that can affect. */
export class Differences {
  readonly stage: Stage;
  readonly changed: string[];
  /** By folder. */
  readonly packages = new Map<string, PackageJson>();
  readonly #listing: Listing;
  readonly #needs = new Map<string, string[]>();

  constructor(stage: Stage, listing: Listing, changed: string[]) {
    this.stage = stage;
    this.changed = changed;
    this.#listing = listing;
    for (const path of listing.files) {
      if (posix.basename(path) === 'package.json')
        this.packages.set(posix.dirname(path), parsePackage(textOf(join(stage.root, path))));
    }
  }

  /** The folder of the package that a path belongs to. */
  ownerOf(path: string): string {
    const isPackage = (at: string): boolean => MANIFESTS.some((name) => this.#listing.files.has(posix.join(at, name)));
    return foldersAbove(path).find(isPackage) ?? '.';
  }

  /** The changed paths that a package's output may come from. Only npm's manifests are read to narrow them. */
  affecting(owner: string): string[] {
    if (owner === '.' || !this.packages.has(owner)) return this.changed;
    const folders = new Set(['.', ...this.#needsOf(owner)]);
    return this.changed.filter((path) => folders.has(this.ownerOf(path)) || foldersAbove(path).includes(owner));
  }

  /** The nearest way to make an ignored path anew, by a script of one of these names. */
  recipeFor(path: string, scripts: string[]): Derived['recipe'] {
    for (const cwd of foldersAbove(path)) {
      if (/\.(so|pyd)$/.test(path) && this.#listing.files.has(posix.join(cwd, 'setup.py')))
        return { run: [PYTHON, 'setup.py', 'build_ext', '--inplace', '--force'], cwd, order: 0 };
      const script = scripts.find((name) => this.packages.get(cwd)?.scripts?.[name]);
      if (script)
        return { run: ['npm', 'run', script], cwd, order: /gen/.test(script) ? 0 : this.#needsOf(cwd).length };
    }
    return undefined;
  }

  /** A package's folder, and those of the project's packages that it depends on, however indirectly. */
  #needsOf(owner: string): string[] {
    const known = this.#needs.get(owner);
    if (known) return known;
    const found = new Set([owner]);
    for (const folder of found) {
      const names = new Set(dependenciesOf(this.packages.get(folder) ?? {}));
      for (const [other, { name = '' }] of this.packages) if (names.has(name)) found.add(other);
    }
    this.#needs.set(owner, [...found]);
    return [...found];
  }
}
