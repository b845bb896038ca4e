// A Python outside the project may have it installed with `pip install -e`. Under verify that would test the working tree.
import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import type { Place } from '../../checks/context.js';
import { workingDirectory } from '../../checks/environment.js';
import type { Check } from '../../contract/model.js';
import { isWithin } from '../../system/paths.js';
import { pythonSearchPath } from './trespass.js';
import { placeWatchers } from './watchers.js';

const MANIFESTS = ['pyproject.toml', 'setup.py'];

/** The place's environment, with any editable install of the working tree turned towards the checkout. */
export async function withEditablesMoved(check: Check, project: string, place: Place): Promise<NodeJS.ProcessEnv> {
  const { root, environment } = place;
  if (!('env' in check)) return environment;
  const folders = [root, workingDirectory(check, root)];
  if (!folders.some((folder) => MANIFESTS.some((name) => existsSync(join(folder, name))))) return environment;
  const searched = await pythonSearchPath(check, place);
  if (!searched.some((path) => isWithin(path, project) && !isWithin(path, root))) return environment;
  const { pythonFolder } = placeWatchers({ project, root, folder: dirname(root) });
  return { ...environment, PYTHONPATH: [pythonFolder, environment.PYTHONPATH].filter(Boolean).join(delimiter) };
}
