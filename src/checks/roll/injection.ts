// How listeners get into a check's runners: through its environment alone.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { assetPath } from '../../system/assets.js';
import { PARKED_OPTIONS, ROLL_FOLDER, SHIMS } from './protocol.js';

export interface Site {
  /** Where the listeners write. */
  folder: string;
  script: string;
  cwd: string;
}

/** Under its permission model Node may not read the listener, and would refuse to start. */
const CONFINED = /--(?:experimental-)?(?:permission|policy)\b/;
const PYTHON_PROGRAMS = /\b(?:python[\d.]*|pytest|coverage|uv|poetry|pdm|pipenv|hatch)\b/g;

const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** Lines of shell that put `value` first in a variable, unless it is there. */
const restoring = (name: string, value: string, separator: string): string =>
  `case "$${name}" in *${quoted(value)}*) ;; *) export ${name}=${quoted(value)}"\${${name}:+${separator}$${name}}" ;; esac`;

/** What to do in place of each program: go has no other way in, and a script may overwrite the variable that is one. */
function standIns({ script, cwd }: Site, option: string, python: string): Map<string, string> {
  const bodies = new Map<string, string>();
  if (/\bNODE_OPTIONS=/.test(script) && !CONFINED.test(script))
    bodies.set('node', restoring('NODE_OPTIONS', option, ' '));
  if (/\bPYTHONPATH=/.test(script))
    for (const name of script.match(PYTHON_PROGRAMS) ?? []) bodies.set(name, restoring('PYTHONPATH', python, ':'));
  if (/\bgo\b|gotestsum/.test(script) || ['go.mod', 'go.work'].some((name) => existsSync(join(cwd, name)))) {
    const listener = [process.execPath, assetPath('roll/go.cjs')].map(quoted).join(' ');
    // The project's options for Node are not for the listener, which hands them on.
    const call = `${PARKED_OPTIONS}="$NODE_OPTIONS" NODE_OPTIONS= exec ${listener}`;
    const steps = [
      `if [ "$1 $3" = '-C test' ]; then there=$2; shift 3; ${call} -C "$there" "$@"; fi`,
      `if [ "$1" = test ]; then shift; ${call} "$@"; fi`,
    ];
    bodies.set('go', steps.join('\n'));
  }
  return bodies;
}

/** Each leaves PATH before it goes on, or a version manager that searches PATH would find it again, for ever. */
function writeShims(bodies: Map<string, string>, folder: string, path: string): string {
  const shims = join(folder, SHIMS);
  const isInstalled = (name: string): boolean => path.split(delimiter).some((each) => existsSync(join(each, name)));
  const needed = [...bodies].filter(([name]) => isInstalled(name));
  if (needed.length === 0) return path;
  mkdirSync(shims, { recursive: true, mode: 0o700 });
  for (const [name, body] of needed) {
    const lines = [
      '#!/bin/sh',
      `shims=${quoted(`${shims}:`)}`,
      `while case "$PATH" in *"$shims"*) ;; *) false ;; esac; do PATH=\${PATH%%"$shims"*}\${PATH#*"$shims"}; done`,
      body,
      `exec ${name} "$@"`,
    ];
    writeFileSync(join(shims, name), `${lines.join('\n')}\n`, { mode: 0o700 });
  }
  return shims + delimiter + path;
}

export function withListeners(env: NodeJS.ProcessEnv, site: Site): NodeJS.ProcessEnv {
  const preload = assetPath('roll/preload.cjs');
  if (!existsSync(preload)) return env;
  const option = `--require "${preload.replaceAll(/["\\]/g, '\\$&')}"`;
  const python = assetPath('roll/python');
  const confined = CONFINED.test(`${site.script} ${env.NODE_OPTIONS}`);
  const hasShell = process.platform !== 'win32';
  return {
    ...env,
    [ROLL_FOLDER]: site.folder,
    ...(!confined && { NODE_OPTIONS: [option, env.NODE_OPTIONS].filter(Boolean).join(' ') }),
    PYTHONPATH: [python, env.PYTHONPATH].filter(Boolean).join(delimiter),
    ...(hasShell && env.PATH && { PATH: writeShims(standIns(site, option, python), site.folder, env.PATH) }),
  };
}
