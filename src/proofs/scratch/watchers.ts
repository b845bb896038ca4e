import { mkdirSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { removeAll } from '../../repo/file-copy.js';
import { assetPath } from '../../system/assets.js';
import { textOf } from './files.js';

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
            if is_theirs(real) and os.path.isfile(real):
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
  /** A file of the user's tree that was read. */
  trespass(): string | undefined;
  /** A file that exists once some Python has loaded its watcher. */
  started: string;
}

export function placeWatchers(folder: string, project: string, root: string): Watchers {
  const [log, started, script] = [join(folder, 'read'), join(folder, 'started'), join(folder, 'watch.cjs')];
  const exempt = [assetPath(''), join(project, '.git', sep)];
  const settings = JSON.stringify({ project: join(project, sep), root, exempt, log, started });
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
