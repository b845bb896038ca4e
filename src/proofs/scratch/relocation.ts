import { existsSync, readFileSync, readlinkSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { removeAll } from '../../repo/file-copy.js';
import { isWithin, realFolder } from '../../system/paths.js';

/** A folder of the user's, and the one that stands in for it. */
export type Move = [from: string, to: string];

/** A path starts where it does not go on from a word, a glob or a variable; or after `-I`, `${X:-` or `file://`. */
const STARTS = String.raw`(?<=^|[^\w./\\~*})\]\u0080-\uffff-]|\s-[A-Za-z]|:-|file://)`;
const PATH_PART = String.raw`[^\s"'\x60=:;,()[\]<>|&}]`;
const ABSOLUTE_PATH = new RegExp(`${STARTS}/(?!/)${PATH_PART}+`, 'gm');

const asPattern = (text: string): string => text.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** The ways in which a file or a command may write a folder's name. */
const SPELLINGS: ((folder: string) => string)[] = [
  (folder) => folder,
  (folder) => folder.replaceAll('\\', '\\\\'),
  (folder) => folder.replaceAll('\\', '/'),
  (folder) => folder.replaceAll(' ', '\\ '),
  (folder) => pathToFileURL(folder).pathname,
];

/** Turns what points at the user's folders into what points at their stand-ins. */
export class Relocation {
  readonly #moves: Move[];
  /** Where the stand-ins are. */
  readonly #home: string;

  constructor(moves: Move[], home: string) {
    this.#moves = moves;
    this.#home = home;
  }

  /** Undefined for a path that leads elsewhere, through links too. */
  path(path: string): string | undefined {
    if (isWithin(path, this.#home)) return undefined;
    try {
      // Where these lead depends on the process that asks.
      return this.#moved(path) ?? (/^\/(dev\/(?!shm)|proc\/)/.test(path) ? undefined : this.#moved(realFolder(path)));
    } catch {
      return undefined;
    }
  }

  text(text: string): string {
    let result = text;
    for (const [from, to] of this.#moves) {
      for (const spell of SPELLINGS.filter((each) => result.includes(each(from)))) {
        const pattern = new RegExp(
          `${STARTS}${asPattern(spell(from))}(?:[\\\\/]+(${PATH_PART}*))?(?!${PATH_PART})`,
          'gm',
        );
        result = result.replace(pattern, (whole, rest = '') =>
          isRoute(from, rest) ? whole : spell(to) + whole.slice(spell(from).length),
        );
      }
    }
    return result.replace(ABSOLUTE_PATH, (path) => (this.#moved(path) ? path : (this.path(path) ?? path)));
  }

  /** Rewrites a text file in place. Its bytes need not be UTF-8. */
  file(file: string): void {
    const bytes = readFileSync(file);
    if (bytes.includes(0)) return;
    const encoding = Buffer.from(bytes.toString()).equals(bytes) ? 'utf8' : 'latin1';
    const text = bytes.toString(encoding);
    const moved = this.text(text);
    if (moved === text) return;
    const { mode } = statSync(file);
    // It may be read-only.
    removeAll(file);
    writeFileSync(file, moved, { encoding, mode });
  }

  /** Makes `copy` lead to the stand-in of what a link at `original` leads to, or else to the same place. */
  link(written: string, original: string, copy: string): void {
    const target = resolve(dirname(original), written);
    const twin = this.path(target);
    const wanted = twin && !isAbsolute(written) ? relative(dirname(copy), twin) || '.' : (twin ?? target);
    try {
      if (readlinkSync(copy) === wanted) return;
    } catch {
      // It is absent, or no link.
    }
    removeAll(copy);
    // Windows lets anyone make a junction, but only to a folder.
    symlinkSync(wanted, copy, existsSync(`${target}${sep}.`) ? 'junction' : 'file');
  }

  #moved(path: string): string | undefined {
    const move = this.#moves.find(([from]) => isWithin(path, from));
    return move && join(move[1], relative(move[0], path));
  }
}

/** In a project at `/app`, `/app/login` is more likely an address than a file. */
function isRoute(folder: string, rest: string): boolean {
  const [first] = rest.split(/[\\/*$]/);
  return dirname(dirname(folder)) === dirname(folder) && Boolean(first) && !existsSync(join(folder, first ?? ''));
}
