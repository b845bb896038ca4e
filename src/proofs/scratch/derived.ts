import { existsSync } from 'node:fs';
import { basename, join, posix, relative } from 'node:path';
import { isCode, isProse, isTestArea, stemOf } from '../../guards/languages/paths.js';
import { foldersAbove, type Listing } from '../../repo/checkout-listing.js';
import { statOf } from '../../repo/disk.js';
import { pathFrom } from '../../system/paths.js';
import { dependenciesOf, filesUnder, namesIn, type PackageJson, parsePackage, textOf } from './files.js';
import { isVirtualEnvironment } from './kinds.js';
import { installedCopies } from './python.js';

/** Something borrowed that was made from files which the tree has otherwise. */
export interface Derived {
  /** For a person. */
  name: string;
  /** Where its copy is. */
  paths: string[];
  /** How the tree can make its own. Those of lower `order` go first. */
  recipe?: { run: string[]; cwd: string; order: number };
}

export interface Situation {
  project: string;
  root: string;
  listing: Listing;
  /** The paths in which the tree and the snapshot differ. */
  changed: string[];
}

const MANIFESTS = ['package.json', 'pyproject.toml', 'setup.py', 'Cargo.toml', 'go.mod'];
const BUILT =
  /^[._]?(dist|build|lib|libs|out|output|bin|obj|es|esm|cjs|umd|target|compiled|bundles?|next|nuxt)([-_.]\w+)?$/;
const GENERATED = /(^|[/._-])(gen|generated|codegen|pb|pb2)([/._-]|$)/i;
const GENERATOR_INPUT =
  /\.(proto|graphql|gql|prisma|thrift|avsc|fbs|capnp|sql|xsd|wsdl|y|l|g4|peg\w*|ne|tmpl|tpl|j2|hbs|ejs|in|json|ya?ml|csv)$|(^|[/._-])(code)?gen(erat\w+)?[/._-]/i;
const NATIVE = /\.(so|pyd|dylib|dll|node|wasm|o|a|exe|class|jar)$/;
const NATIVE_SOURCE = /\.(c|cc|cpp|cxx|h|hpp|pyx|pxd|pxi|rs|go|zig|f|f90|cu|java|kt|gyp)$|(^|\/)setup\.py$/;
const NO_INPUT = /(^|\/)(done\.yaml|package(-lock)?\.json|pnpm-lock\.yaml|\.git\w+)$|^\.(done|github)\//;

const isSource = (path: string): boolean => !isTestArea(path) && !isProse(path) && !NO_INPUT.test(path);
const liesIn = (path: string, folder: string): boolean => folder === '.' || `${path}/`.startsWith(`${folder}/`);

/** Tells, from names and manifests, what may be out of date. To err towards that costs only time. */
export class Derivations {
  readonly #at: Situation;
  readonly #packages = new Map<string, PackageJson>();
  readonly #needs = new Map<string, string[]>();

  constructor(at: Situation) {
    this.#at = at;
    for (const path of at.listing.files) {
      if (posix.basename(path) === 'package.json')
        this.#packages.set(posix.dirname(path), parsePackage(textOf(join(at.root, path))));
    }
  }

