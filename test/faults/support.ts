import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, vi } from 'vitest';
import { contract, type Folder, project, SUM, SUM_TEST } from '../support/project.js';

/** FAULTS=all tries every step, record and damage, where the suite takes a sample. */
export const THOROUGH = process.env.FAULTS === 'all';
export const LINUX = process.platform === 'linux';

export const sample = <T>(items: T[], every: number, from = 0) =>
  items.filter((_, index) => THOROUGH || index % every === from % every);

export const STOP = ['hook', 'claude', 'stop'];

/** A project whose check costs nothing, since these tests run it hundreds of times. */
export const quickProject = (run = 'grep -q "a + b" src/sum.mjs', files = {}) =>
  project({
    'done.yaml': contract({ verify: [{ id: 'sum', run, ignores: ['*.md'] }] }),
    'src/sum.mjs': SUM,
    'test/sum.test.mjs': SUM_TEST,
    ...files,
  });

/** What a stop hook's output comes to. */
export function answerOf(stdout: string) {
  const { decision, systemMessage = '' } = JSON.parse(stdout || '{}');
  if (decision === 'block') return 'sent back';
  if (systemMessage.includes('NOT DONE')) return 'not done';
  return /\bDONE\b/.test(systemMessage) ? 'done' : 'silent';
}

/** Every file of the user's, those in .git too. */
export function usersFiles({ root }: Folder) {
  const entries = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((file) => !file.includes('/.git/donewhen/'))
    .map((file) => `${relative(root, file)} ${createHash('sha1').update(readFileSync(file)).digest('hex')}`)
    .sort();
}

/** The command lines of the processes that descend from this folder's runs, whose PATH names it. */
export function processesOf({ home }: Folder) {
  return (LINUX ? readdirSync('/proc') : []).filter(Number).flatMap((pid) => {
    try {
      const isOurs = readFileSync(`/proc/${pid}/environ`).includes(dirname(home));
      return isOurs ? [{ pid: Number(pid), command: readFileSync(`/proc/${pid}/cmdline`, 'utf8') }] : [];
    } catch {
      return [];
    }
  });
}

export const expectNoStrays = (repo: Folder) => vi.waitFor(() => expect(processesOf(repo)).toEqual([]), 20_000);

/** Gives a function that puts the stored state back as it is now. */
export function saveState(repo: Folder) {
  repo.sh('cp -pR .git/donewhen ../saved');
  return () => repo.sh('rm -rf .git/donewhen && cp -pR ../saved .git/donewhen');
}
