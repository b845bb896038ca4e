// Where a one-shot agent runs: an empty folder, in an environment that does not lead back to the project.
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findRepository } from '../repo/repository.js';
import { realFolder } from '../system/paths.js';
import { CHECKING } from '../system/recursion.js';
import { HARNESSES, RUN_VARIABLE } from './index.js';

export interface Room {
  folder: string;
  env: NodeJS.ProcessEnv;
  /** Writes a file beside the folder, and gives its path. */
  file(name: string, content: string): string;
}

/** These tie a client to the calling agent's session, project or editor, or git to the project's history. */
const TIES =
  /^(OLDPWD|INIT_CWD|\w+_PROJECT_DIR|GEMINI_(CWD|SESSION_ID|CLI_IDE_\w+)|CLAUDE_(ENV_FILE|PLUGIN_\w+|CODE_(ENTRYPOINT|SSE_PORT))|OPENCODE_(PID|EDITOR_SSE_PORT)|COPILOT_ALLOW_ALL|GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX))$/;

function environmentOf(folder: string, parent: string, project: string | undefined): NodeJS.ProcessEnv {
  const ofAgents = HARNESSES.flatMap(({ shellVariables, sessionVariable }) => [...shellVariables, sessionVariable]);
  const kept = Object.entries(process.env).filter(
    ([name]) => !TIES.test(name) && name !== RUN_VARIABLE && !ofAgents.includes(name),
  );
  return {
    ...Object.fromEntries(kept),
    PWD: folder,
    GIT_CEILING_DIRECTORIES: parent,
    NO_COLOR: '1',
    // Should it find its way to the project all the same, our hooks there stay silent.
    ...(project && { [CHECKING]: project }),
  };
}

/** Clients look upwards for instructions and history, and some sandboxes point TMPDIR into the working tree. */
const neutralFolder = (): string =>
  realFolder([tmpdir(), '/tmp'].find((folder) => existsSync(folder) && !findRepository(folder)) ?? tmpdir());

export async function inEmptyRoom<T>(cwd: string, work: (room: Room) => Promise<T>): Promise<T> {
  const parent = mkdtempSync(join(neutralFolder(), 'donewhen-ask-'));
  try {
    const folder = join(parent, 'empty');
    mkdirSync(folder);
    const file = (name: string, content: string): string => {
      writeFileSync(join(parent, name), content);
      return join(parent, name);
    };
    return await work({ folder, env: environmentOf(folder, parent, findRepository(cwd)?.root), file });
  } finally {
    try {
      rmSync(parent, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // A folder that Windows still holds must not cost the answer.
    }
  }
}