  /** For an ignored file or folder that is not packages. */
  ofLoan(path: string): Derived[] {
    const { root, changed, listing } = this.#at;
    const owner =
      foldersAbove(path).find((at) => MANIFESTS.some((name) => listing.files.has(posix.join(at, name)))) ?? '.';
    const near = this.#changedFor(owner);
    const sources = near.filter(isSource);
    const name = posix.basename(path);
    const copy = join(root, path);
    const files = [...filesUnder(copy)].map(({ file }) => basename(file));
    const code = files.filter((file) => isCode(file) || NATIVE.test(file));
    const stems = new Set(code.map((file) => stemOf(file).replace(/_pb2?(_grpc)?$/, '')));
    const hasNamesake = near.some((each) => !isProse(each) && stems.has(stemOf(each)));
    const derived = (scripts: RegExp): Derived[] => [
      { name: path, paths: [copy], recipe: this.#recipe(path, scripts) },
    ];

    if (NATIVE.test(name)) return changed.some((each) => NATIVE_SOURCE.test(each)) ? derived(/^build$/) : [];
    const isFolder = statOf(copy)?.isDirectory();
    if (GENERATED.test(path) || (!isFolder && isCode(path))) {
      const isOutdated = changed.some((each) => isSource(each) && GENERATOR_INPUT.test(each));
      const isBundle = !GENERATED.test(path) && /\.[cm]?js$/.test(name) && !/config|local|env|secret/.test(name);
      const isNamesake = hasNamesake && !(GENERATED.test(path) && stems.has('index'));
      return isOutdated || isNamesake || (isBundle && sources.length > 0)
        ? derived(/^(generate|codegen|gen|build)$/)
        : [];
    }
    const isProgram = !isFolder && ((statOf(copy)?.mode ?? 0) & 0o100) !== 0 && !name.includes('.');
    const isBuilt =
      isProgram || code.length > 0 || [...foldersAbove(path), path].some((at) => BUILT.test(posix.basename(at)));
    return isBuilt && (sources.length > 0 || hasNamesake) ? derived(/^(build|compile)$/) : [];
  }

  /** For a folder of packages: the project's own code, installed as a copy. */
  ofPackages(original: string, copy: string): Derived[] {
    const { project, changed } = this.#at;
    const differs = (folder: string): boolean => this.#changedFor(folder).some(isSource);
    if (isVirtualEnvironment(original)) {
      return installedCopies(original, project)
        .filter(({ source }) => differs(pathFrom(project, source) || '.'))
        .map(({ paths }) => ({
          name: `the installed copy of ${basename(paths[0] ?? '')}`,
          paths: paths.map((path) => join(copy, relative(original, path))),
        }));
    }
    const stores = namesIn(join(copy, '.pnpm'));
    const homes = (wanted: RegExp): string[] => [
      copy,
      ...stores.filter((name) => wanted.test(name)).map((name) => join(copy, '.pnpm', name, 'node_modules')),
    ];
    const copies = [...this.#packages].flatMap(([folder, { name }]) => {
      const paths =
        typeof name === 'string' && /^[@\w]/.test(name) && !name.includes('..')
          ? homes(/file\+/).map((home) => join(home, name))
          : [];
      const real = paths.filter((path) => statOf(path)?.isDirectory());
      return real.length > 0 && folder !== '.' && differs(folder)
        ? [{ name: `the installed copy of ${name}`, paths: real }]
        : [];
    });
    const clients = homes(/^@prisma\+client/)
      .map((home) => join(home, '.prisma'))
      .filter(existsSync);
    if (clients.length === 0 || !changed.some((path) => path.endsWith('.prisma'))) return copies;
    return [
      ...copies,
      { name: 'the Prisma client', paths: clients, recipe: { run: ['prisma', 'generate'], cwd: '.', order: 0 } },
    ];
  }

  /** A bundle may hold the code of the packages that its own depends on. Of other kinds of package, that is not known. */
  #changedFor(owner: string): string[] {
    const folders = this.#packages.has(owner) ? this.#needsOf(owner) : ['.'];
    const isShared = (path: string): boolean => !path.includes('/');
    return this.#at.changed.filter((path) => isShared(path) || folders.some((folder) => liesIn(path, folder)));
  }

  /** A package's folder, and those of the project's packages that it depends on, however indirectly. */
  #needsOf(owner: string): string[] {
    const known = this.#needs.get(owner);
    if (known) return known;
    const found = new Set([owner]);
    for (const folder of found) {
      const names = new Set(dependenciesOf(this.#packages.get(folder) ?? {}));
      for (const [other, { name = '' }] of this.#packages) if (names.has(name)) found.add(other);
    }
    this.#needs.set(owner, [...found]);
    return [...found];
  }

  #recipe(path: string, wanted: RegExp): Derived['recipe'] {
    for (const cwd of foldersAbove(path)) {
      if (/\.(so|pyd)$/.test(path) && this.#at.listing.files.has(posix.join(cwd, 'setup.py')))
        return {
          run: [process.platform === 'win32' ? 'python' : 'python3', 'setup.py', 'build_ext', '--inplace', '--force'],
          cwd,
          order: 0,
        };
      const scripts = Object.keys(this.#packages.get(cwd)?.scripts ?? {}).filter((name) => wanted.test(name));
      const script = scripts.find((name) => /gen/.test(name)) ?? scripts[0];
      if (script)
        return { run: ['npm', 'run', script], cwd, order: /gen/.test(script) ? 0 : this.#needsOf(cwd).length };
    }
    return undefined;
  }
}
