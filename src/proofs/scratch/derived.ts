// Tells, from names and times, which borrowed files may have been made from other source than a tree's.
import { existsSync } from 'node:fs';
import { basename, join, posix, relative, resolve } from 'node:path';
import { isCode, isProse, stemOf } from '../../guards/languages/paths.js';
import { statOf } from '../../repo/disk.js';
import { isWithin, namesIn, pathFrom } from '../../system/paths.js';
import { type Derived, type Differences, isSource } from './differences.js';
import { filesUnder, textOf } from './files.js';
import { isVirtualEnvironment } from './kinds.js';
import { installedCopies } from './python.js';
import type { Move } from './relocation.js';

const SETTINGS =
  /(^|[._-])(env|envrc|local|config|settings|secrets?|credentials)([._-]|$)|^\.\w+rc$|^_?version\.py$|^go\.work|\.(pem|key|crt|egg-info|lock)$|-lock\./i;
const BUILT =
  /(^|\/)[._]?(dist|build|libs?|out|output|bin|obj|esm?|cjs|umd|target|compiled|bundles?|next|nuxt)([-_.]\w+)?(\/|$)/;
const GENERATED = /(^|[/._-])(gen|generated|codegen|pb|pb2)([/._-]|$)/i;
const GENERATOR_INPUT =
  /\.(proto|graphql|gql|prisma|thrift|avsc|fbs|capnp|sql|xsd|wsdl|y|l|g4|peg\w*|ne|tmpl|tpl|j2|hbs|ejs|in|(?<!package\.)json|ya?ml|csv)$|(^|[/._-])(code)?gen(erat\w+)?[/._-]/i;
const NATIVE = /\.(so|pyd|dylib|dll|node|wasm|o|a|exe|class|jar)$/;
const NATIVE_SOURCE = /\.(c|cc|cpp|cxx|h|hpp|pyx|pxd|pxi|rs|go|zig|f|f90|cu|java|kt|gyp)$|(^|\/)setup\.py$/;
const BUILD_SCRIPTS = ['build', 'compile'];
const GENERATE_SCRIPTS = ['generate', 'codegen', 'gen'];

/** For an ignored file or folder that is not packages. */
export function derivedLoan(path: string, differences: Differences): Derived[] {
  const { project, root } = differences.stage;
  const near = differences.affecting(differences.ownerOf(path));
  const sources = near.filter(isSource);
  const files = [...filesUnder(join(project, path))].map(({ file }) => file);
  const code = files.map((file) => basename(file)).filter((name) => isCode(name) || NATIVE.test(name));
  const stems = new Set(code.map((name) => stemOf(name).replace(/_pb2?(_grpc)?$/, '')));
  const namesakes = near.filter((each) => !isProse(each) && stems.has(stemOf(each)));
  const madeSinceEdit = (): boolean => {
    const timeOf = (file: string): number => statOf(file)?.mtimeMs ?? Number.POSITIVE_INFINITY;
    const edited = sources.reduce(
      (first, each) => Math.min(first, timeOf(join(project, each))),
      Number.POSITIVE_INFINITY,
    );
    return files.some((file) => timeOf(file) >= edited);
  };
  const derivedIf = (outdated: boolean, scripts: string[]): Derived[] =>
    outdated ? [{ name: path, paths: [join(root, path)], recipe: differences.recipeFor(path, scripts) }] : [];

  if (NATIVE.test(path))
    return derivedIf(
      differences.changed.some((each) => NATIVE_SOURCE.test(each)),
      BUILD_SCRIPTS,
    );
  if (GENERATED.test(path)) {
    const hasInput = differences.changed.some((each) => isSource(each) && GENERATOR_INPUT.test(each));
    const hasNamesake = namesakes.some((each) => !/^(index|__init__|mod)$/.test(stemOf(each)));
    // A generator may read code too. Where it can be run again, that is cheaper than being wrong.
    const canRepeat = differences.recipeFor(path, GENERATE_SCRIPTS) !== undefined;
    return derivedIf(hasInput || hasNamesake || (canRepeat && sources.length > 0), [
      ...GENERATE_SCRIPTS,
      ...BUILD_SCRIPTS,
    ]);
  }
  if (namesakes.length > 0) return derivedIf(true, BUILD_SCRIPTS);
  if (sources.length === 0 || (SETTINGS.test(posix.basename(path)) && !BUILT.test(posix.dirname(path)))) return [];
  const isProgram = files.some((file) => !basename(file).includes('.') && (statOf(file)?.mode ?? 0) & 0o100);
  return derivedIf(code.length > 0 || isProgram || BUILT.test(path) || madeSinceEdit(), BUILD_SCRIPTS);
}

/** For a folder of packages: the project's own code, installed as a copy or generated into it. */
export function derivedPackages([original, copy]: Move, differences: Differences): Derived[] {
  const { project } = differences.stage;
  const differs = (folder: string): boolean => differences.affecting(folder).some(isSource);
  if (isVirtualEnvironment(original)) {
    return installedCopies(original, project)
      .filter(({ source }) => differs(pathFrom(project, source) || '.'))
      .map(({ name, paths }) => ({
        name: `the installed copy of ${name}`,
        paths: paths.map((path) => join(copy, relative(original, path))),
      }));
  }
  const vendored = [...textOf(join(copy, 'modules.txt')).matchAll(/^# (\w\S*) (?:\S+ )?=> ([./].*)$/gm)];
  if (vendored.length > 0) {
    return vendored
      .filter(([, , source = '']) => isWithin(resolve(original, '..', source), project) && differs('.'))
      .map(([, name = '']) => ({ name: `the vendored copy of ${name}`, paths: [join(copy, name)] }));
  }
  const stored = namesIn(join(copy, '.pnpm')).filter((name) => /file\+|^@prisma\+client/.test(name));
  const homes = [copy, ...stored.map((name) => join(copy, '.pnpm', name, 'node_modules'))];
  const derived: Derived[] = [...differences.packages].flatMap(([folder, { name }]) => {
    // The top package may depend on a published release of itself, and a fixture may have any name.
    if (folder === '.' || typeof name !== 'string' || !/^(@[\w.-]+\/)?\w[\w.-]*$/.test(name)) return [];
    const paths = homes.map((home) => join(home, name)).filter((path) => statOf(path)?.isDirectory());
    return paths.length > 0 && differs(folder) ? [{ name: `the installed copy of ${name}`, paths }] : [];
  });
  const clients = homes.map((home) => join(home, '.prisma')).filter(existsSync);
  if (clients.length > 0 && differences.changed.some((path) => path.endsWith('.prisma')))
    derived.push({
      name: 'the Prisma client',
      paths: clients,
      recipe: { run: ['prisma', 'generate'], cwd: '.', order: 0 },
    });
  return derived;
}
