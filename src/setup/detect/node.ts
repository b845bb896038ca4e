import { parse } from 'jsonc-parser';
import { buildsByReferences, loadsBuildOutput } from './node-output.js';
import type { DetectedCheck, Project } from './project.js';

interface Manifest {
  packageManager?: string;
  workspaces?: unknown;
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

/** The scripts that may do each job, the likeliest first. */
const SCRIPTS: Record<DetectedCheck['id'], string[]> = {
  build: ['build'],
  types: ['typecheck', 'type-check', 'check-types', 'check:types', 'types', 'test:types', 'lint:types', 'tsc'],
  lint: ['lint:check', 'check:lint', 'lint', 'lint:ci'],
  tests: ['test', 'test:run', 'test:ci', 'test:once', 'test:unit'],
};

/** Flags that rewrite files or wait for changes. The short ones mean other things to other tools. */
const UNWANTED_FLAGS = [
  /--(fix|write|apply(-unsafe)?|unsafe|watch(All)?|update(Snapshot)?)(=true)?/,
  /(?<=\b(tsc|mocha|vitest|ava|prettier)\b[^&|;]*)-w/,
  /(?<=\b(jest|vitest|ava)\b[^&|;]*)-u/,
  /(?<=vitest )(watch|dev)/,
];
const UNWANTED = new RegExp(` (${UNWANTED_FLAGS.map((flag) => flag.source).join('|')})(?= |$)`, 'g');
const tamed = (text = ''): string =>
  text.replaceAll(/(?<=\bprettier\b[^&|;]*) (--write|-w)\b/g, ' --check').replaceAll(UNWANTED, '');
const SCRIPT_CALL =
  /\b(?:npm|pnpm|yarn|bun)(?: run)? ([\w:-]+)|\b(?:npm:|(?<=\b(?:run-[sp]|npm-run-all)\b[^&|;]* ))([\w:*-]+)/g;

function managerOf(project: Project, { packageManager }: Manifest): string {
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(String(packageManager))?.[1];
  if (declared) return declared;
  if (project.has('pnpm-lock.yaml', 'pnpm-workspace.yaml')) return 'pnpm';
  if (project.has('bun.lock', 'bun.lockb')) return 'bun';
  return project.has('yarn.lock') ? 'yarn' : 'npm';
}

function inEveryWorkspace(project: Project, manager: string, script: 'build' | 'test'): string {
  if (manager === 'npm') return `npm ${script === 'test' ? script : `run ${script}`} --workspaces --if-present`;
  if (manager === 'pnpm') return `pnpm -r ${script}`;
  if (manager === 'bun') return `bun run --filter '*' ${script}`;
  const order = script === 'build' ? ' --topological-dev' : '';
  return project.has('.yarnrc.yml')
    ? `yarn workspaces foreach -A${order} run ${script}`
    : `yarn workspaces run ${script}`;
}

/** A script, and every script that it leads to. */
function reachedFrom(scripts: Map<string, string>, name: string): string[] {
  const names = new Set([name]);
  for (const reached of names) {
    const called = [...(scripts.get(reached) ?? '').matchAll(SCRIPT_CALL)].map((call) => call[1] ?? call[2] ?? '');
    for (const other of scripts.keys()) {
      const isCalled = called.some(
        (call) => call === other || (call.endsWith('*') && other.startsWith(call.replace(/\*+$/, ''))),
      );
      if (isCalled || other === `pre${reached}` || other === `post${reached}`) names.add(other);
    }
  }
  return [...names];
}

/** The text of all that a script runs. */
function reach(scripts: Map<string, string>, name: string): string {
  return reachedFrom(scripts, name)
    .map((reached) => scripts.get(reached))
    .join(' ; ');
}

export function detectNode(project: Project): DetectedCheck[] {
  if (!project.has('package.json')) return [];
  const manifest: Manifest = parse(project.read('package.json')) ?? {};
  const manager = managerOf(project, manifest);
  const scripts = new Map(
    Object.entries(manifest.scripts ?? {}).filter(
      ([, text]) => typeof text === 'string' && !/no test specified/.test(text),
    ),
  );
  const isSafe = (name: string): boolean => tamed(reach(scripts, name)) === reach(scripts, name);
  /** A script's own text made safe, with the unsafe scripts that it calls written out in it. */
  const writtenOut = (name: string, depth = 0): string =>
    tamed(scripts.get(name)).replaceAll(
      /\b(?:npm|pnpm|yarn|bun)(?: run)? ([\w:-]+)(?= *(?:$|&&))/g,
      (call, inner: string) =>
        scripts.has(inner) && !isSafe(inner) && depth < 5 ? writtenOut(inner, depth + 1) : call,
    );
  const testRunsIt = (name: string): boolean => isSafe('test') && reachedFrom(scripts, 'test').includes(name);

  const fromScripts = (id: DetectedCheck['id']): DetectedCheck[] => {
    const present = SCRIPTS[id].filter((name) => scripts.has(name));
    const safe = present.find(isSafe);
    const name = safe ?? present[0];
    // A test script that lints or builds first would do it a second time.
    if (!name || (id !== 'tests' && testRunsIt(name))) return [];
    const call = name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}`;
    const readsProse =
      id === 'build' || /prettier|markdown|remark|cspell|dprint|oxfmt|doctest|\bmdx?\b/.test(reach(scripts, name));
    return [{ id, run: safe ? call : writtenOut(name), readsProse }];
  };
  const [build, types, lint, tests] = [
    fromScripts('build'),
    fromScripts('types'),
    fromScripts('lint'),
    fromScripts('tests'),
  ];

  const members =
    manifest.workspaces || project.has('pnpm-workspace.yaml')
      ? project.paths.filter((path) => path.endsWith('/package.json'))
      : [];
  const membersHave = (script: string): boolean => new RegExp(`"${script}" *:`).test(project.read(...members));
  const compiles = /\btsc\b/.test(['build', 'test', 'lint'].map((name) => reach(scripts, name)).join(' '));
  const hasTypeScript =
    project.has('tsconfig.json') && 'typescript' in { ...manifest.dependencies, ...manifest.devDependencies };
  const tsc = manager === 'yarn' ? 'yarn tsc' : 'tsc';
  if (types.length === 0 && !compiles && hasTypeScript) {
    // With a file that only lists references, --noEmit would check nothing.
    if (buildsByReferences(project)) types.push({ id: 'types', run: `${tsc} -b` });
    else if (!project.read('tsconfig.json').includes('"references"'))
      types.push({ id: 'types', run: `${tsc} --noEmit` });
  }
  const needsBuild = loadsBuildOutput(project, members, reach(scripts, 'test'));
  const emitting = types.filter(({ run }) =>
    /\btsc (-b|--build)\b/.test(`${run} ${reach(scripts, run.split(' ').at(-1) ?? '')}`),
  );
  if (needsBuild && !scripts.has('build') && emitting.length === 0 && membersHave('build'))
    build.push({ id: 'build', run: inEveryWorkspace(project, manager, 'build'), readsProse: true });
  if (tests.length === 0 && membersHave('test'))
    tests.push({ id: 'tests', run: inEveryWorkspace(project, manager, 'test') });
  if (tests.length === 0 && manager === 'bun' && project.paths.some((path) => /[._](test|spec)\.[jt]sx?$/.test(path))) {
    tests.push({ id: 'tests', run: 'bun test' });
  }
  const install = project.paths.includes('package-lock.json') && manager === 'npm' ? 'npm ci' : `${manager} install`;
  // Under verify, what one check builds is gone before the next.
  const [builder] = needsBuild ? [...build, ...emitting] : [];
  const steps = [
    (manifest.dependencies || manifest.devDependencies || members.length > 0) && install,
    // What setup installs is not yet on its PATH.
    builder?.run.replace(/^tsc /, `${manager === 'npm' ? 'npx' : manager} tsc `),
  ];
  const setup = steps.filter(Boolean).join(' && ') || undefined;
  return [...build, ...types, ...lint, ...tests].map((check) => ({ ...check, setup }));
}
