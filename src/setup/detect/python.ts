import type { DetectedCheck, Project } from './project.js';
import { venvSetup } from './python-setup.js';

const SETTINGS = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'pytest.ini', 'Pipfile'];
const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/;
const MANAGERS = [
  { name: 'uv', lock: 'uv.lock', section: '[tool.uv]' },
  { name: 'poetry', lock: 'poetry.lock', section: '[tool.poetry' },
  { name: 'pdm', lock: 'pdm.lock', section: '[tool.pdm]' },
  { name: 'pipenv', lock: 'Pipfile.lock', section: '[dev-packages]' },
];

function testArguments(project: Project, settings: string, testFiles: string[]): string {
  const [first = ''] = testFiles;
  if (/pytest/.test(settings) || project.has('pytest.ini', 'conftest.py')) return '-m pytest';
  if (project.has('manage.py')) return 'manage.py test';
  // unittest passes when it finds nothing, so it is chosen only where it will find every test file.
  const folder = first.slice(0, Math.max(0, first.lastIndexOf('/')));
  const discoverable = testFiles.every(
    (path) => /^\/?test[^/]*\.py$/.test(path.slice(folder.length)) && path.startsWith(folder),
  );
  const plain = testFiles
    .slice(0, 20)
    .map((path) => project.read(path))
    .every((text) => /unittest/.test(text) && !/pytest|^def test/m.test(text));
  return discoverable && plain ? `-m unittest discover${folder && ` -s ${folder}`}` : '-m pytest';
}

export function detectPython(project: Project): DetectedCheck[] {
  const requirements = project.paths.filter((path) => /^requirements[^/]*(\/[^/]*)?\.(txt|in)$/.test(path));
  const settings = project.read(...SETTINGS, ...requirements);
  const testFiles = project.paths.filter((path) => TEST_FILE.test(path));
  const isPython =
    project.has(...SETTINGS, 'setup.py') ||
    requirements.length > 0 ||
    testFiles.some((path) => /^(tests?\/)?[^/]+$/.test(path));
  if (!isPython) return [];

  // A project's manager is of no use on a machine that runs it without.
  const managed = MANAGERS.find(({ lock, section }) => project.has(lock) || settings.includes(section));
  const manager = managed && (project.canRun(managed.name) || !project.has('.venv', 'venv')) ? managed.name : undefined;
  const python = manager || project.has('.venv', 'venv') || process.platform === 'win32' ? 'python' : 'python3';
  const tool = (id: DetectedCheck['id'], run: string): DetectedCheck => {
    const [program = ''] = run.split(' ');
    const available = manager ? new RegExp(`["'\\n]${program}\\b`).test(settings) : project.canRun(program);
    return { id, run: manager ? `${manager} run ${run}` : run, lacks: available ? undefined : program };
  };

  const checks: DetectedCheck[] = [];
  if (/^\[(tool\.)?mypy\]/m.test(settings) || project.has('mypy.ini', '.mypy.ini')) {
    const namesFiles = /^\[(tool\.)?mypy\](\n(?!\[).*)*\n(files|packages) *=/m.test(
      `${settings}\n${project.read('mypy.ini', '.mypy.ini')}`,
    );
    checks.push(tool('types', namesFiles ? 'mypy' : `mypy ${project.has('src') ? 'src' : '.'}`));
  } else if (settings.includes('[tool.pyright]') || project.has('pyrightconfig.json'))
    checks.push(tool('types', 'pyright'));
  if (settings.includes('[tool.ruff') || project.has('ruff.toml', '.ruff.toml'))
    checks.push(tool('lint', 'ruff check --no-fix'));
  else if (settings.includes('[flake8]') || project.has('.flake8')) checks.push(tool('lint', 'flake8'));

  if (testFiles.length === 0 && !/pytest/.test(settings)) return checks;
  const command = `${python} ${testArguments(project, settings, testFiles)}`;
  const run = manager ? `${manager} run ${command.replace('python -m pytest', 'pytest')}` : command;
  const tools = [
    ...checks.flatMap((check) => (check.lacks ? [] : check.run.split(' ', 1))),
    ...(command.endsWith('pytest') ? ['pytest'] : []),
  ];
  // uv run installs for itself.
  const install = manager === 'uv' ? undefined : `${manager} install`;
  const setup = manager ? install : venvSetup(project, requirements, tools);
  const ignoresBytecode = /__pycache__|\*\.py[c[]/.test(project.read('.gitignore'));
  const env = ignoresBytecode ? undefined : { PYTHONDONTWRITEBYTECODE: '1' };
  return [
    ...checks,
    { id: 'tests', run, env, setup, readsProse: /doctest|sybil|mktestdocs|pytest.examples/.test(settings) },
  ];
}
