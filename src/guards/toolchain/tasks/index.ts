import { just, make, taskfile } from './make.js';
import { composerScripts, denoTasks, packageScripts } from './packages.js';
import { nox, pyprojectScripts, tox } from './python.js';
import { rake } from './rake.js';
import type { TaskRunner } from './task.js';

export const TASK_RUNNERS: readonly TaskRunner[] = [
  packageScripts,
  denoTasks,
  composerScripts,
  make,
  just,
  taskfile,
  tox,
  nox,
  pyprojectScripts,
  rake,
];
