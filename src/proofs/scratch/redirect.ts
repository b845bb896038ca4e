import { existsSync, mkdirSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, posix, resolve } from 'node:path';
import type { Check, Command } from '../../contract/model.js';
import type { Listing } from '../../repo/checkout-listing.js';
import { statOf } from '../../repo/disk.js';
import { textOf } from './files.js';
import type { Relocation } from './relocation.js';
import { textOfCheck } from './trespass.js';
import type { Watchers } from './watchers.js';

/** A checkout, and how to turn things towards it. */
export interface Stage {
  project: string;
  root: string;
  /** Holds the checkout, and what belongs beside it. */
  folder: string;
  relocation: Relocation;
}

const MANIFEST = /(^|\/)(go\.(mod|work)|Cargo\.toml|pyproject\.toml|package\.json)$/;
const SETTINGS =
  /(^|\/)((GNU)?[Mm]akefile|[Jj]ustfile|Gemfile|conftest\.py|[jt]sconfig[^/]*\.json|\.env[^/]*|\.\w+rc(\.\w+)?|[^/]*\.config\.\w+|\.cargo\/config)$|\.(toml|ini|cfg|sh|mk)$/;

/** Under its permission model, Node would refuse to load the watcher. */
const CONFINED = /--(experimental-)?(permission|policy)\b/;

/** A build or a test that is replayed from one of these caches was not run. */
const NO_REPLAY = { TURBO_FORCE: 'true', TURBO_DAEMON: 'false', NX_SKIP_NX_CACHE: 'true', NX_DAEMON: 'false' };

/** Turns the checkout's own links and settings away from the user's tree, and brings in the neighbours that they name. */
export function redirectFiles({ project, root, relocation }: Stage, listing: Listing): void {
  for (const path of listing.links) {
    const copy = join(root, path);
    if (statOf(copy)?.isSymbolicLink()) relocation.link(readlinkSync(copy), join(project, path), copy);
  }
  for (const path of listing.files) {
    const isManifest = MANIFEST.test(path);
    if (!(isManifest || SETTINGS.test(path)) || !statOf(join(root, path))?.isFile()) continue;
    relocation.file(join(root, path));
    for (const [way] of isManifest ? textOf(join(root, path)).matchAll(/(\.\.\/)+[\w.-]+/g) : []) {
      const neighbour = posix.join(posix.dirname(path), way);
      const [original, link] = [join(project, neighbour), join(root, neighbour)];
      if (/^\.\.\/\w/.test(neighbour) && existsSync(original) && !statOf(link)) symlinkSync(original, link, 'junction');
    }
  }
}

/** A Go workspace file above the project, or named by GOWORK, lists the user's folders. */
function goWorkspace({ project, folder, relocation }: Stage, { GOWORK }: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  let file = GOWORK;
  for (let above = project; !file; above = dirname(above)) {
    if (existsSync(join(above, 'go.work'))) file = join(above, 'go.work');
    else if (dirname(above) === above) return {};
  }
  if (!existsSync(file) || relocation.path(file)) return {};
  const home = dirname(file);
  const absolute = textOf(file).replace(/(?<=^|\s)"?(\.\.?(?:\/[^\s"]*)?)"?(?=\s|$)/g, (_, way) =>
    JSON.stringify(resolve(home, way)),
  );
  writeFileSync(join(folder, 'go.work'), relocation.text(absolute));
  return { GOWORK: join(folder, 'go.work') };
}

/** The variables that must differ from the user's, whatever they or the check have set. */
function overridesOf(stage: Stage, watchers: Watchers, env: NodeJS.ProcessEnv, script: string): NodeJS.ProcessEnv {
  const temporary = env.TMPDIR && stage.relocation.path(env.TMPDIR);
  if (temporary) mkdirSync(temporary, { recursive: true });
  const moved = (name: string): string => stage.relocation.text(env[name] ?? '');
  return {
    ...NO_REPLAY,
    ...goWorkspace(stage, env),
    // Cargo tells stale from fresh by times alone, so two trees must never share a folder. What can be run goes into the
    // checkout and is swept with it. Cargo 1.91 and later keep the rest apart, where it lasts.
    CARGO_TARGET_DIR: /^\w[^:]*$/.test(env.CARGO_TARGET_DIR ?? '') ? env.CARGO_TARGET_DIR : 'target',
    CARGO_BUILD_BUILD_DIR: join(stage.folder, 'cargo'),
    // Bytecode is told stale by whole seconds, and trees change faster than that.
    PYTHONDONTWRITEBYTECODE: '1',
    PYTHONPATH: [watchers.pythonFolder, moved('PYTHONPATH')].filter(Boolean).join(delimiter),
    NODE_OPTIONS:
      `${CONFINED.test(`${script} ${env.NODE_OPTIONS}`) ? '' : watchers.nodeOption} ${moved('NODE_OPTIONS')}`.trim(),
  };
}

function redirectVariables<T extends NodeJS.ProcessEnv>(env: T, { relocation }: Stage): T {
  return {
    ...env,
    ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name, value && relocation.text(value)])),
  };
}

/** A check and its environment, with nothing left in them that leads to the user's tree. */
export function redirectCheck(
  check: Check,
  inherited: NodeJS.ProcessEnv,
  stage: Stage,
  watchers: Watchers,
): { check: Check; environment: NodeJS.ProcessEnv } {
  if (!('env' in check)) return { check, environment: inherited };
  const overrides = overridesOf(stage, watchers, { ...inherited, ...check.env }, textOfCheck(check, stage.root));
  const env = Object.fromEntries(Object.entries(check.env).filter(([name]) => !(name in overrides)));
  const word = (text: string): string =>
    stage.relocation
      .text(text)
      .replace(/\bPYTHONPATH=(?=\S)/g, (start) =>
        /[\s"'$]/.test(watchers.pythonFolder) ? start : `${start}${watchers.pythonFolder}${delimiter}`,
      );
  const command = (given: Command): Command => (typeof given === 'string' ? word(given) : given.map(word));
  const commands = Object.entries(check).flatMap(([key, value]) =>
    ['run', 'serve', 'setup', 'report'].includes(key) && value ? [[key, command(value)]] : [],
  );
  const { PATH, ...rest } = inherited;
  // A folder that the checkout lacks may be a toolchain that was too large to copy.
  const folders = PATH?.split(delimiter).map((folder) => {
    const twin = stage.relocation.text(folder);
    return existsSync(twin) ? twin : folder;
  });
  return {
    check: { ...check, ...Object.fromEntries(commands), env: redirectVariables(env, stage) },
    environment: { ...redirectVariables(rest, stage), ...(folders && { PATH: folders.join(delimiter) }), ...overrides },
  };
}
