import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from '../../contract/model.js';

const LARGEST_SCRIPT = 256 * 1024;
const MOST_SCRIPTS = 30;

const PACKAGE_SCRIPT =
  /\b(?:(?:npm|pnpm|yarn|bun)(?: +-[\w=-]+)*(?: +run(?:-script)?)?(?: +-[\w=-]+)*|node --run) +([\w:.-]+)/g;
const SHELL_SCRIPT = /(?<![^\s;&|(])(?:[\w./-]+\.(?:ba)?sh|\.{0,2}[\w.-]*\/[\w./-]*(?:test|check|ci)s?)(?![^\s;&|)])/g;

function textOf(file: string): string {
  try {
    const stats = statSync(file);
    return stats.isFile() && stats.size <= LARGEST_SCRIPT ? readFileSync(file, 'utf8') : '';
  } catch {
    return '';
  }
}

function packageScripts(folder: string): Record<string, unknown> {
  try {
    return JSON.parse(textOf(resolve(folder, 'package.json')).trim()).scripts ?? {};
  } catch {
    return {};
  }
}

/** The recipes of the targets that `make` is called with, and a call of it for what they depend on. */
function recipes(call: string, makefile: string): string[] {
  const targets = call.split(/\s+/).slice(1);
  return [...makefile.replaceAll('\r', '').matchAll(/^([\w. /-]+):(?!=)(.*)((?:\n\t.*)*)/gm)]
    .filter(([, names = '']) => names.split(' ').some((name) => targets.includes(name)))
    .flatMap(([, , needs = '', recipe = '']) => [
      recipe.replaceAll(/\$[({](\w+)[)}]/g, (_, name: string) => name.toLowerCase()).replaceAll(/^\t[@-]*/gm, ''),
      ...(needs.trim() ? [`make ${needs.trim()}`] : []),
    ]);
}

function calledBy(text: string, folder: string): string[] {
  const names = [...text.matchAll(PACKAGE_SCRIPT)].map(([, name]) => (name === 't' ? 'test' : name));
  const scripts = names.length > 0 ? packageScripts(folder) : {};
  return [
    ...names.flatMap((name) => [`pre${name}`, `${name}`, `post${name}`]).map((name) => scripts[name]),
    ...(text.match(SHELL_SCRIPT) ?? []).map((file) => textOf(resolve(folder, file)).replaceAll(/^[ \t]*#.*/gm, '')),
    ...(text.match(/\bmake [^\n&|;]+/g) ?? []).flatMap((call) => recipes(call, textOf(resolve(folder, 'Makefile')))),
  ].filter((script) => typeof script === 'string');
}

/** The command, followed by the package scripts, shell scripts and make recipes that it calls. */
export function scriptOf(command: Command, folder: string): string {
  const texts = new Set([[command].flat().join(' ')]);
  for (const text of texts)
    if (texts.size < MOST_SCRIPTS) for (const called of calledBy(text, folder)) texts.add(called);
  return [...texts].join('\n');
}
