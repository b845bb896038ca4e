import { createHash } from 'node:crypto';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isWithin, namesIn, realFolder } from '../../system/paths.js';
import { textOf } from './files.js';

export const PYTHON = process.platform === 'win32' ? 'python' : 'python3';

/** The folders that an environment's packages are installed in. */
export function sitePackagesOf(environment: string): string[] {
  const versions = namesIn(join(environment, 'lib')).filter((name) => /^(python|pypy)/.test(name));
  const folders = versions.map((version) => join(environment, 'lib', version, 'site-packages'));
  return [...folders, join(environment, 'Lib', 'site-packages')];
}

/** Poetry and Pipenv find a project's environment by its path, and so would find none for a checkout. */
export function managedEnvironment(folder: string, env: NodeJS.ProcessEnv): string | undefined {
  const home = env.HOME ?? homedir();
  const spelt = process.platform === 'win32' ? folder.toLowerCase() : folder;
  const digest = (text: string): string => createHash('sha256').update(text).digest('base64url').slice(0, 8);
  const caches = [env.XDG_CACHE_HOME ?? join(home, '.cache'), join(home, 'Library/Caches')];
  const parents = [
    env.POETRY_VIRTUALENVS_PATH,
    env.POETRY_CACHE_DIR && join(env.POETRY_CACHE_DIR, 'virtualenvs'),
    env.LOCALAPPDATA && join(env.LOCALAPPDATA, 'pypoetry/Cache/virtualenvs'),
    ...caches.map((cache) => join(cache, 'pypoetry/virtualenvs')),
    env.WORKON_HOME,
    join(home, '.local/share/virtualenvs'),
    join(home, '.virtualenvs'),
  ];
  const found = parents
    .flatMap((parent) => (parent ? namesIn(parent).map((name) => join(parent, name)) : []))
    .filter((path) => path.includes(`-${digest(spelt)}-py`) || textOf(join(path, '.project')).trim() === folder);
  return found.length === 1 ? found[0] : undefined;
}

/** What `pip install .` copied out of the project into an environment, and from which folder. */
export function installedCopies(
  environment: string,
  project: string,
): { name: string; source: string; paths: string[] }[] {
  const records = sitePackagesOf(environment).flatMap((folder) =>
    namesIn(folder).flatMap((name) => (name.endsWith('.dist-info') ? [join(folder, name)] : [])),
  );
  return records.flatMap((record) => {
    const origin = textOf(join(record, 'direct_url.json'));
    const url = /"url": ?"(file:\/\/\/[^"]*)"/.exec(origin)?.[1];
    const source = url && realFolder(fileURLToPath(url));
    if (!source || !isWithin(source, project) || /"editable": ?true/.test(origin)) return [];
    const files = textOf(join(record, 'RECORD')).match(/^[^,\n]+/gm) ?? [];
    const tops = files.map((file) => (file.startsWith('__pycache__/') ? file : file.replace(/\/.*/, '')));
    const code = [...new Set(tops)].filter((top) => /^\w/.test(top) && !top.endsWith('.dist-info'));
    return [
      { name: basename(record).replace(/-.*/, ''), source, paths: code.map((top) => join(dirname(record), top)) },
    ];
  });
}
