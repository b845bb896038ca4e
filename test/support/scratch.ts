import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, vi } from 'vitest';
import { emptyContract } from '../../src/contract/model.js';
import { withScratch } from '../../src/proofs/scratch/index.js';
import { setupCheck } from '../../src/proofs/scratch/setup.js';
import { Git } from '../../src/repo/git.js';
import { requireRepository } from '../../src/repo/repository.js';
import { takeSnapshot } from '../../src/repo/snapshot.js';
import { Store } from '../../src/state/store.js';
import type { Folder } from './project.js';

afterEach(() => void vi.unstubAllEnvs());

export const commandCheck = (run: string, keys: object = {}) => ({ ...setupCheck(run, {}), id: 'tests', ...keys });

/** Every file's bytes and times, and every link's target. */
function contentsOf(path: string, found: Record<string, string> = {}) {
  const stats = lstatSync(path);
  if (stats.isSymbolicLink()) found[path] = readlinkSync(path);
  else if (stats.isFile())
    found[path] = `${createHash('sha1').update(readFileSync(path)).digest('hex')} ${stats.mtimeMs} ${stats.ctimeMs}`;
  else {
    found[path] = 'folder';
    for (const name of readdirSync(path))
      if (!join(path, name).endsWith('.git/donewhen')) contentsOf(join(path, name), found);
  }
  return found;
}

export const temporaryOf = (repo: Folder) => join(repo.home, '../tmp');

/** Takes on the project's own environment, in this process. */
export function openGit(repo: Folder, env: Record<string, string> = {}) {
  mkdirSync(temporaryOf(repo), { recursive: true });
  const unset = { VIRTUAL_ENV: undefined, PYTHONPATH: undefined, NODE_PATH: undefined, NODE_OPTIONS: undefined };
  for (const [name, value] of Object.entries({ ...unset, ...repo.env, TMPDIR: temporaryOf(repo), ...env }))
    vi.stubEnv(name, value);
  const repository = requireRepository(repo.root);
  return new Git(repository, new Store(repository.gitDir));
}

type Options = { env?: Record<string, string>; watched?: string[]; setup?: string; verify?: boolean };

/** Gives `work` a way to run commands, on HEAD's tree by default, and asserts that nothing of the user's has changed. */
export async function inScratch(repo: Folder, work, { env, watched = [], setup, verify }: Options = {}) {
  const git = openGit(repo, env);
  const base = repo.sh(`git rev-parse HEAD${verify ? '~' : ''}^{tree}`);
  const { tree: snapshot, head } = takeSnapshot(git, base);
  const look = () => [repo.root, ...watched].map((folder) => contentsOf(folder));
  const before = look();
  const contract = { ...emptyContract(), setup };
  const redact = (text: string) => text.replaceAll('hunter2', '***');
  const answer = await withScratch(
    git,
    { snapshot, head, contract, redact, commit: verify ? head : undefined },
    (run) =>
      work(
        (command: string, { tree = base, signal = undefined, ...keys } = {}) =>
          run({ tree, check: commandCheck(command, keys), signal }),
        { git, base, snapshot },
      ),
  ).finally(() => git.store.close());
  expect(look()).toEqual(before);
  return answer;
}

/** What a command printed on the base, or the problem. */
export const onBase = (repo: Folder, command: string, options?: Options) =>
  inScratch(repo, async (run) => said(await run(command)), options);

export const said = (run) => ('problem' in run ? `problem: ${run.problem}` : run.output.trim());
