import { existsSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { workingDirectory, worktreeEnvironment } from '../../checks/environment.js';
import type { Check } from '../../contract/model.js';
import { statOf } from '../../repo/disk.js';
import { shortId } from '../../system/hash.js';
import { isWithin, realFolder } from '../../system/paths.js';
import { isVirtualEnvironment } from './kinds.js';
import type { Loans } from './loans.js';
import { managedEnvironment } from './python.js';
import type { Stage } from './redirect.js';
import type { Move } from './relocation.js';
import { textOfCheck } from './trespass.js';

/** Keeps installers away from what is not copied, and from replacing what is. */
const NO_INSTALLS = { PIP_REQUIRE_VIRTUALENV: '1', npm_config_verify_deps_before_run: 'false' };

/** The user's environment, with the virtual environment that their tools would find for the project. */
export function borrowedEnvironment(project: string, check: Check): NodeJS.ProcessEnv {
  const env = worktreeEnvironment();
  const managed = 'env' in check && !env.VIRTUAL_ENV && managedEnvironment(workingDirectory(check, project), env);
  return { ...env, ...NO_INSTALLS, ...(managed && { VIRTUAL_ENV: managed }) };
}

/** Folders of packages that lie outside the working tree: behind a link, activated, or named in a command. */
function packagesOutside(root: string, loans: Loans, texts: (string | undefined)[]): string[] {
  const linked = loans.packages.map((path) => join(root, path)).filter((path) => statOf(path)?.isSymbolicLink());
  const named = texts
    .flatMap((text = '') => [...text.split(delimiter), ...text.split(/[\s"'=]+/)])
    .filter((word) => isAbsolute(word) || word.startsWith('../'))
    .map((word) => resolve(root, word))
    .flatMap((path) => [path, dirname(path), dirname(dirname(path))]);
  const folders = [...linked, ...[...new Set(named)].filter(isVirtualEnvironment)].map(realFolder);
  return [...new Set(folders)].filter((path) => existsSync(path) && !isWithin(path, root) && !isWithin(root, path));
}

/** The `node_modules` further up that a project without its own relies on. */
function packagesAbove(root: string): string | undefined {
  if (!existsSync(join(root, 'package.json')) || existsSync(join(root, 'node_modules'))) return undefined;
  for (let folder = dirname(root); folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, 'node_modules'))) return realFolder(join(folder, 'node_modules'));
  }
  return undefined;
}

/** The stand-ins for folders of packages that lie outside the working tree. */
export function movesOutside(
  { project, root, folder }: Omit<Stage, 'relocation'>,
  loans: Loans,
  check: Check,
  env: NodeJS.ProcessEnv,
): Move[] {
  const { PATH, VIRTUAL_ENV, UV_PROJECT_ENVIRONMENT } = { ...env, ...('env' in check && check.env) };
  // Further down PATH there may be the environments of any number of tools.
  const active = PATH?.split(delimiter).find(
    (each) => existsSync(join(each, 'python')) || existsSync(join(each, 'python.exe')),
  );
  const outside = packagesOutside(project, loans, [
    active,
    VIRTUAL_ENV,
    UV_PROJECT_ENVIRONMENT,
    textOfCheck(check, project),
  ]);
  // A neighbour stays one, for the commands that reach it by `..`.
  const homeOf = (from: string): string =>
    dirname(from) === dirname(project) ? dirname(root) : join(folder, 'outside', shortId(from));
  const moves = outside.map((from): Move => [from, join(homeOf(from), basename(from))]);
  const above = packagesAbove(project);
  return above ? [...moves, [above, join(dirname(root), 'node_modules')]] : moves;
}
