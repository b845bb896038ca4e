import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isWanted, type Wanted } from '../../protocol.js';
import { realFile, safely } from '../recorder.js';
import type { Call } from './call.js';

export interface GoPackage {
  files: string[];
  /** Where each test function is declared. */
  tests: Map<string, { file: string; line: number }>;
}

const FORMAT = '{{.ImportPath}}\t{{.Dir}}{{range .TestGoFiles}}\t{{.}}{{end}}{{range .XTestGoFiles}}\t{{.}}{{end}}';

function packageOf(files: string[]): GoPackage {
  const tests: GoPackage['tests'] = new Map();
  for (const file of files) {
    for (const [at, text] of readFileSync(file, 'utf8').split('\n').entries()) {
      const name = /^func ((?:Test|Example|Fuzz)[^\s(]*) *\(/.exec(text)?.[1];
      if (name) tests.set(name, { file, line: at + 1 });
    }
  }
  return { files, tests };
}

/** The packages of a call, by import path. */
export function listPackages({ packages, values }: Call): Map<string, GoPackage> {
  const flags = ['C', 'tags', 'mod', 'modfile', 'race'].flatMap((name) =>
    values[name] ? `-${name}=${values[name]}` : [],
  );
  const args = ['list', ...flags, '-e', '-find', '-f', FORMAT, ...packages];
  const { stdout } = spawnSync('go', args, { encoding: 'utf8', maxBuffer: 2 ** 28 });
  const rows = (stdout ?? '')
    .split('\n')
    .filter(Boolean)
    .map((row) => row.split('\t'));
  return new Map(
    rows.map(([path = '', folder = '', ...names]) => [
      path,
      safely(() => packageOf(names.map((name) => realFile(join(folder, name))))) ?? packageOf([]),
    ]),
  );
}

/** The call for the wanted tests among those that it runs. Null if there are none, undefined if there is no telling. */
export function narrowed(call: Call, packages: Map<string, GoPackage>, wanted: Wanted): Call | null | undefined {
  const given = call.values.run ?? '';
  const [top = '', ...below] = given.split('/');
  const asked = safely(() => new RegExp(top));
  const hasUnknownFlags = call.rest.length > 0 && call.rest[0] !== '-args';
  if (!asked || packages.size === 0 || hasUnknownFlags || (below.length > 0 && given.includes('|'))) return undefined;
  const namesIn = ({ tests }: GoPackage): string[] =>
    [...tests].filter(([name, { file }]) => asked.test(name) && isWanted(wanted, file, [name])).map(([name]) => name);
  const kept = [...packages].filter(([, each]) => namesIn(each).length > 0);
  if (kept.length === 0) return null;
  const pattern = [`^(${kept.flatMap(([, each]) => namesIn(each)).join('|')})$`, ...below].join('/');
  return {
    ...call,
    flags: [...call.flags, `-run=${pattern}`],
    packages: packages.size > 1 ? kept.map(([path]) => path) : call.packages,
  };
}
