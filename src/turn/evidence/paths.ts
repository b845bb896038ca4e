import { posix } from 'node:path';
import { isCode, isForeign, isProse, isTestArea } from '../../guards/languages/paths.js';
import { isRooted } from '../../harnesses/transcripts/tools.js';
import type { Edit, Ledger } from './model.js';

const NO_BEARING =
  /^\.(git|github|claude|codex|cursor|gemini|agents|vscode|idea|changeset|done)\/|^(\.?te?mp|coverage|target|build|out)(\/|$)|(^|\/)(\.gitignore|\.gitattributes|CODEOWNERS|__pycache__|\.\w+_cache|node_modules|dist)$|\.(log|out|bak|orig|tmp|patch|diff)$/;
const NOTES = /(?<!requirements[\w-]*|constraints|CMakeLists)\.(txt|png|jpe?g|gif|pdf)$/;
const SCRATCH = /(^|[/_.-])(te?mp|scratch|debug|repro\w*)([/_.-]|$)/i;
const SETTINGS = /(^|\/)(package\.json|tsconfig[\w.]*\.json|Makefile|go\.mod|[\w-]+\.(toml|css|html|sql))$/;

/** With forward slashes, whichever system wrote the transcript. */
export function plainPath(path: string): string {
  if (!/[\\:]|\/[./]|^\.|\/$/.test(path)) return path;
  const slashed = path.replaceAll('\\', '/').replace(/^\/?([a-z]):/i, (_, drive: string) => `/${drive.toLowerCase()}`);
  return posix.normalize(slashed).replace(/(?<=.)\/$/, '');
}

export const isUnder = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`);

/** A path from the project's root, which itself is ''. Undefined for one outside. */
export function inProject({ roots }: Ledger, path: string, ...folders: (string | undefined)[]): string | undefined {
  const joined = folders.reduce(
    (inner: string, outer) =>
      isRooted(inner) || !outer || outer === '.' ? inner : inner === '.' ? outer : `${outer}/${inner}`,
    path,
  );
  const plain = plainPath(joined);
  if (!isRooted(plain)) return plain === '.' ? '' : isUnder(plain, '..') ? undefined : plain;
  const root = roots.find((folder) => isUnder(plain, folder));
  if (root !== undefined) return plain.slice(root.length + 1);
  return roots.length === 0 && !/^\/(tmp|dev|var|private)\/|^~/.test(plain) ? plain : undefined;
}

/** Whether a change to a file could change what a test, a build or a linter says. */
export function bearsOnChecks(path: string): boolean {
  if (NO_BEARING.test(path) || isForeign(path) || path.includes('$')) return false;
  return !(isProse(path) || NOTES.test(path)) || isCode(path) || isTestArea(path);
}

/** With the list of changed files, there is no need to guess whether a shell command touched the work or scratch. */
export function counts({ path, doubtful }: Edit, changedPaths?: readonly string[]): boolean {
  if (!doubtful) return true;
  if (changedPaths) return changedPaths.some((changed) => isUnder(changed, path));
  return (isCode(path) || SETTINGS.test(path)) && !SCRATCH.test(path);
}
