// A clean checkout has no virtual environment, so verify needs the commands that make one like the project's own.
import { parse } from 'smol-toml';
import type { Project } from './project.js';

type Lists = Record<string, unknown>;

interface Manifest {
  project?: { dependencies?: unknown; 'optional-dependencies'?: Lists };
  'build-system'?: unknown;
  'dependency-groups'?: Lists;
}

function manifestOf(project: Project): Manifest {
  try {
    return parse(project.read('pyproject.toml'));
  } catch {
    return {};
  }
}

/** The list that asks for a package, one that is named for tests before any other. */
function listWith(lists: Lists | undefined, name: string): string | undefined {
  const asks = new RegExp(`^${name}(?![\\w-])`, 'im');
  const found = Object.entries(lists ?? {}).flatMap(([key, list]) => (asks.test([list].flat().join('\n')) ? key : []));
  return found.find((key) => /test/.test(key)) ?? found[0];
}

const quoted = (word: string): string => (/^[\w./-]+$/.test(word) ? word : `"${word}"`);

/** Undefined where the project has no environment of its own. `tools` are the packages that its checks run. */
export function venvSetup(project: Project, requirements: string[], tools: string[]): string | undefined {
  const venv = ['.venv', 'venv'].find((folder) => project.has(folder));
  if (!venv) return undefined;
  const manifest = manifestOf(project);
  const isPackage = project.has('setup.py') || Boolean(manifest.project ?? manifest['build-system']);
  // Without a build system, a flat folder of scripts has nothing that pip could build.
  const installs = project.has('setup.py') || 'build-system' in manifest || (isPackage && project.has('src'));
  const needs = installs ? [] : [manifest.project?.dependencies ?? []].flat().map(String);
  const texts = Object.fromEntries(requirements.map((path) => [path, project.read(path)]));

  const files = new Set<string>(requirements.filter((path) => path === 'requirements.txt'));
  const [extras, groups] = [new Set<string>(), new Set<string>()];
  for (const tool of tools) {
    const file = listWith(texts, tool);
    const extra = installs && listWith(manifest.project?.['optional-dependencies'], tool);
    const group = listWith(manifest['dependency-groups'], tool);
    if (file) files.add(file);
    else if (extra) extras.add(extra);
    else if (group) groups.add(group);
    else needs.push(tool);
  }
  const wanted = [
    ...(installs ? ['-e', extras.size > 0 ? `.[${[...extras].join(',')}]` : '.'] : []),
    ...[...files].flatMap((file) => ['-r', file]),
    ...[...groups].flatMap((group) => ['--group', group]),
    ...needs,
  ];

  const [python, inner] =
    process.platform === 'win32' ? ['python', `${venv}\\Scripts\\python`] : ['python3', `${venv}/bin/python`];
  const shares = /^include-system-site-packages *= *true/im.test(project.readIgnored(`${venv}/pyvenv.cfg`));
  return [
    `${python} -m venv ${venv}${shares ? ' --system-site-packages' : ''}`,
    // The first pip that knows groups.
    ...(groups.size > 0 ? [`${inner} -m pip install "pip>=25.1"`] : []),
    ...(wanted.length > 0 ? [`${inner} -m pip install ${wanted.map(quoted).join(' ')}`] : []),
  ].join(' && ');
}
