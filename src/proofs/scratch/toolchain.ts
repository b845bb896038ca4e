import { statSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { environmentFacts, environmentFor, workingDirectory, worktreeEnvironment } from '../../checks/environment.js';
import type { Check } from '../../contract/model.js';
import type { Git } from '../../repo/git.js';
import { fingerprint } from '../../system/hash.js';
import { namesIn, realFolder } from '../../system/paths.js';
import { textOf } from './files.js';
import { sitePackagesOf } from './python.js';

/** Each with the words of a command, or the file names, that show it to matter. A hook's PATH may lack the others. */
const RUNTIMES: [program: string, sign: RegExp][] = [
  ['node', /\b(node|npm|npx|pnpm|yarn|package\.json)\b/],
  ['python3', /\b(python[\d.]*|pytest|tox|uv|poetry|pyproject\.toml|setup\.py|requirements\.txt)\b/],
  ['python', /\bpython\b/],
  ['go', /\bgo\b/],
  ['cargo', /\bcargo\b/i],
  ['ruby', /\b(ruby|rspec|rake|Gemfile)\b/],
  ['php', /\b(php\w*|composer)\b/],
  ['java', /\b(java|mvnw?|gradlew?|pom\.xml)\b/],
  ['dotnet', /\bdotnet\b/],
  ['bun', /\bbun\b/],
  ['deno', /\bdeno\b/],
];
const MANIFESTS = [
  'package.json',
  'pyproject.toml',
  'setup.py',
  'requirements.txt',
  'go.mod',
  'go.work',
  'Cargo.toml',
  'Gemfile',
  'composer.json',
  'pom.xml',
  'gradlew',
];

/** What installers rewrite each time. The time of `node_modules` itself also moves when a tool makes a cache there. */
const RECEIPTS = [
  ...['.package-lock.json', '.modules.yaml', '.yarn-integrity', '.yarn-state.yml'].map(
    (name) => `node_modules/${name}`,
  ),
  ...['.pnp.cjs', 'vendor/modules.txt', 'vendor/composer/installed.json', '.env', '.env.test', '.env.local'],
];

function stampOf(file: string): string | undefined {
  try {
    const { size, mtimeMs } = statSync(file);
    return `${size}:${mtimeMs}`;
  } catch {
    return undefined;
  }
}

const packagesIn = (folder: string): string[] => namesIn(folder).filter((name) => !/^(\.|__pycache__)/.test(name));

const pythonPackages = (environment: string): unknown =>
  sitePackagesOf(environment).map((folder) =>
    packagesIn(folder).map((name) => (/\.(pth|dist-info)$/.test(name) ? [name, stampOf(join(folder, name))] : name)),
  );

function installedIn(folder: string): unknown {
  const environments = ['.venv', 'venv'].map((name) => pythonPackages(join(folder, name)));
  return [RECEIPTS.map((name) => stampOf(join(folder, name))), packagesIn(join(folder, 'node_modules')), environments];
}

/** A version manager's shim stays the same while what it starts changes. */
function behindShim(program: string, name: string, env: NodeJS.ProcessEnv): unknown {
  const home = dirname(dirname(program));
  if (name === 'cargo') {
    const rustup = env.RUSTUP_HOME ?? join(dirname(home), '.rustup');
    const toolchains = namesIn(join(rustup, 'toolchains'));
    return [
      textOf(join(rustup, 'settings.toml')),
      toolchains.map((each) => stampOf(join(rustup, 'toolchains', each, 'bin'))),
    ];
  }
  if (!name.startsWith('python')) return undefined;
  const versions = namesIn(join(home, 'versions')).map((version) => join(home, 'versions', version));
  return [textOf(join(home, 'version')), [home, ...versions].map(pythonPackages)];
}

/** Names what is installed, and the environment, as a check would find them. No process is started. */
export function toolchainOf(git: Git, check: Check): string {
  if (!('env' in check)) return fingerprint([]);
  const { root } = git.repository;
  const env = environmentFor(check, { root, environment: worktreeEnvironment() });
  const path = (env.PATH ?? env.Path ?? '').split(delimiter);
  const folders: string[] = [root];
  for (let folder = workingDirectory(check, root); folder.length > root.length; folder = dirname(folder))
    folders.push(folder);
  const manifests = MANIFESTS.filter((name) => folders.some((folder) => stampOf(join(folder, name))));
  const signs = [check.kind === 'command' ? check.run : check.serve, manifests].flat().join(' ');
  const runtimes = RUNTIMES.filter(([, sign]) => sign.test(signs)).map(([name]) => {
    const file = process.platform === 'win32' ? `${name}.exe` : name;
    const program = path.map((folder) => join(folder, file)).find(stampOf);
    return program && [realFolder(program), stampOf(program), behindShim(program, name, env)];
  });
  const facts = check.kind === 'command' ? environmentFacts(check, root) : check.env;
  return fingerprint([process.platform, process.arch, runtimes, folders.map(installedIn), facts]);
}
