import { posix } from 'node:path';
import { languageOf } from '../languages/index.js';
import { isCollected, isForeign as isNobodys } from '../languages/paths.js';

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** '' at the root. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** Sample projects and other people's code: their manifests and settings are not this project's. */
export function isForeign(path: string): boolean {
  return (
    isNobodys(path) ||
    /(^|\/)(\.?venv|site-packages|_*fixtures?_*|test-?data|src\/test\/resources(?!\/junit-))\//i.test(path)
  );
}

export function joinPath(...parts: string[]): string {
  return posix.join('.', ...parts).replace(/^\.$|\/$/, '');
}

export function isWithin(folder: string, path: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}

/** A file that a runner would collect tests from. */
export function holdsTests(path: string): boolean {
  const supporting = /helper|support|setup|util|mock|fixture|conftest|\.d\.ts$/i;
  const named = /[._-](test|spec|cy)\.\w+$|(^|\/)test[_-](?!helper)[^/]*$|(Tests?|IT|Spec)\.\w+$/;
  return (
    named.test(path) || ((isCollected(path) || /(^|\/)tests\/.*\.[cm]?[jt]sx?$/.test(path)) && !supporting.test(path))
  );
}

/** Tests and whatever only they use. Takes patterns as well as paths. */
export function belongsToTests(path: string): boolean {
  return /(^|[/._{,-])(tests?|specs?|testing|e2e|cypress|mocks?|conftest|testutils?)([/._,}:*\\-]|$)|Tests?[/.]/.test(
    path,
  );
}

/** Generated code, samples, tooling and the like, which projects keep out of their checks as a matter of course. */
export function isIncidental(path: string): boolean {
  const folder =
    /(^|\/)(\.[^/.]+|dist|build|out|target|coverage|_*generated_*|gen|migrations|docs?|[\w-]*examples?|samples?|demos?|bench\w*|playground|sandbox|scripts|tools|templates?|public|static)(\/|$)/i;
  const file =
    /[._](min|pb|pb2\w*|d|stories|config|conf|setup|designer)\.\w+$|(^|\/)(\.[^/]+|setup\.py|noxfile\.py|_version\.py|db\/schema\.rb)$/i;
  return isForeign(path) || folder.test(path) || file.test(path);
}

/** Code that cannot be a manifest or a config. Most changes hold nothing else, and this spares them every other test. */
export function isPlainCode(path: string): boolean {
  return languageOf(path) !== undefined && !/config\.|rc\.c?js$|(setup|noxfile)\.py$|(_helper|gems)\.rb$/.test(path);
}

/** Where a JavaScript runner can be told to load a file of any name. */
export const RUNNER_CONFIG = /(^|\/)((jest|vitest|vite|playwright)\.config\.\w+|\.mocharc\.\w+|package\.json)$/;
