import { mkdirSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { removeAll } from '../../repo/file-copy.js';
import { assetPath } from '../../system/assets.js';
import { textOf } from './files.js';
import type { Stage } from './redirect.js';

/** Node's loaders, Jest and Vite all read modules through these two functions, by their real paths. */
const NODE = `
const fs = require('node:fs');
const { project, exempt, log } = SETTINGS;
const toolchain = require('node:path').resolve(process.execPath, '../../lib/node_modules');
let told = false;
function see(file) {
  try {
    const path = file instanceof URL ? require('node:url').fileURLToPath(file) : file;
    if (told || typeof path !== 'string' || !path.startsWith(project)) return;
    if ([...exempt, toolchain].some((folder) => path.startsWith(folder)) || !fs.existsSync(path)) return;
    told = true;
    fs.appendFileSync(log, path + '\\n');
  } catch {}
}
for (const [owner, name] of [[fs, 'readFileSync'], [fs.promises, 'readFile']]) {
  const read = owner[name];
  owner[name] = { [name](...args) { see(args[0]); return read.apply(this, args); } }[name];
}
`;

/** Python runs this after the .pth files of editable installs, wherever the interpreter is, and it can redirect them. */
const PYTHON = `
import os, sys

def _donewhen(settings):
    project, root, log = settings["project"], settings["root"], settings["log"]
    prefixes = [os.path.join(os.path.realpath(each), "") for each in (sys.prefix, sys.base_prefix)]
    exempt = tuple(settings["exempt"] + [each for each in prefixes if not project.startswith(each)])
    is_theirs = lambda real: (real + os.sep).startswith(project) and not (real + os.sep).startswith(exempt)

    def moved(path):
        real = os.path.realpath(path) if isinstance(path, str) and path else ""
        return os.path.join(root, real[len(project):]) if is_theirs(real) else path

    sys.path[:] = [moved(path) for path in sys.path]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            tables = [getattr(module, "MAPPING", {}), getattr(module, "NAMESPACES", {})]
        elif name == "editables.redirector":
            tables = [getattr(module.RedirectingFinder, "_redirections", {})]
        else:
            continue
        for table in tables:
            for key, value in table.items():
                table[key] = [moved(each) for each in value] if isinstance(value, list) else moved(value)

    sites = {}
    def is_their_copy(real):
        site, found, rest = real.partition("-packages" + os.sep)
        if not found or real.startswith(settings["home"]):
            return False
        if site not in sites:
            sites[site] = tops = set()
            for name in os.listdir(site + found):
                origin = os.path.join(site + found, name, "direct_url.json")
                if name.endswith(".dist-info") and os.path.exists(origin):
                    with open(origin) as file:
                        text = file.read().replace('"', "/")
                    if settings["url"] in text and "/editable/: true" not in text:
                        with open(os.path.join(site + found, name, "RECORD")) as file:
                            tops.update(line.split(",")[0].split("/")[0] for line in file)
        parts = [part for part in rest.split(os.sep) if part != "__pycache__"]
        top = parts[0] if len(parts) > 1 else parts[0].split(".")[0] + ".py"
        return top in sites[site] and not top.endswith(".dist-info")

    folders, told = {}, []
    def see(event, args):
        if event != "open" and event != "import" or told:
            return
        path = args[event == "import"]
        if not isinstance(path, str) or not os.path.isabs(path):
            return
        try:
            folder, name = os.path.split(path)
            if folder not in folders:
                folders[folder] = os.path.realpath(folder)
            real = os.path.join(folders[folder], name)
            if (is_theirs(real) or is_their_copy(real)) and os.path.isfile(real):
                told.append(real)
                with open(log, "ab") as file:
                    file.write(os.fsencode(real) + b"\\n")
        except Exception:
            pass
    if hasattr(sys, "addaudithook"):
        sys.addaudithook(see)
    open(settings["started"], "a").close()

    # This file hides any other of its name, which must still run.
    from importlib.machinery import PathFinder
    here = os.path.dirname(__file__)
    later = sys.path[sys.path.index(here) + 1:] if here in sys.path else []
    spec = PathFinder.find_spec("sitecustomize", [path for path in later if path != here])
    if spec and spec.origin:
        with open(spec.origin, "rb") as file:
            exec(compile(file.read(), spec.origin, "exec"), {"__name__": "sitecustomize", "__file__": spec.origin})

_donewhen(SETTINGS)
`;

/** Small programs that Node and Python load first, and that tell if a run read the user's working tree. */
export interface Watchers {
  /** For NODE_OPTIONS. */
  nodeOption: string;
  /** For PYTHONPATH. */
  pythonFolder: string;
  /** A file that was read, of the user's tree or of a copy that pip installed from it. */
  trespass(): string | undefined;
  /** A file that exists once some Python has loaded its watcher. */
  started: string;
}

export function placeWatchers({ project, root, folder: home }: Omit<Stage, 'relocation'>): Watchers {
  const folder = join(home, 'watch');
  const [log, started, script] = [join(folder, 'read'), join(folder, 'started'), join(folder, 'watch.cjs')];
  const exempt = [assetPath(''), join(project, '.git', sep)];
  const settings = JSON.stringify({
    project: join(project, sep),
    url: `${pathToFileURL(project).href}/`,
    home,
    root,
    exempt,
    log,
    started,
  });
  removeAll(folder);
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    script,
    NODE.replace('SETTINGS', () => settings),
  );
  writeFileSync(
    join(folder, 'sitecustomize.py'),
    PYTHON.replace('SETTINGS', () => settings),
  );
  return {
    nodeOption: `--require ${/[\s"\\]/.test(script) ? JSON.stringify(script) : script}`,
    pythonFolder: folder,
    trespass: () => textOf(log).split('\n')[0] || undefined,
    started,
  };
}
