import { posix } from 'node:path';
import { stemOf } from '../../guards/languages/paths.js';
import type { Listing } from '../../repo/checkout-listing.js';
import { dependenciesOf, parsePackage } from './files.js';
import type { FinishedRun } from './model.js';

/** The project's code: as the tree that ran has it, and as it is now. */
export interface Known {
  tree: Listing;
  snapshot: Listing;
  /** The texts of those files of the snapshot whose paths match. */
  read(paths: RegExp): Map<string, string>;
}

interface Language {
  /** Group 1 is what could not be found. */
  complaints: RegExp[];
  /** The name to report. Undefined for code of the project's own that the tree does not have. */
  wanted(name: string, known: Known): string | undefined;
}

const hasPath = ({ files, folders }: Listing, ending: RegExp): boolean =>
  [...files, ...folders].some((path) => ending.test(path));

function wantedPackage(specifier: string, { tree, snapshot, read }: Known): string | undefined {
  const installed = /^.*node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/.exec(specifier)?.[1]?.replace('\\', '/');
  const name = installed ?? /^(?:@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/.exec(specifier)?.[0];
  if (!name) return undefined;
  const manifests = [...read(/(^|\/)package\.json$/)].map(([path, text]) => ({ path, json: parsePackage(text) }));
  const own = manifests.find(({ json }) => json.name === name);
  // A workspace that the tree has, and that still cannot be found, was never linked or built.
  if (own) return specifier === name && tree.files.has(own.path) ? name : undefined;
  if (installed || manifests.some(({ json }) => dependenciesOf(json).includes(name))) return name;
  const scope = name.replace(/\/.*/, '');
  const aliases = [...read(/(^|\/)([jt]sconfig[^/]*\.json|(vite|vitest|jest)\.config\.\w+)$/).values()];
  const isAlias = aliases.some((text) => ['"', "'", '^'].some((start) => text.includes(`${start}${scope}/`)));
  return isAlias || [name, `src/${name}`].some((path) => snapshot.folders.has(path) || snapshot.files.has(path))
    ? undefined
    : name;
}

function wantedModule(name: string, { tree, snapshot }: Known): string | undefined {
  const module = (dotted: string): RegExp => new RegExp(`(^|/)${dotted.replaceAll('.', '/')}(\\.py|/__init__\\.py)$`);
  const importable = (dotted: string): RegExp =>
    new RegExp(`^((src|lib)/)?${dotted.replaceAll('.', '/')}(\\.py|/__init__\\.py)$`);
  const [top = ''] = name.split('.');
  if (hasPath(tree, importable(name))) return name;
  const isOwn = hasPath(snapshot, name === top ? module(top) : new RegExp(`(^|/)${top}/.*\\.py$`));
  const isNamespace = [top, `src/${top}`].some((path) => snapshot.folders.has(path) && !tree.folders.has(path));
  return isNamespace || (isOwn && !(name === top && hasPath(tree, module(top)))) ? undefined : top;
}

function wantedGoPackage(name: string, { read }: Known): string | undefined {
  const modules = [...read(/(^|\/)go\.mod$/).values()].map((text) => /^module\s+"?([^\s"]+)/m.exec(text)?.[1]);
  return modules.some((module) => `${name}/`.startsWith(`${module}/`)) ? undefined : name;
}

/** To rustc, a module that is not there yet and a crate that the manifest does not list yet look alike. */
function wantedCrate(name: string, { read }: Known): string | undefined {
  const listed = new RegExp(`^(\\[.*dependencies\\.)?${name.replaceAll(/[_-]/g, '[_-]')}\\b(?!.*\\bpath\\b)`, 'm');
  return [...read(/(^|\/)Cargo\.toml$/).values()].some((text) => listed.test(text)) ? name : undefined;
}

const isOwnFile = (name: string, { snapshot }: Known): boolean =>
  [...snapshot.files].some((path) => stemOf(path) === stemOf(posix.basename(name)));

const LANGUAGES: Language[] = [
  {
    complaints: [
      /Cannot find (?:module|package|dependency) ['"]([^'"\n]+)['"]/g,
      /(?:Failed to resolve import|Failed to resolve entry for package|Could not resolve) ['"]([^'"\n]+)['"]/g,
      /Failed to load url (\S+)/g,
    ],
    wanted: wantedPackage,
  },
  { complaints: [/No module named '?([\w.]*\w)/g], wanted: wantedModule },
  {
    complaints: [
      /(?:no required module provides|cannot find module providing|missing go\.sum entry for module providing) package ([^\s;:]+)/g,
    ],
    wanted: wantedGoPackage,
  },
  {
    complaints: [/(?:undeclared crate or module|unlinked crate|can't find crate for|unresolved import) `(\w+)/g],
    wanted: wantedCrate,
  },
  {
    complaints: [
      /cannot load such file -- (\S+)/g,
      /^(?:\/bin\/)?(?:ba|da|z)?sh: (?:(?:line )?\d+: )?(\S+): (?:command )?not found/gm,
      /\bspawn(?:Sync)? (\S+) ENOENT/g,
    ],
    wanted: (name, known) => (name.startsWith('./') || isOwnFile(name, known) ? undefined : name),
  },
  {
    complaints: [
      /no matching package named `([^`]+)`/g,
      /failed to (?:download|get|load source for dependency) `([^`]+)`/g,
      /(?<!\S)(\S{1,300}@v\S{1,100}): (?:replacement directory \S+ does not exist|missing go\.sum entry|module lookup disabled|Get ")/g,
      /inconsistent (vendor)ing in/g,
      /No matching distribution found for (\S+)/g,
      /npx canceled due to missing packages[^[\n]*\["([^"]+)/g,
      /Failed to spawn: `([^`]+)`/g,
      /Could not find gem '([^' ]+)/g,
    ],
    wanted: (name) => name,
  },
];

/** What a run that did not pass could not find, other than code of the project's own that its tree lacks. */
export function findMissing({ result, roll, output }: FinishedRun, known: Known): string | undefined {
  if (result.status === 'passed') return undefined;
  if (result.cause === 'missing-program' && !output.includes('No module named'))
    return result.message?.replace(/ was not found$/, '');
  const messages = [...(roll?.broken ?? []), ...(roll?.tests ?? [])].flatMap(({ message }) => message ?? []);
  const text = [output, ...messages].join('\n');
  for (const { complaints, wanted } of LANGUAGES) {
    const names = new Set(complaints.flatMap((pattern) => [...text.matchAll(pattern)].map(([, name = '']) => name)));
    for (const name of names) {
      const missing = wanted(name, known);
      if (missing) return missing;
    }
  }
  return undefined;
}
