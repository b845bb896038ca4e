import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { LOCAL_BINARIES } from '../../checks/environment.js';
import type { Tree } from '../../repo/change.js';

/** A folder that may hold a project. Paths are relative to it. */
export interface Project {
  paths: string[];
  has(...names: string[]): boolean;
  /** These files' texts, joined. A missing file is empty. */
  read(...names: string[]): string;
  /** The text of a file that git may ignore. */
  readIgnored(name: string): string;
  /** Whether a program is installed, in the project or on PATH. */
  canRun(program: string): boolean;
}

export interface DetectedCheck {
  id: 'build' | 'types' | 'lint' | 'tests';
  run: string;
  env?: Record<string, string>;
  /** What installs its dependencies in a clean checkout. */
  setup?: string;
  /** It may read Markdown and the like. */
  readsProse?: boolean;
  /** The program that it needs and that is not installed. */
  lacks?: string;
}

export type Detector = (project: Project) => DetectedCheck[];

export function openProject(root: string, tree: Tree, folder: string): Project {
  const prefix = folder && `${folder}/`;
  const paths = tree.paths().flatMap((path) => (path.startsWith(prefix) ? [path.slice(prefix.length)] : []));
  const local = LOCAL_BINARIES.map((bin) => join(root, folder, bin));
  const searched = [...local, ...(process.env.PATH ?? '').split(delimiter)];
  return {
    paths,
    // On disk, because lockfiles are sometimes ignored.
    has: (...names) => names.some((name) => existsSync(join(root, folder, name))),
    read: (...names) => [...tree.read(names.map((name) => prefix + name)).values()].join('\n'),
    readIgnored: (name) => (existsSync(join(root, folder, name)) ? readFileSync(join(root, folder, name), 'utf8') : ''),
    canRun: (program) =>
      searched.some((bin) => ['', '.exe', '.cmd'].some((ending) => existsSync(join(bin, program + ending)))),
  };
}
